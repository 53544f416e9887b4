// The time that the page shows, and the controls that move it.

const SECONDS_PER_FRAME = 0.07;

class Player {
  /** `heldOut` says which frames the fit did not see. */
  constructor(times, { potential, phase }, heldOut = []) {
    Object.assign(this, { times, heldOut, listeners: [] });
    // It opens where there is most to see, on a held-out frame if it can: that is the fairer sight.
    const hasPhase = (frame) => phase?.row(frame).some(Number.isFinite);
    const frames = [(frame) => heldOut[frame], hasPhase].reduce(
      (list, isBetter) => (list.some(isBetter) ? list.filter(isBetter) : list),
      d3.range(Math.floor(0.2 * times.length), Math.ceil(0.8 * times.length)),
    );
    this.frame = frames[indexOfLeast(frames, (frame) => -d3.variance(potential.row(frame)) || 0)];
  }

  /** Calls `show` with the frame, now and whenever it changes. */
  listen(show) {
    this.listeners.push(show);
    show(this.frame);
  }

  go(frame) {
    this.frame = frame;
    for (const show of this.listeners) show(frame);
  }

  toggle() {
    this.timer?.stop();
    const advance = () => this.go((this.frame + 1) % this.times.length);
    this.timer = this.timer ? null : d3.interval(advance, 1000 * SECONDS_PER_FRAME);
    this.go(this.frame);
  }

  describe(frame) {
    return `t = ${number(this.times[frame], 6)} ms${this.heldOut[frame] ? ", held out" : ""}`;
  }

  addControls(parent) {
    const controls = parent.append("div").attr("class", "controls");
    const button = controls.append("button").on("click", () => this.toggle());
    const slider = addShape(controls, "input", {
      type: "range",
      max: this.times.length - 1,
      "aria-label": "Time",
    });
    slider.on("input", () => this.go(Number(slider.property("value"))));
    const output = controls.append("output");
    this.listen((frame) => {
      button.text(this.timer ? "Pause" : "Play");
      slider.property("value", frame);
      output.text(this.describe(frame));
    });
  }
}
