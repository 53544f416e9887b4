// Colour scales that are even in lightness and suit colour-blind readers, and their bars.

const NO_DATA_COLOUR = d3.rgb("#c6cbd3");

const RAMPS = {
  potential: d3.interpolateViridis,
  gate: d3.interpolateCividis,
  map: d3.interpolatePlasma,
  error: (t) => d3.interpolateRdBu(1 - t),
  // A cycle through blue, white, orange and black. Rest and plateau get the two hues.
  phase: (t) =>
    d3.piecewise(d3.interpolateLab, ["#3d7fc4", "#f4f2ee", "#e08a2e", "#221a26", "#3d7fc4"])(
      (t + 0.875) % 1,
    ),
};

/** The ends of all but the outermost `share` of the values on either side. */
function usualRange(values, share) {
  const sorted = Float32Array.from(values).filter(Number.isFinite).sort();
  const [low = 0, high = 1] = [share, 1 - share].map((p) => d3.quantile(sorted, p));
  const room =
    Math.max(0, 0.01 * Math.max(Math.abs(low), Math.abs(high)) - (high - low)) ||
    Number(low === high);
  return [low - room / 2, high + room / 2];
}

class ColourScale {
  /**
   * With `bands`, the colour changes only at about that many round values, as contours do. The bar
   * ends in an arrow where the `extent` of the values passes the domain.
   */
  constructor(label, ramp, domain, { extent = domain, bands, ticks, format } = {}) {
    Object.assign(this, { label, extent, axis: { ticks, format } });
    const scale = d3.scaleLinear().domain(domain);
    this.domain = bands ? scale.nice(bands).domain() : domain;
    const steps = bands ? scale.ticks(bands).length - 1 : 256;
    this.colours = d3.quantize(ramp, Math.max(steps, 2)).map((colour) => d3.rgb(colour));
  }

  /** Values beyond the domain take the colour of its end. */
  colourOf(value) {
    if (Number.isNaN(value)) return NO_DATA_COLOUR;
    const [[low, high], count] = [this.domain, this.colours.length];
    const step = Math.floor((count * (value - low)) / (high - low));
    return this.colours[Math.max(0, Math.min(count - 1, step))];
  }

  addBar(figure, { x, y, width }) {
    const bar = addShape(figure.svg, "g", {
      class: "colour-bar",
      transform: `translate(${x},${y})`,
    });
    const shown = this.colours.filter((_, i) => this.colours.length < 64 || i % 4 === 2);
    shown.forEach((fill, i) => {
      const left = (i * width) / shown.length;
      addShape(bar, "rect", { x: left, width: width - left, height: 10, fill });
    });
    const scale = d3.scaleLinear().domain(this.domain).range([0, width]);
    const [least, most] = this.extent.map(scale);
    if (least < -1) addShape(bar, "path", { d: "M0,0v10l-9,-5z", fill: shown[0] });
    if (most > width + 1) addShape(bar, "path", { d: `M${width},0v10l9,-5z`, fill: shown.at(-1) });
    addAxis(bar, d3.axisBottom, scale, this.axis).attr("transform", "translate(0,10)");
    addLabel(bar, this.label, width / 2, 44, { "text-anchor": "middle" });
  }
}

/** Fills the canvas, with row 0 at the bottom. `colourAt` may give null for a clear pixel. */
function paintPixels(canvas, colourAt) {
  const { width, height } = canvas;
  const image = new ImageData(width, height);
  for (let y = 0; y < height; ++y) {
    for (let x = 0; x < width; ++x) {
      const colour = colourAt(x, y);
      if (colour)
        image.data.set([colour.r, colour.g, colour.b, 255], 4 * ((height - 1 - y) * width + x));
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}
