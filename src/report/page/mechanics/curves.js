// The measured curves, each over the stack of the law's terms.

const CURVES_IN_FIGURE = 30;
const MEASURED = { size: 26, paint: { class: "measured", fill: "white", stroke: INK } };
const CROWDED = { size: 6, paint: { class: "measured", fill: INK } };
const LAW_LINE = { stroke: INK, "stroke-width": 1.25 };
const LAW_BAND = { fill: INK, "fill-opacity": 0.18 };

function spanOf(values) {
  return d3.max(values) - d3.min(values);
}

/** Which amount moves most, and which goes on the axis: the stress's own unless it is held. */
function amountsOf(curve) {
  const driven = ["stretch_1", "stretch_2", "stretch_3", "gamma"].filter((name) => name in curve);
  const [leading] = driven.sort((a, b) => spanOf(curve[b]) - spanOf(curve[a]));
  const own = `stretch_${curve.stress[1]}`;
  const moves = own in curve && spanOf(curve[own]) > 0.1 * spanOf(curve[leading]);
  return { leading, shown: moves ? own : leading };
}

/** Tension is stacked upwards from zero, and compression downwards. */
function stackOf(contributions) {
  return [Math.max, Math.min].flatMap((part) => {
    let top = null;
    return contributions.map(([term, stresses]) => {
      const from = top ?? stresses.map(() => 0);
      top = stresses.map((stress, i) => from[i] + part(stress, 0));
      return { term, from, to: top };
    });
  });
}

/** Whether the steps lie on several paths, so that a line through them would zigzag. */
function zigzags(stresses) {
  return d3.sum(d3.pairs(stresses, (a, b) => Math.abs(b - a))) > 4 * spanOf(stresses);
}

function plotCurve(figure, index, curve, { colourOf, dots }) {
  const { leading, shown } = amountsOf(curve);
  const order = d3.range(curve.steps.length).sort((a, b) => curve[leading][a] - curve[leading][b]);
  const sorted = (values = []) => d3.permute(values, order);
  const [xs, measured, fitted, lower, upper] = [
    curve[shown],
    curve.measured,
    curve.fitted,
    curve.lower,
    curve.upper,
  ].map(sorted);
  const stack = stackOf(
    Object.entries(curve.contributions).map(([t, values]) => [t, sorted(values)]),
  );
  const stresses = [0, ...measured, ...stack.flatMap((layer) => layer.to)];
  const plot = new Plot(figure, figure.box(index, { left: 62, right: 12 }), {
    title: curve.test,
    x: {
      values: xs,
      label: shown === "gamma" ? "Shear γ (–)" : `Stretch λ${subscript(shown.at(-1))} (–)`,
    },
    y: {
      values: stresses,
      label: shown === "gamma" ? "Shear stress P (kPa)" : `Stress ${subscript(curve.stress)} (kPa)`,
    },
  });
  if (xs.length < 2 || zigzags(fitted)) {
    for (const { term, from, to } of stack) {
      plot.bars(xs, from, to, { stroke: colourOf(term), "stroke-width": 3 });
    }
  } else {
    for (const { term, from, to } of stack) plot.area(xs, from, to, { fill: colourOf(term) });
    const [least, most] = plot.y.domain();
    const inView = (values) => values.map((value) => Math.max(least, Math.min(most, value)));
    plot.area(xs, inView(lower), inView(upper), LAW_BAND);
    plot.line(xs, fitted, LAW_LINE);
  }
  plot.dots(xs, measured, dots);
  // Tension leaves the top left corner free, and compression the bottom right.
  const [x, y, anchor] =
    d3.max(stresses) > -0.2 * d3.min(stresses)
      ? [8, 12, "start"]
      : [plot.box.width - 4, plot.box.height - 8, "end"];
  addLabel(plot.panel, `R² = ${fixed(curve.r2, 3)}`, x, y, { class: "r2", "text-anchor": anchor });
}

/** A column for each test if all have as many curves. Otherwise the curves fill the rows. */
function layOutCurves(curves) {
  const tests = d3
    .nest()
    .key((curve) => curve.test)
    .entries(curves)
    .map((test) => test.values);
  const regular = tests.length > 2 && tests.every((test) => test.length === tests[0].length);
  const stacks = regular ? tests : tests.flat().map((curve) => [curve]);
  const bands = Math.ceil(stacks.length / 5);
  const [columns, depth] = [Math.ceil(stacks.length / bands), stacks[0].length];
  const cells = stacks.flatMap((stack, s) =>
    stack.map((curve, row) => ({
      curve,
      index: (Math.floor(s / columns) * depth + row) * columns + (s % columns),
    })),
  );
  return { cells, columns, rows: bands * depth };
}

function addCurveFigure(parent, curves, colourOf) {
  const { cells, columns, rows } = layOutCurves(curves);
  const hasBand = curves.some((curve) => "lower" in curve);
  const thinned = curves.some((curve) => curve.steps.at(-1) >= curve.steps.length);
  const dots = curves.some((curve) => curve.steps.length > 45) ? CROWDED : MEASURED;
  const figure = new Figure(parent, {
    name: "stress",
    columns,
    rows,
    cellWidth: 420,
    cellHeight: columns > 3 ? 230 : 300,
    legend: [
      { label: "Measured", dots },
      { label: "Law", line: LAW_LINE },
      ...(hasBand ? [{ label: "95% interval", area: LAW_BAND }] : []),
      ...Object.keys(curves[0].contributions).map((term) => ({
        label: termText(term),
        area: { fill: colourOf(term) },
      })),
    ],
    caption:
      "First Piola stress in each test. The colours stack each term's contribution to the law, " +
      "in bars where the steps of a test do not lie on one path." +
      (thinned ? " Long curves are thinned for drawing; the fit and R² use every row." : ""),
  });
  for (const { curve, index } of cells) plotCurve(figure, index, curve, { colourOf, dots });
}

/** Each specimen's curves, cut into figures. */
function curvePages(curves) {
  return d3
    .nest()
    .key((curve) => curve.sample)
    .entries(curves)
    .flatMap(({ key, values }) =>
      d3.range(0, values.length, CURVES_IN_FIGURE).map((first) => {
        const part = values.slice(first, first + CURVES_IN_FIGURE);
        const range =
          part.length < values.length && `curves ${first + 1} to ${first + part.length}`;
        return { name: [key && `Sample ${key}`, range].filter(Boolean).join(", "), curves: part };
      }),
    );
}

function addCurves(section, { result, curve_count: count }, colourOf) {
  const pages = curvePages(result.curves);
  const controls = section.append("div").attr("class", "controls");
  const holder = section.append("div");
  const show = (index) => addCurveFigure(holder.text(""), pages[index].curves, colourOf);
  addMenu(
    controls,
    "Show",
    pages.map((page) => page.name),
    show,
  );
  show(0);
  if (count > result.curves.length) {
    addText(
      section,
      `This page holds the first ${result.curves.length.toLocaleString("en")} ` +
        `of ${counted(count, "curve")}.`,
      "note",
    );
  }
}
