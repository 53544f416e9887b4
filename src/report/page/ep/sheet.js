// Panels that show flat tissue. Surface and Line offer the same methods.

const MARK = { size: 110, paint: { fill: "none", stroke: "#ff3d9a", "stroke-width": 2.5 } };
const TIPS = [
  {
    label: "Rotor tip, anticlockwise",
    chirality: 1,
    dots: {
      size: 70,
      paint: { class: "tip", fill: "white", stroke: "black", "stroke-width": 1.5 },
    },
  },
  {
    label: "Rotor tip, clockwise",
    chirality: -1,
    dots: {
      size: 70,
      paint: { class: "tip", fill: "black", stroke: "white", "stroke-width": 1.5 },
    },
  },
];

/** Calls `pick` with the x and y of a click on the plot. */
function onClick(plot, pick) {
  const { width, height } = plot.box;
  const target = addShape(plot.panel, "rect", {
    class: "pickable",
    width,
    height,
    "fill-opacity": 0,
  });
  target.on("click", () => {
    const [x, y] = d3.mouse(target.node());
    pick(plot.x.invert(x), plot.y.invert(y));
  });
}

class Sheet {
  /** `inside` says which points are tissue. `pick` gets a position that the reader clicks. */
  constructor(tissue, inside, pick) {
    Object.assign(this, { tissue, inside, pick });
    this.hint = "Click a site for its trace.";
    this.margins = { left: 58, right: 14, top: 28, bottom: 44 };
    const [width, height] = [0, 1].map((axis) => tissue.high[axis] - tissue.low[axis]);
    /** Height over width. A long strip is drawn wider than it is. */
    this.aspect = Math.max(0.2, Math.min(2, height / width));
  }

  /** The panel's `show` takes `values` at the tissue's points, or at `sites`, and any `tips`. */
  addPanel(figure, box, { title, scale, sites }) {
    const { cells, low, high } = this.tissue;
    const plot = new Plot(figure, box, {
      title,
      x: { domain: [low[0], high[0]], label: "x (mm)" },
      y: { domain: [low[1], high[1]], label: "y (mm)" },
    });
    const canvas = figure.addRaster(box, ...cells);
    canvas.classList.add("pixels");
    const place = (points, style) =>
      plot.dots(
        points.map((p) => p[0]),
        points.map((p) => p[1]),
        style,
      );
    const size = Math.min(120, (0.3 * box.width * box.height) / sites?.length);
    const dots =
      sites &&
      place(sites, { size, paint: { stroke: GREY, "stroke-width": 0.5 } }).selectAll("path");
    let [tipMarks, siteMark] = [[], null];
    onClick(plot, (x, y) => this.pick([x, y, this.tissue.points[0][2]]));
    return {
      show: (values, tips = []) => {
        paintPixels(canvas, (x, y) => {
          const point = y * cells[0] + x;
          if (!this.inside[point]) return null;
          return sites ? NO_DATA_COLOUR : scale.colourOf(values[point]);
        });
        dots?.attr("fill", (_, i) => scale.colourOf(values[i]));
        for (const marks of tipMarks) marks.remove();
        tipMarks = TIPS.map((kind) =>
          place(
            tips.filter((tip) => tip.chirality === kind.chirality).map((tip) => tip.at),
            kind.dots,
          ),
        );
      },
      mark: (position) => {
        siteMark?.remove();
        siteMark = place([position], MARK);
      },
    };
  }
}
