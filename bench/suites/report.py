"""What each kind of report weighs, and its share of a run's time."""

from tools import Word, header, row

from .rig import Rig


def run(rig: Rig) -> None:
    examples = rig.scratch / "examples"
    rig.call("example", "-o", examples)
    spiral = rig.scratch / "spiral"
    rig.call("ep", "simulate", examples / "spiral.toml", "-o", spiral, "--force")
    fit: list[Word] = ["ep", "fit", spiral / "recording.mat", "--model", "fenton-karma"]
    calibrate: list[Word] = ["ep", "calibrate", examples / "strand.csv", "--estimate", "D"]
    jobs: dict[str, list[Word]] = {
        "Discover the left atrium": ["mech", "discover", examples / "atrium-left-synthetic.csv"],
        "Simulate `fk-spiral`": ["ep", "simulate", "fk-spiral"],
        "Simulate `ap-breakup`": ["ep", "simulate", "ap-breakup"],
        "Simulate `ap-breakup`, with gates": ["ep", "simulate", "ap-breakup", "--gates"],
        "Fit the example spiral, for 2,000 steps": [*fit, "--steps", 2000],
        "Calibrate the example strand": [*calibrate, "--model", "mitchell-schaeffer"],
    }
    if names := list(filter(rig.wants, jobs)):
        header("The report", "Page, MB", "Seconds", "Seconds of the whole run")
    folder = rig.scratch / "run"
    for name in names:
        done = rig.time_command(*jobs[name], "-o", folder, "--force")
        megabytes = (folder / "report.html").stat().st_size / 1e6
        row(name, megabytes, done.result["report_seconds"], done.seconds)
