// The page of `mech discover`.

function rivalry({ rival_count: count, uncertainty: { next_test: next } }) {
  if (!next) return "No other law is within 5% of its error.";
  const { mode, stress, spread, ...amounts } = next;
  const load = Object.entries(amounts).map(([name, amount]) => `${name} = ${number(amount)}`);
  return (
    `${counted(count, "other law")} ${count === 1 ? "is" : "are"} within 5% of its error, so ` +
    "trust the stresses in the tested range sooner than the terms. To tell the laws apart, test " +
    `${mode} at ${load.join(", ")}, where their ${stress} runs from ${interval(spread, 3)} kPa.`
  );
}

function addLawSummary(main, result, colourOf) {
  const { law, chosen, uncertainty } = result;
  addHeadlineFormula(main, law.terms, colourOf);
  addText(
    main,
    [
      "Strain energy of an incompressible material, in kPa.",
      law.terms.some(({ term }) => /I[45]/.test(term)) &&
        `Fibres bear ${law.fibres === "tension" ? "tension only" : "tension and compression"}.`,
      law.samples &&
        `This is fitted to all ${law.samples.length} samples at once; ` +
          "the scores and curves use each sample's own parameters.",
    ]
      .filter(Boolean)
      .join(" "),
    "note",
  );
  const trusted = result.determined && chosen.stable;
  addVerdict(main, {
    trusted,
    headline: trusted ? "Recommended." : "Tentative: see the warnings.",
    text: `${sentence(`it is ${result.criterion}`)} ${rivalry(result)}`,
    warnings: result.warnings,
  });
  const tested = ["stretch_1", "stretch_2", "stretch_3"].flatMap((name) => law.range[name]);
  addScores(main, [
    ["Mean R² of the curves", fixed(chosen.mean_r2, 4)],
    [
      "Mean R² on a test left out",
      fixed(
        d3.mean(uncertainty.held_out ?? [], (t) => t.mean_r2),
        4,
      ),
    ],
    ["Root mean square error", `${number(Math.sqrt(chosen.mse), 3)} kPa`],
    ["Stretch, over the three axes", interval(d3.extent(tested), 3)],
    ["Stability", chosen.stable ? "Stable" : "Not stable"],
  ]);
}

function addParameterTables(section, { law, spread, uncertainty }) {
  const rows = law.terms.flatMap(({ term, ...values }) =>
    Object.entries(values).map(([kind, value]) => ({
      term,
      kind,
      value,
      spread: spread[term]?.[kind],
    })),
  );
  const columns = {
    Term: (row) => termText(row.term),
    Parameter: (row) => (row.kind === "amplitude" ? "amplitude (kPa)" : "exponent (–)"),
    Value: (row) => number(row.value),
  };
  if (law.samples) {
    columns["Mean of the samples"] = (row) => number(row.spread?.mean);
    columns.SD = (row) => number(row.spread?.sd, 3);
    columns.Range = (row) => interval(row.spread?.range);
  } else if (uncertainty.parameter_intervals) {
    columns["95% interval"] = (row) =>
      interval(uncertainty.parameter_intervals[0][row.term]?.[row.kind]);
  }
  addTable(section, rows, columns);
  addText(
    section,
    "A term is named by its invariant, less that invariant's value at rest. K₂ is " +
      "I₂ to the power 3/2, and the index after a comma is the material axis.",
    "note",
  );
  if (!law.samples) return;
  addTable(addFolded(section, "Each sample's law"), law.samples, {
    Sample: (sample) => sample.name,
    "Energy (kPa)": (sample) => (cell) => addFormula(cell, sample.terms),
  });
}

function addLawTable(parent, laws) {
  addTable(parent, laws, {
    ...(laws[0].label && { Law: (law) => law.label }),
    Terms: termCount,
    "MSE (kPa²)": (law) => number(law.mse),
    "Mean R²": (law) => fixed(law.mean_r2, 4),
    Stable: (law) => (law.stable ? "yes" : "no"),
    "Energy (kPa)": (law) =>
      law.parameters
        ? (cell) => addFormula(cell, law.parameters[0])
        : law.terms.map(termText).join(" + "),
  });
}

function addOtherLaws(section, result) {
  const { rivals, rival_count: count, uncertainty } = result;
  if (rivals.length > 0) {
    section
      .append("h3")
      .text(count > rivals.length ? `The first ${rivals.length} of ${count} rivals` : "Rivals");
    addLawTable(section, rivals);
  }
  const lists = {
    "Best of each size": result.by_size,
    "Classic laws": result.classics,
    Network: result.network,
  };
  for (const [title, laws] of Object.entries(lists)) {
    if (laws.length > 0) addLawTable(addFolded(section, title), laws);
  }
  if (!uncertainty.held_out) return;
  addTable(
    addFolded(section, "Each test, predicted by a law discovered without it"),
    uncertainty.held_out,
    {
      "Test left out": ({ tests }) => tests[0] + (tests.length > 1 ? " and others" : ""),
      "MSE (kPa²)": (test) => number(test.mse),
      "Mean R²": (test) => fixed(test.mean_r2, 4),
    },
  );
}

function mechanicsPage(main, report) {
  const { result } = report;
  const colourOf = d3.scaleOrdinal(result.chosen.terms, COLOURS);
  addTitle(main, result, "The discovered material law");
  addLawSummary(main, result, colourOf);
  addCurves(addSection(main, "Data and fit"), report, colourOf);
  addParameterTables(addSection(main, "Parameters"), result);
  const choice = addSection(main, "Why this law");
  addSelectionFigure(choice, result, colourOf);
  addOtherLaws(choice, result);
}
