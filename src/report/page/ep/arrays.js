// Reads the arrays and movies of the page's data.

const ARRAY_TYPES = { float32: Float32Array, uint16: Uint16Array, uint8: Uint8Array };
const MISSING_CODE = 255;

function readArray({ dtype, base64 }) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) bytes[i] = text.charCodeAt(i);
  return new ARRAY_TYPES[dtype](bytes.buffer);
}

function readRows(array) {
  const values = readArray(array);
  const [rows, columns] = array.shape;
  return d3.range(rows).map((row) => [...values.subarray(row * columns, (row + 1) * columns)]);
}

/** Values by time, which is the row, and by place. */
class Movie {
  constructor({ low, high, codes }) {
    [this.low, this.high, this.codes] = [low, high, codes].map(readArray);
    [this.rows, this.columns] = codes.shape;
    this.extent = [d3.min(this.low), d3.max(this.high)];
  }

  at(row, column) {
    const code = this.codes[row * this.columns + column];
    if (code === MISSING_CODE) return NaN;
    return this.low[row] + ((this.high[row] - this.low[row]) * code) / (MISSING_CODE - 1);
  }

  row(row) {
    return new Float32Array(this.columns).map((_, column) => this.at(row, column));
  }

  column(column) {
    return d3.range(this.rows).map((row) => this.at(row, column));
  }

  /** Some thousands of values from all over the movie, enough to choose a colour scale by. */
  sample() {
    const step = Math.ceil(this.codes.length / 20000) | 1;
    return d3
      .range(0, this.codes.length, step)
      .map((i) => this.at(Math.floor(i / this.columns), i % this.columns));
  }
}

function readMovies(movies) {
  return Object.fromEntries(
    Object.entries(movies).map(([name, movie]) => [name, new Movie(movie)]),
  );
}

function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/** The index of the item with the least `cost`. */
function indexOfLeast(items, cost) {
  return d3.scan(items.map(cost));
}
