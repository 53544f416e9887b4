// The parameters, and how a fit or a calibration came to them.

const LOSS_NAMES = { data: "Data", start: "First frame", wall: "Walls", equations: "Equations" };
const INTERVAL_BAND = { class: "interval", fill: SKY, "fill-opacity": 0.4 };
const GUESS_LINE = { stroke: GREY, "stroke-dasharray": "5 4" };

function unitOf(name, report) {
  const ms = report.milliseconds_per_time_unit ?? report.result.milliseconds_per_time_unit;
  const time = ms === 1 ? "ms" : "time unit";
  if (/^D($|_)/.test(name)) return `mm²/${time}`;
  return name.startsWith("tau") ? time : "–";
}

function estimatesOf({ parameters }) {
  return Object.entries(parameters)
    .map(([name, entry]) => ({ name, ...entry }))
    .filter((entry) => entry.estimated || "first_guess" in entry);
}

function addEstimateTable(parent, report) {
  const estimates = estimatesOf(report.result);
  if (estimates.length === 0) return;
  const hasIntervals = estimates.some((entry) => "interval_95" in entry);
  const remark = ({ estimated, identified, map_range: range }) => {
    if (range) return `median of a map from ${interval(range, 3)}`;
    return !estimated || identified === false ? "not identified by this recording" : "";
  };
  addTable(parent, estimates, {
    Parameter: (entry) => entry.name,
    Estimate: (entry) => number(entry.value, 5),
    ...(hasIntervals && {
      "Standard error": (entry) => number(entry.standard_error, 2),
      "95% interval": (entry) => interval(entry.interval_95, 5),
    }),
    "First guess": (entry) => number(entry.first_guess),
    Unit: (entry) => unitOf(entry.name, report),
    ...(estimates.some(remark) && { Remark: remark }),
  });
  if (hasIntervals) {
    const assumed =
      "The intervals assume that the cell model, the fixed parameters and the walls are right, " +
      "and that the noise is independent between samples.";
    addText(parent, assumed, "note");
  } else if (report.result.command === "ep fit") {
    const advice =
      "A good fit does not prove these estimates. The command ep calibrate gives intervals.";
    addText(parent, advice, "note");
  }
}

function addFixedParameters(parent, report) {
  const estimated = estimatesOf(report.result).map((entry) => entry.name);
  const given = Object.entries(report.result.parameters).filter(
    ([name]) => !estimated.includes(name),
  );
  addTable(addFolded(parent, "Fixed parameters"), given, {
    Parameter: ([name]) => name,
    Value: ([, entry]) => number(entry.value, 6),
    Unit: ([name]) => unitOf(name, report),
  });
}

function plotEstimate(figure, box, x, entry, report) {
  const { name, trace, first_guess: guess, identified, interval_95: ends } = entry;
  const band = identified ? ends : [];
  // A far first guess would flatten all else, so the title gives it instead.
  const [low, high] = d3.extent([...trace, ...band]);
  const isNear = Math.abs(guess - low) <= 4 * (high - low);
  const plot = new Plot(figure, box, {
    title: isNear ? name : `${name}, from ${number(guess)}`,
    x,
    y: { values: [low, high, isNear ? guess : low], label: `${name} (${unitOf(name, report)})` },
  });
  const across = plot.x.domain();
  if (identified) {
    // An interval may be thinner than a line.
    plot.area(across, [band[0], band[0]], [band[1], band[1]], { ...INTERVAL_BAND, stroke: SKY });
  }
  if (isNear) plot.line(across, [guess, guess], GUESS_LINE);
  plot.line(x.values, trace, { stroke: INK });
}

/** `first` draws the panel of the loss. The estimates follow it. */
function addHistoryFigure(parent, report, x, { legend, caption, first }) {
  const traced = estimatesOf(report.result).filter((entry) => entry.trace);
  const columns = Math.ceil((traced.length + 1) / Math.ceil((traced.length + 1) / 4));
  const figure = new Figure(parent, {
    name: "history",
    columns,
    rows: Math.ceil((traced.length + 1) / columns),
    cellWidth: 560,
    cellHeight: 260,
    legend: [
      ...legend,
      ...(traced.length > 0 ? [{ label: "First guess", line: GUESS_LINE }] : []),
      ...(traced.some((entry) => entry.identified)
        ? [{ label: "Final 95% interval", area: INTERVAL_BAND }]
        : []),
    ],
    caption,
  });
  first(figure, figure.box(0, { left: 84 }));
  traced.forEach((entry, i) =>
    plotEstimate(figure, figure.box(i + 1, { left: 84 }), x, entry, report),
  );
}

function addTrainingHistory(parent, report) {
  const { step, ...losses } = report.result.history;
  const terms = Object.entries(losses)
    .filter(([, values]) => values.some((value) => value > 0))
    .map(([name, values], i) => ({
      label: LOSS_NAMES[name] ?? name,
      values,
      line: { stroke: [BLUE, GREEN, ORANGE, PURPLE][i] },
    }));
  const x = { values: step, domain: [0, step.at(-1)], label: "Step", whole: true };
  addHistoryFigure(parent, report, x, {
    legend: terms,
    caption:
      "Each part of the loss, unweighted, and any estimates. " +
      `Why training stopped: ${report.result.stop_reason}.`,
    first: (figure, box) => {
      const y = {
        values: terms.flatMap((term) => term.values),
        label: "Mean square (model units)",
        log: true,
      };
      const plot = new Plot(figure, box, { title: "Loss", x, y });
      for (const { values, line } of terms) {
        plot.line(step, values, line);
        if (step.length < 10) plot.dots(step, values, { paint: { fill: line.stroke } });
      }
    },
  });
}

function addCalibrationHistory(parent, report) {
  const { rmse, frames, refine } = report.result.history;
  const x = { values: rmse.map((_, i) => i + 1), label: "Iteration", whole: true };
  const stages = d3
    .nest()
    .key((i) => [frames[i], refine[i]])
    .entries(d3.range(rmse.length));
  addHistoryFigure(parent, report, x, {
    legend: [],
    caption:
      "The misfit breaks where the windows of time grow or the grid is refined. " +
      `The calibration stopped because ${report.result.stop_reason}.`,
    first: (figure, box) => {
      const plot = new Plot(figure, box, {
        title: "Misfit",
        x,
        y: { values: rmse, label: "RMSE (normalised)", log: true },
      });
      for (const { values: stage } of stages)
        plot.line(d3.permute(x.values, stage), d3.permute(rmse, stage), { stroke: BLUE });
      plot.dots(x.values, rmse, { size: 20, paint: { fill: BLUE } });
    },
  });
}

function addCorrelations(parent, result) {
  const estimates = estimatesOf(result).filter((entry) => entry.correlations);
  const count = estimates.length;
  if (count < 2) return;
  const side = Math.min(72 * count, 1000);
  const figure = new Figure(parent, {
    name: "correlations",
    cellWidth: side + 120,
    cellHeight: 0.6 * side + 60,
    caption:
      "Correlations between the errors of the estimates. " +
      "Near ±1, the recording fixes only a combination of the two.",
  });
  const axis = { label: "", ticks: d3.range(count), format: (i) => estimates[i].name };
  const plot = new Plot(figure, figure.box(0, { left: 104, bottom: 32 }), {
    title: "Correlation (–)",
    x: { ...axis, domain: [-0.5, count - 0.5] },
    y: { ...axis, domain: [count - 0.5, -0.5] },
  });
  for (const [row, column] of d3.cross(axis.ticks, axis.ticks)) {
    const value = estimates[row].correlations[estimates[column].name];
    const fill = value === null ? NO_DATA_COLOUR : RAMPS.error((value + 1) / 2);
    plot.area([column - 0.5, column + 0.5], [row - 0.5, row - 0.5], [row + 0.5, row + 0.5], {
      fill,
      stroke: "white",
    });
    plot.label(fixed(value, 2), column, row, {
      dy: 4,
      "text-anchor": "middle",
      fill: Math.abs(value) > 0.6 ? "white" : INK,
    });
  }
}
