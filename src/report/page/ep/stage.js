// The tissue through time: what the pages of simulations and reconstructions share.

class Stage {
  constructor(report) {
    this.report = report;
    this.movies = readMovies(report.movies);
    this.gates = gateFields(readMovies(report.gates));
    this.maps = mapFields(report);
    this.tissue = { ...report.tissue, points: readRows(report.tissue.points) };
    this.player = new Player(report.times, this.movies, report.held_out);
    this.tips = (report.tips ? readRows(report.tips) : []).map(([frame, x, y, z, chirality]) => ({
      frame,
      at: [x, y, z],
      chirality,
    }));
    this.tipsAt = (frame) => this.tips.filter((tip) => tip.frame === frame);
    this.tipLegend = this.tips.length > 0 ? TIPS : [];
    const pick = (position) => this.pick(position);
    this.view = {
      line: () => new Line(this.tissue, report.times, pick),
      sheet: () =>
        new Sheet(this.tissue, [...this.movies.potential.row(0)].map(Number.isFinite), pick),
      surface: () => new Surface(this.tissue, pick),
    }[this.tissue.kind]();
  }

  /** Null, with the cause on the page, if the tissue cannot be drawn. */
  static orExcuse(main, report) {
    let cause = report.failure ?? "the run has no frames";
    try {
      if (report.tissue) return new Stage(report);
    } catch (error) {
      cause = error.message;
    }
    addText(main, `There are no pictures of the tissue: ${cause.replace(/\.$/, "")}.`, "note");
    return null;
  }

  /** The movies that can be clicked, over the trace that a click chooses. */
  addMainFigure(section, fields, { caption, legend }) {
    this.player.addControls(section);
    const captions = [caption, this.view.hint].filter(Boolean).join(" ");
    this.panels = addMovieFigure(section, this, fields, {
      name: "potential",
      caption: captions,
      legend,
    });
    this.traces = new Traces(section, this.report, this.player);
    const middle = [0, 1, 2].map((axis) => d3.mean(this.tissue.points, (point) => point[axis]));
    this.pick(this.view.nearSide?.() ?? middle);
    addText(section, this.thinningNote(), "note");
  }

  pick(position) {
    const mark = this.traces.show(position);
    for (const panel of this.panels) panel.mark(mark);
  }

  /** A second row of movies, if there are any, with controls of its own. */
  addMoreMovies(main, title, fields, options) {
    if (fields.length === 0) return;
    const section = addSection(main, title);
    if (!(this.view instanceof Line)) this.player.addControls(section);
    addMovieFigure(section, this, fields, { name: "state", ...options });
  }

  addBeatMaps(main) {
    addBeatMaps(
      main,
      this,
      this.maps.filter(({ name }) => name !== "diffusion"),
      this.report,
    );
  }

  thinningNote() {
    const { source, times } = this.report;
    const points = counted(this.tissue.points.length, "point");
    return (
      `The run has ${counted(source.frames, "frame")} of ${counted(source.sites, "site")}. ` +
      "To stay small, this page " +
      `draws ${times.length < source.frames ? `${times.length} frames` : "each frame"} ` +
      `at ${points} and in 255 levels. The scores use every sample.`
    );
  }
}
