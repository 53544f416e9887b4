// The potential and the gates at one site, through time.

const SAMPLES = { size: 18, paint: { class: "recorded", fill: INK } };
const HELD_OUT = { size: 18, paint: { class: "held-out", fill: "white", stroke: VERMILION } };
const GATE_COLOURS = [GREEN, ORANGE, PURPLE];

/** An upright line on each plot. Returns the function that moves them. */
function addCursors(plots) {
  const lines = plots.map((plot) =>
    addShape(plot.marks, "line", { y2: plot.box.height, stroke: GREY, "stroke-dasharray": "3 3" }),
  );
  return (time) =>
    lines.forEach((line, i) => line.attr("transform", `translate(${plots[i].x(time)})`));
}

class Traces {
  constructor(parent, { traces, tissue }, player) {
    const { times, positions, marks = positions, gates, ...movies } = traces;
    Object.assign(this, { times, player, movies: readMovies(movies), gates: readMovies(gates) });
    [this.positions, this.marks] = [positions, marks].map(readRows);
    this.axes = { line: 1, sheet: 2, surface: 3 }[tissue.kind];
    this.holder = parent.append("div");
    player.listen((frame) => this.moveCursors?.(player.times[frame]));
  }

  /** Draws the trace that is nearest to `position`, and returns where to mark it. */
  show(position) {
    const site = indexOfLeast(this.marks, (mark) => distance(mark, position));
    const {
      potential,
      recorded = [],
      held_out: heldOut = [],
    } = Object.fromEntries(
      Object.entries(this.movies).map(([name, movie]) => [name, movie.column(site)]),
    );
    const gates = Object.entries(this.gates).map(([name, movie], i) => ({
      label: `Gate ${name}`,
      values: movie.column(site),
      line: { stroke: GATE_COLOURS[i] },
    }));
    const line = { class: "potential", stroke: BLUE };
    const samples = [
      ["Recorded", SAMPLES, recorded],
      ["Held out", HELD_OUT, heldOut],
    ]
      .filter(([, , values]) => values.some(Number.isFinite))
      .map(([label, dots, values]) => ({
        label,
        values,
        dots: { ...dots, size: this.times.length > 700 ? 6 : dots.size },
      }));
    const figure = new Figure(this.holder.text(""), {
      name: "trace",
      columns: gates.length > 0 ? 2 : 1,
      cellHeight: 250,
      legend: [
        ...samples,
        { label: this.movies.recorded ? "Reconstruction" : "Potential", line },
        ...gates,
      ],
      caption:
        `The site marked above, one of ${counted(this.marks.length, "site")} ` +
        "whose traces this page holds." +
        (gates.length > 0 ? "" : " Simulate with --gates to see the gates too."),
    });
    const coordinates = this.positions[site]
      .slice(0, this.axes)
      .map((x) => fixed(x, 2))
      .join(", ");
    const place = this.axes === 1 ? `x = ${coordinates} mm` : `(${coordinates}) mm`;
    const addPlot = (index, title, label, values) =>
      new Plot(figure, figure.box(index), {
        title: `${title} at ${place}`,
        x: { values: this.times, label: "Time (ms)" },
        y: { values, label },
      });
    const plots = [
      addPlot(0, "Potential", POTENTIAL_LABEL, [0, 1, ...potential, ...recorded, ...heldOut]),
    ];
    for (const { values, dots } of [...samples].reverse()) plots[0].dots(this.times, values, dots);
    plots[0].line(this.times, potential, line);
    if (gates.length > 0)
      plots.push(addPlot(1, "Gates", "Gate (–)", [0, ...gates.flatMap((gate) => gate.values)]));
    for (const gate of gates) plots[1].line(this.times, gate.values, gate.line);
    this.moveCursors = addCursors(plots);
    this.moveCursors(this.player.times[this.player.frame]);
    return this.marks[site];
  }
}

function addErrorByFrame(parent, error, { times, heldOut }) {
  const sizes = times.map((_, frame) => Math.sqrt(d3.mean(error.row(frame), (e) => e * e)));
  const kinds = [
    ["Frames that the fit saw", SAMPLES, false],
    ["Held-out frames", HELD_OUT, true],
  ]
    .filter(([, , held]) => heldOut.includes(held))
    .map(([label, dots, held]) => ({ label, dots, held }));
  const figure = new Figure(parent, {
    name: "error-by-frame",
    cellHeight: 220,
    legend: kinds.length > 1 ? kinds : [],
    caption:
      "Root mean square difference from the recording, over the sites shown. " +
      "It includes the recording's noise.",
  });
  const plot = new Plot(figure, figure.box(0, { top: 10, left: 84 }), {
    x: { values: times, label: "Time (ms)" },
    y: { values: [0, ...sizes], label: "RMSE (normalised)" },
  });
  for (const { dots, held } of kinds)
    plot.dots(
      times,
      sizes.map((size, f) => (heldOut[f] === held ? size : NaN)),
      dots,
    );
}
