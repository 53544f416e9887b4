// Tissue of one dimension, drawn whole: position against time.

/** Close sites meet, and far ones are bands with the unrecorded tissue between them. */
function reachOfSites(xs, length) {
  const gap = d3.median(d3.pairs([...xs].sort(d3.ascending), (a, b) => b - a)) ?? 0;
  return Math.min(Math.max(0.51 * gap, length / 70), length / 30);
}

/** For each of `count` pixels from `low` to `high`, the nearest of `values` within `reach`, or −1. */
function nearestForPixels(values, [low, high], count, reach = Infinity) {
  return d3.range(count).map((pixel) => {
    const at = low + ((pixel + 0.5) * (high - low)) / count;
    const nearest = indexOfLeast(values, (value) => Math.abs(value - at));
    return Math.abs(values[nearest] - at) <= reach ? nearest : -1;
  });
}

class Line {
  constructor(tissue, times, pick) {
    Object.assign(this, { tissue, times, pick });
    this.hint = "Click a position for its trace.";
    this.margins = { left: 58, right: 14, top: 28, bottom: 44 };
    this.aspect = 0.8;
    this.extent = [tissue.low[0], tissue.high[0]];
  }

  /** The picture holds every frame of `movie`, so `show` only moves a cursor to its `time`. */
  addPanel(figure, box, { title, scale, movie, sites }) {
    const span = this.times.length > 1 ? d3.extent(this.times) : [this.times[0], this.times[0] + 1];
    const plot = new Plot(figure, box, {
      title,
      x: { domain: span, label: "Time (ms)" },
      y: { domain: this.extent, label: "x (mm)" },
    });
    const canvas = figure.addRaster(box, 600, 500);
    const frames = nearestForPixels(this.times, span, canvas.width);
    const xs = (sites ?? this.tissue.points).map((point) => point[0]);
    const reach = sites ? reachOfSites(xs, this.extent[1] - this.extent[0]) : Infinity;
    const columns = nearestForPixels(xs, this.extent, canvas.height, reach);
    paintPixels(canvas, (x, y) =>
      scale.colourOf(columns[y] < 0 ? NaN : movie.at(frames[x], columns[y])),
    );
    let [cursor, siteMark] = [];
    onClick(plot, (_, x) => this.pick([x, 0, 0]));
    return {
      show: (values, tips, time) => {
        cursor?.remove();
        cursor = plot.line([time, time], this.extent, { stroke: INK, "stroke-width": 1 });
      },
      mark: ([x]) => {
        siteMark?.remove();
        siteMark = plot.line(span, [x, x], {
          stroke: MARK.paint.stroke,
          "stroke-dasharray": "5 4",
        });
      },
    };
  }
}
