// The pages of `ep simulate`, `ep fit` and `ep calibrate`.

function addModelLine(main, report, tissue) {
  const { model, milliseconds_per_time_unit: ms } = { ...report.result, ...report };
  const name = model?.replace(/\b\w/g, (letter) => letter.toUpperCase());
  const unit = ms && ms !== 1 ? ` The model's time unit is ${ms} ms.` : "";
  addText(main, `${name ? `${name} cells; ` : ""}${tissue}.${unit}`);
}

function simulationVerdict({ divergence, warnings, solver, milliseconds_per_time_unit: ms }) {
  if (divergence) {
    const place = divergence.place.map((x) => number(x)).join(", ");
    const text =
      `The state stopped being finite at ${number(divergence.time * ms)} ms, near (${place}) mm. ` +
      "The frames before then are shown.";
    return {
      trusted: false,
      headline: "Not to be trusted: the simulation diverged.",
      text,
      warnings,
    };
  }
  const error = solver.wave_speed_error;
  return {
    trusted: warnings.length === 0,
    headline: warnings.length === 0 ? "Finished." : "Finished, with warnings.",
    text:
      error === null
        ? ""
        : `Spacing and time step change the speed of a wave by about ${percent(error, 2)}.`,
    warnings,
  };
}

function simulationPage(main, report) {
  const { result } = report;
  const { maps, solver } = result;
  addTitle(main, result, "The simulated tissue");
  const step = number(solver.time_step * result.milliseconds_per_time_unit, 3);
  addModelLine(
    main,
    report,
    `${counted(solver.nodes, "node")} in the solver, and steps of up to ${step} ms`,
  );
  addVerdict(main, simulationVerdict(result));
  const ofSites = (count) =>
    maps ? `${count.toLocaleString("en")} of ${result.sites.toLocaleString("en")}` : NO_VALUE;
  addScores(main, [
    ["Sites activated", ofSites(maps?.activated_sites)],
    ["Last activation", `${fixed(maps?.last_activation_ms, 1)} ms`],
    ["Median conduction velocity", `${number(maps?.median_velocity_m_per_s, 3)} m/s`],
    ["Sites recovered", ofSites(maps?.recovered_sites)],
    ["Their median duration (APD)", `${fixed(maps?.median_apd_ms, 1)} ms`],
    ["Most rotor tips at once", number(result.tips?.most)],
  ]);
  const stage = Stage.orExcuse(main, report);
  if (stage) {
    const { movies, tipsAt } = stage;
    const potential = {
      title: "Potential",
      movie: movies.potential,
      scale: potentialScale(movies.potential),
      tipsAt,
    };
    stage.addMainFigure(
      addSection(main, "The potential"),
      [potential, ...phaseFields(movies, tipsAt)],
      { caption: phaseCaption(report), legend: stage.tipLegend },
    );
    stage.addMoreMovies(main, "The gates", stage.gates, { caption: "The cell model's gates." });
    stage.addBeatMaps(main);
  }
  addFixedParameters(main, report);
}

/** `remark` says what the reconstruction is. Returns the stage, if there is one. */
function addReconstruction(main, report, remark) {
  const stage = Stage.orExcuse(main, report);
  if (!stage) return null;
  const sites = report.sites && readRows(report.sites);
  const section = addSection(main, "Recording and reconstruction");
  const placing = sites
    ? report.tissue.solid &&
      "Sites inside the tissue are drawn at the nearest point of its surface."
    : "Each point of the recording and the error shows the nearest site.";
  const caption = [remark, placing, "Grey has no sample."].filter(Boolean).join(" ");
  stage.addMainFigure(section, comparisonFields(stage.movies, sites), { caption });
  addErrorByFrame(section, stage.movies.error, stage.player);
  const phase = phaseFields(stage.movies, stage.tipsAt);
  stage.addMoreMovies(
    main,
    phase.length > 0 ? "Phase and hidden gates" : "Hidden gates",
    [...phase, ...stage.gates],
    {
      caption:
        `${phaseCaption(report)} The gates are inferred, not recorded, ` +
        "and are uncertain where the potential does not depend on them.",
      legend: stage.tipLegend,
    },
  );
  stage.addBeatMaps(main);
  return stage;
}

function fitPage(main, report) {
  const { result } = report;
  const { scores, warnings } = result;
  addTitle(main, result, "The reconstructed potential");
  addModelLine(main, report, result.domain);
  const trusted = warnings.length === 0;
  addVerdict(main, {
    trusted,
    headline: trusted
      ? "The fit passed its checks."
      : "Read the warnings before you trust this fit.",
    text: trusted
      ? `It beats interpolation on ${counted(scores.held_out.samples, "held-out sample")}, ` +
        "leaves little misfit beyond noise, and keeps to the equations."
      : "",
    warnings,
  });
  addScores(main, [
    ["RMSE on held-out samples", number(scores.held_out.rmse, 3)],
    ["RMSE of linear interpolation", number(scores.held_out.interpolation_rmse, 3)],
    ["RMSE on training samples", number(scores.training_rmse, 3)],
    ...Object.entries(scores.residuals).map(([name, size]) => [
      `Residual of ${name}`,
      percent(size.relative, 1),
    ]),
  ]);
  addText(
    main,
    "An action potential is about 1 high. A residual is a share of that variable's rate of change.",
    "note",
  );
  addEstimateTable(main, report);
  addReconstruction(main, report, "The reconstruction is the network's potential.");
  const training = addSection(main, "Training");
  if (result.history) addTrainingHistory(training, report);
  addFixedParameters(training, report);
}

function calibrationPage(main, report) {
  const { result } = report;
  const { scores, warnings } = result;
  addTitle(main, result, "The calibrated tissue");
  addModelLine(main, report, result.domain);
  const sound = result.converged && result.matches_recording;
  addVerdict(main, {
    trusted: sound && warnings.length === 0,
    headline: result.verdict,
    text: sound ? "" : "The intervals below then mean nothing.",
    warnings,
  });
  addEstimateTable(main, report);
  addScores(main, [
    ["RMSE on held-out frames", number(scores.held_out?.rmse, 3)],
    ["RMSE from frame to frame", number(scores.frame_to_frame.rmse, 3)],
    ["Of which beyond noise", number(scores.frame_to_frame.beyond_noise, 2)],
    ["RMSE when left alone", number(scores.left_alone.rmse, 3)],
  ]);
  const stage = addReconstruction(
    main,
    report,
    "The reconstruction is the calibrated simulation, left alone through " +
      (result.solver.windows > 1
        ? `each of its ${result.solver.windows} windows of time.`
        : "the whole recording."),
  );
  const map = stage?.maps.filter(({ name }) => name === "diffusion") ?? [];
  if (map.length > 0) {
    const caption =
      "D along any fibres. It has no intervals, " +
      "and where no front passed it only continues its surroundings.";
    addMapFigure(addSection(main, "The map of D"), stage, map, { name: "diffusion", caption });
  }
  const search = addSection(main, "Calibration");
  if (result.history) addCalibrationHistory(search, report);
  addCorrelations(search, result);
  addFixedParameters(search, report);
}
