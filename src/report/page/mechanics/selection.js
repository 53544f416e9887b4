// Why this law: error against size, how often each term is chosen, and the network's penalty path.

const LAW_MARKS = {
  best: { size: 36, paint: { fill: BLUE } },
  rival: { size: 30, symbol: d3.symbolCross, paint: { fill: GREY } },
  classic: { size: 44, symbol: d3.symbolSquare, paint: { fill: ORANGE } },
  network: { size: 50, symbol: d3.symbolDiamond, paint: { fill: GREEN } },
  chosen: { size: 210, paint: { fill: "none", stroke: VERMILION, "stroke-width": 2 } },
};

function termCount(law) {
  return law.parameters?.length === 1 ? law.parameters[0].length : law.size;
}

/** The axis of the error that was minimised. An exact fit is drawn just above zero. */
function errorAxis(result, laws) {
  const byCurve = result.settings.weight === "curve";
  const of = (law) => Math.max(byCurve ? 1 - law.mean_r2 : law.mse, 1e-30);
  const label = byCurve ? "1 − mean R² (–)" : "Mean squared error (kPa²)";
  return { of, label, values: laws.map(of), log: true };
}

/** Labels to the right of their points, moved down where they would overlap. */
function labelLaws(plot, laws, errorOf) {
  let y = -Infinity;
  for (const law of [...laws].sort((a, b) => errorOf(b) - errorOf(a))) {
    y = Math.max(plot.y(errorOf(law)), y + 12);
    plot.label(law.label, termCount(law), errorOf(law), { dx: 8, y });
  }
}

function plotErrorBySize(figure, box, result) {
  const { by_size: best, rivals, classics, network, chosen } = result;
  const all = [...best, ...rivals, ...classics, ...network, chosen];
  const y = errorAxis(result, all);
  const domain = [
    0.5,
    Math.max(d3.max(all, termCount) + 0.5, 1.35 * (d3.max(classics, termCount) ?? 1)),
  ];
  const plot = new Plot(figure, box, {
    title: "Error against size",
    x: { domain, label: "Number of terms", ticks: d3.range(1, domain[1]) },
    y,
  });
  plot.line(best.map(termCount), best.map(y.of), { stroke: BLUE });
  for (const [kind, laws] of Object.entries({
    rival: rivals,
    classic: classics,
    best,
    network,
    chosen: [chosen],
  })) {
    plot.dots(laws.map(termCount), laws.map(y.of), LAW_MARKS[kind]);
  }
  labelLaws(plot, classics, y.of);
}

function plotTermFrequency(figure, box, result, colourOf) {
  const shares = Object.entries(result.uncertainty.term_frequency)
    .sort(([, a], [, b]) => b - a)
    .filter(([term, share]) => share >= 0.02 || result.chosen.terms.includes(term))
    .slice(0, 16);
  const plot = new Plot(figure, box, {
    title: "Terms under resampling",
    x: { domain: [0, 100], label: "Resamples that choose the term (%)" },
    y: {
      domain: [Math.max(shares.length, 5) - 0.4, -0.6],
      label: "",
      ticks: d3.range(shares.length),
      format: (row) => termText(shares[row][0]),
    },
  });
  shares.forEach(([term, share], row) => {
    const fill = result.chosen.terms.includes(term) ? colourOf(term) : "#c4cad3";
    plot.area([0, 100 * share], [row - 0.36, row - 0.36], [row + 0.36, row + 0.36], { fill });
  });
}

function plotPenaltyPath(figure, box, result) {
  const alphaOf = (law) => Number(law.label.split(" ").pop());
  const path = [...result.network].sort((a, b) => alphaOf(a) - alphaOf(b));
  // The penalties are evenly spaced, because zero has no place on a logarithmic axis.
  const places = d3.range(path.length);
  const y = errorAxis(result, path);
  const plot = new Plot(figure, box, {
    title: "The network's penalty path",
    x: {
      domain: [-0.5, path.length - 0.5],
      label: "Penalty α",
      ticks: places.filter((i) => i % Math.ceil(path.length / 6) === 0),
      format: (i) => number(alphaOf(path[i])),
    },
    y,
  });
  plot.line(places, y.values, { stroke: GREEN });
  plot.dots(places, y.values, LAW_MARKS.network);
  for (const i of places)
    plot.label(termCount(path[i]), i, y.values[i], { dx: -4, dy: -9, "text-anchor": "end" });
}

function addSelectionFigure(section, result, colourOf) {
  const panels = [[plotErrorBySize, "The least error that each number of terms reaches."]];
  if (result.network.length > 0) {
    panels.push([
      plotPenaltyPath,
      "Along the penalty path, the numbers count the terms that survive.",
    ]);
  }
  if (result.uncertainty.term_frequency) {
    panels.push([
      plotTermFrequency,
      "Resampling draws the noise again; grey terms are not in the chosen law.",
    ]);
  }
  const legend = [
    ["Chosen", LAW_MARKS.chosen, [result.chosen]],
    ["Best of each size", LAW_MARKS.best, result.by_size],
    ["Rivals", LAW_MARKS.rival, result.rivals],
    ["Classic laws", LAW_MARKS.classic, result.classics],
    ["Network", LAW_MARKS.network, result.network],
  ]
    .filter(([, , laws]) => laws.length > 0)
    .map(([label, dots]) => ({ label, dots }));
  const figure = new Figure(section, {
    name: "selection",
    columns: panels.length,
    cellWidth: 560,
    cellHeight: 340,
    legend,
    caption: panels.map(([, caption]) => caption).join(" "),
  });
  panels.forEach(([plot], i) => plot(figure, figure.box(i, { left: 80 }), result, colourOf));
}
