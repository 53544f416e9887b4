// A panel with two axes, and the marks that go on it. Points that are not finite leave gaps.

/** `axis` has a `label`, and either the `values` to make room for or an exact `domain`. */
function scaleOf({ values, domain, log }, range) {
  const scale = (log ? d3.scaleLog() : d3.scaleLinear()).range(range);
  if (domain) return scale.domain(domain);
  const [low = 1, high = 1] = d3.extent(
    values.filter((v) => Number.isFinite(v) && (!log || v > 0)),
  );
  if (log) {
    const room = Math.max((high / low) ** 0.08, 1.2);
    return scale.domain([low / room, high * room]);
  }
  const room = 0.04 * (high - low) || 0.05 * Math.abs(high) || 1;
  return scale.domain([low === 0 ? 0 : low - room, high + room]);
}

function logTicks([low, high], most) {
  const powers = d3.range(Math.floor(Math.log10(low)), Math.ceil(Math.log10(high)) + 1);
  const within = (factors) =>
    d3
      .cross(powers, factors, (p, f) => Number(`${f}e${p}`))
      .filter((tick) => tick >= low && tick <= high);
  const ticks = [[1], [1, 2, 5]].map(within).find((list) => list.length >= 3);
  return (
    ticks?.filter((_, i) => i % Math.ceil(ticks.length / most) === 0) ?? d3.ticks(low, high, 4)
  );
}

function addAxis(parent, side, scale, { log, whole, ticks, format } = {}) {
  const length = Math.abs(scale.range()[1] - scale.range()[0]);
  const tickText = (value) => number(value, 8).replace(/^1 × /, "");
  const longest = d3.max(scale.ticks(4), (value) => tickText(value).length) ?? 0;
  const count =
    side === d3.axisBottom
      ? Math.min(Math.max(3, length / 75), length / (11 * longest))
      : Math.max(3, length / 45);
  const values = ticks ?? (log ? logTicks(scale.domain(), count + 2) : scale.ticks(count));
  const axis = side(scale)
    .tickSize(4)
    .tickSizeOuter(0)
    .tickFormat(format ?? tickText)
    .tickValues(whole ? values.filter(Number.isInteger) : values);
  return parent
    .append("g")
    .call(axis)
    .attr("color", INK)
    .attr("font-size", 12)
    .attr("font-family", null);
}

class Plot {
  constructor(figure, box, { title = "", x, y }) {
    const { width, height } = box;
    this.box = box;
    this.x = scaleOf(x, [0, width]);
    this.y = scaleOf(y, [height, 0]);
    this.panel = addShape(figure.svg, "g", {
      class: "panel",
      transform: `translate(${box.x},${box.y})`,
    });
    this.marks = addShape(this.panel, "g", { fill: "none", "stroke-linejoin": "round" });
    addAxis(this.panel, d3.axisBottom, this.x, x).attr("transform", `translate(0,${height})`);
    const ticksWidth = addAxis(this.panel, d3.axisLeft, this.y, y).node().getBBox().width;
    const centred = { "text-anchor": "middle" };
    addLabel(this.panel, x.label, width / 2, height + 36, centred);
    addLabel(this.panel, y.label, -height / 2, -ticksWidth - 9, {
      ...centred,
      transform: "rotate(-90)",
    });
    this.title = addLabel(this.panel, shortened(title, Math.floor(width / 6.5)), width / 2, -10, {
      ...centred,
      class: "title",
      "font-weight": "bold",
    });
  }

  /** In pixels, or NaN where there is no such point. */
  at(x, y) {
    return [this.x(x ?? NaN) ?? NaN, this.y(y ?? NaN) ?? NaN];
  }

  pixels(xs, ys) {
    return Array.from(xs, (x, i) => this.at(x, ys[i]));
  }

  line(xs, ys, style) {
    const d = d3.line().defined((point) => point.every(Number.isFinite))(this.pixels(xs, ys));
    return addShape(this.marks, "path", { d, "stroke-width": 1.75, ...style });
  }

  area(xs, lows, highs, style) {
    const [below, above] = [this.pixels(xs, lows), this.pixels(xs, highs)];
    const area = d3
      .area()
      .y0((_, i) => below[i][1])
      .y1(([, y]) => y)
      .defined(([x, y], i) => Number.isFinite(x + y + below[i][1]));
    return addShape(this.marks, "path", { d: area(above), ...style });
  }

  /** An upright line from `lows` to `highs` at each x. */
  bars(xs, lows, highs, style) {
    const ends = d3.zip(this.pixels(xs, lows), this.pixels(xs, highs));
    const drawn = ends.filter((pair) => pair.flat().every(Number.isFinite));
    return addShape(this.marks, "path", { d: drawn.map(d3.line()).join(""), ...style });
  }

  dots(xs, ys, style) {
    const group = addShape(this.marks, "g", style.paint);
    const points = this.pixels(xs, ys).filter((point) => point.every(Number.isFinite));
    group
      .selectAll("path")
      .data(points)
      .join("path")
      .attr("d", symbolPath(style))
      .attr("transform", ([x, y]) => `translate(${x.toFixed(2)},${y.toFixed(2)})`);
    return group;
  }

  /** Text beside a point. */
  label(text, x, y, attributes = {}) {
    return addLabel(this.marks, text, ...this.at(x, y), { "font-size": 12, ...attributes });
  }
}
