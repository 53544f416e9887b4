// A figure: one SVG of panels under a legend, with a caption and buttons that save it.

const INK = "#1c2430";
const GREY = "#8791a0";
/** Okabe and Ito's colours, then Paul Tol's muted ones. Both sets suit colour-blind readers. */
const COLOURS = [
  "#d55e00",
  "#e69f00",
  "#56b4e9",
  "#0072b2",
  "#009e73",
  "#cc79a7",
  "#f0e442",
  "#332288",
  "#88ccee",
  "#44aa99",
  "#117733",
  "#999933",
  "#ddcc77",
  "#cc6677",
  "#882255",
  "#aa4499",
];
const [VERMILION, ORANGE, SKY, BLUE, GREEN, PURPLE] = COLOURS;
const FIGURE_WIDTH = 1120;

function addShape(parent, tag, attributes) {
  const shape = parent.append(tag);
  for (const [name, value] of Object.entries(attributes)) shape.attr(name, value);
  return shape;
}

function addLabel(parent, text, x, y, attributes = {}) {
  return addShape(parent, "text", { x, y, fill: INK, ...attributes }).text(text);
}

function symbolPath({ symbol = d3.symbolCircle, size = 30 }) {
  return d3.symbol().type(symbol).size(size)();
}

class Figure {
  /**
   * `name` is that of a saved file. Each entry of `legend` has a `label` and one of the styles
   * `area`, `line` and `dots`, as a Plot takes them.
   */
  constructor(
    parent,
    { name, caption, columns = 1, rows = 1, cellWidth, cellHeight, legend = [] },
  ) {
    this.columns = columns;
    this.cellWidth = Math.min(cellWidth ?? Infinity, FIGURE_WIDTH / columns);
    this.cellHeight = cellHeight;
    this.rasters = [];
    const figure = parent.append("figure").attr("data-name", name);
    this.drawing = figure.append("div").attr("class", "drawing");
    this.svg = addShape(this.drawing, "svg", {
      role: "img",
      "aria-label": caption,
      "font-family": "Helvetica, Arial, sans-serif",
      "font-size": 13,
    });
    const { right, bottom } = this.addLegend(legend);
    this.top = bottom;
    this.width = Math.max(columns * this.cellWidth, right);
    this.height = this.top + rows * cellHeight;
    this.svg.attr("viewBox", [0, 0, this.width, this.height].join(" "));
    this.drawing.style("max-width", `${this.width}px`);

    const foot = figure.append("figcaption");
    foot.append("span").text(caption);
    foot
      .append("button")
      .text("Save SVG")
      .on("click", () => saveSvg(this, `${name}.svg`));
    foot
      .append("button")
      .text("Save PNG")
      .on("click", () => savePng(this, `${name}.png`));
  }

  addLegend(entries) {
    const [indent, lineHeight] = [8, 22];
    let [x, y, right] = [indent, 12, 0];
    for (const { label, area, line, dots } of entries) {
      const entry = this.svg.append("g").attr("class", "legend");
      if (area) addShape(entry, "rect", { y: -6, width: 20, height: 12, ...area });
      if (line) addShape(entry, "line", { x2: 20, "stroke-width": 2, ...line });
      if (dots)
        addShape(entry, "path", { d: symbolPath(dots), transform: "translate(10)", ...dots.paint });
      const width = 46 + addLabel(entry, label, 26, 4.5).node().getComputedTextLength();
      if (x + width > FIGURE_WIDTH) [x, y] = [indent, y + lineHeight];
      entry.attr("transform", `translate(${x},${y})`);
      x += width;
      right = Math.max(right, x);
    }
    return { right, bottom: entries.length > 0 ? y + 16 : 0 };
  }

  /** The box of a panel, counted along the rows, less margins. */
  box(index, { left = 66, right = 16, top = 28, bottom = 46 } = {}) {
    return {
      x: (index % this.columns) * this.cellWidth + left,
      y: this.top + Math.floor(index / this.columns) * this.cellHeight + top,
      width: this.cellWidth - left - right,
      height: this.cellHeight - top - bottom,
    };
  }

  /** A canvas that fills `box`, under the SVG. It repaints faster than an image inside it would. */
  addRaster(box, width, height) {
    const share = (length, whole) => `${(100 * length) / whole}%`;
    const canvas = this.drawing
      .insert("canvas", "svg")
      .attr("width", width)
      .attr("height", height)
      .style("left", share(box.x, this.width))
      .style("width", share(box.width, this.width))
      .style("top", share(box.y, this.height))
      .style("height", share(box.height, this.height))
      .node();
    this.rasters.push({ box, canvas });
    return canvas;
  }
}
