// The time that the page shows, and the controls that move it.

const SECONDS_PER_FRAME = 0.07;

class Player {
  /** `heldOut` says which frames the fit did not see. */
  constructor(times, heldOut = []) {
    Object.assign(this, { times, heldOut, listeners: [] });
    // A held-out frame is the fairer first sight of a reconstruction.
    const middle = Math.floor(times.length / 2);
    this.frame = Math.max(middle, heldOut.indexOf(true, middle));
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
