// Figures of the tissue: the movies, the hidden gates and the maps.

const POTENTIAL_LABEL = "Potential (normalised)";
const BAR_HEIGHT = 62;

/** A row of panels, each over its colour bar. `fields` are as a view's `addPanel` takes them. */
function addTissueFigure(parent, view, fields, options) {
  const { left, right, top, bottom } = view.margins;
  const columns = fields.length === 4 && view.aspect < 0.5 ? 2 : fields.length;
  const cellWidth = Math.min(
    FIGURE_WIDTH / columns,
    left +
      right +
      (view instanceof Line ? 380 : 430 / Math.max(view.aspect, fields.length > 1 ? 0.5 : 0.8)),
  );
  const width = cellWidth - left - right;
  const figure = new Figure(parent, {
    ...options,
    columns,
    rows: fields.length / columns,
    cellWidth,
    cellHeight: top + width * view.aspect + bottom + BAR_HEIGHT,
  });
  const panels = fields.map((field, i) => {
    const box = figure.box(i, { ...view.margins, bottom: bottom + BAR_HEIGHT });
    field.scale.addBar(figure, {
      x: box.x + 0.08 * width,
      y: box.y + box.height + bottom + 8,
      width: 0.84 * width,
    });
    return view.addPanel(figure, box, field);
  });
  return { figure, panels };
}

/** Returns the panels, which follow the player. */
function addMovieFigure(parent, { view, player }, fields, options) {
  const { figure, panels } = addTissueFigure(parent, view, fields, options);
  const titles = figure.svg.selectAll(".title");
  player.listen((frame) => {
    fields.forEach(({ movie, tipsAt }, i) =>
      panels[i].show(movie.row(frame), tipsAt?.(frame), player.times[frame]),
    );
    if (view instanceof Line) return;
    titles.text((_, i) =>
      i === 0 ? `${fields[i].title}, ${player.describe(frame)}` : fields[i].title,
    );
  });
  return panels;
}

function potentialScale(movie) {
  const [low, high] = usualRange(movie.sample(), 0.02);
  // Room for a beat at least, and none for a run that blew up.
  const domain = [low < -0.1 ? Math.max(low, -1) : 0, high > 1.1 ? Math.min(high, 2) : 1];
  return new ColourScale(POTENTIAL_LABEL, RAMPS.potential, domain, { extent: movie.extent });
}

function comparisonFields({ recorded, potential, error }, sites) {
  const scale = potentialScale(recorded);
  const [low, high] = usualRange(error.sample(), 0.002);
  const limit = Number(Math.max(-low, high).toPrecision(1));
  const errors = new ColourScale(
    "Reconstruction − recording (normalised)",
    RAMPS.error,
    [-limit, limit],
    { extent: error.extent },
  );
  return [
    { title: "Recording", movie: recorded, scale, sites },
    { title: "Reconstruction", movie: potential, scale },
    { title: "Error", movie: error, scale: errors, sites },
  ];
}

function gateFields(gates) {
  return Object.entries(gates).map(([name, movie]) => ({
    title: `Gate ${name}`,
    movie,
    scale: new ColourScale(`${name} (–)`, RAMPS.gate, usualRange(movie.sample(), 0.002), {
      extent: movie.extent,
    }),
  }));
}

/** The phase, if there is one, with the tips on it. */
function phaseFields({ phase }, tipsAt) {
  if (!phase) return [];
  const axis = { ticks: [-Math.PI, 0, Math.PI], format: (_, i) => ["−π", "0", "π"][i] };
  const scale = new ColourScale("Phase (rad)", RAMPS.phase, [-Math.PI, Math.PI], axis);
  return [{ title: "Phase", movie: phase, scale, tipsAt }];
}

function phaseCaption({ phase_delay: delay, beats }) {
  if (!delay) return "";
  return (
    `The phase is the angle of the potential now and about ${number(delay, 2)} ms earlier, ` +
    `each less ${beats.activation_level}; until then it is grey. ` +
    "A rotor tip is a point that every phase meets."
  );
}

/** The maps that have any value. */
function mapFields(report) {
  const kinds = {
    activation: ["Activation", "Activation time (ms)", 0],
    duration: ["Duration", "Duration, APD (ms)", 0.01],
    velocity: ["Conduction velocity", "Speed of the front (m/s)", 0.05],
    diffusion: ["Diffusion", `D (${unitOf("D", report)})`, 0],
  };
  return Object.entries(report.maps ?? {})
    .map(([name, array]) => {
      const [title, label, outliers] = kinds[name];
      const values = readArray(array);
      const scale = new ColourScale(label, RAMPS.map, usualRange(values, outliers), {
        extent: d3.extent(values),
        bands: name === "activation" && report.tissue.kind === "sheet" && 12,
      });
      return { name, title, label, values, scale };
    })
    .filter(({ values }) => values.some(Number.isFinite));
}

function addMapFigure(parent, { view, tissue }, fields, options) {
  if (!(view instanceof Line)) {
    addTissueFigure(parent, view, fields, options).panels.forEach((panel, i) =>
      panel.show(fields[i].values),
    );
    return;
  }
  const figure = new Figure(parent, {
    ...options,
    columns: fields.length,
    cellWidth: 520,
    cellHeight: 260,
  });
  fields.forEach(({ title, label, values, scale }, i) => {
    // A front's speed has no bound where it meets a wall.
    const shown = values.map((value) => (value > 2 * Math.abs(scale.domain[1]) ? NaN : value));
    const axes = {
      x: { domain: view.extent, label: "x (mm)" },
      y: { values: [0, ...shown], label },
    };
    const xs = tissue.points.map(([x]) => x);
    new Plot(figure, figure.box(i), { title, ...axes }).line(xs, shown, { stroke: BLUE });
  });
}

function addBeatMaps(main, stage, fields, { beats, tissue }) {
  if (!beats) return;
  const section = addSection(main, "The first beat");
  if (fields.length === 0) {
    addText(
      section,
      `The potential rose through ${beats.activation_level} nowhere in view, so there are no maps.`,
    );
    return;
  }
  const caption = [
    `Each point's first beat from ${number(beats.start)} ms on. ` +
      "It begins when the potential rises through " +
      `${beats.activation_level} and ends when it falls through ${beats.recovery_level}.`,
    beats.step && `It is timed on the reconstruction, sampled every ${number(beats.step, 2)} ms.`,
    beats.step && tissue.solid && "The speed is that of the front's trace along the surface.",
    tissue.kind !== "line" &&
      "Grey marks points with no such beat, and for the speed those that fire all at once.",
    !fields.some(({ name }) => name === "duration") && "No beat ended in time to have a duration.",
  ];
  addMapFigure(section, stage, fields, {
    name: "maps",
    caption: caption.filter(Boolean).join(" "),
  });
}
