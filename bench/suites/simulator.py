"""The simulator, on each cell model and kind of tissue, and with each output format."""

from collections.abc import Callable
from functools import partial

from . import inputs
from .jobs import Job, time_jobs
from .rig import Rig

#: About the time that a wave takes over 8 mm.
DURATIONS = {"aliev-panfilov": 14, "fenton-karma": 25, "mitchell-schaeffer": 35, "bueno-orovio": 12}
STIMULUS = '[[stimulus]]\nkind = "reset"\nvalue = 1\nbox = { x = [-1000, 1.5] }\n'
OBLIQUE_FIBRES = "[diffusion]\nalong = 0.2\nacross = 0.1\nfibre = [2, 1, 0]\n"


def grid(dimension: int, cells: int, scale: int) -> str:
    side = round((scale * cells) ** (1 / dimension))
    return f"[grid]\ncells = {[side] * dimension}\nspacing = 0.37\n"


def holed_sheet(scale: int) -> str:
    hole = "[[grid.hole]]\nball = { centre = [7, 7], radius = 3 }\n"
    return grid(2, 5000, scale) + hole + OBLIQUE_FIBRES


def shell(scale: int) -> str:
    radius = 2.5 * scale**0.5
    return f"[shell]\nradii = [{radius - 0.5}, {radius + 0.5}]\nsites = {1000 * scale}\n"


def run(rig: Rig) -> None:
    case = rig.scratch / "case.toml"

    def mesh(dimension: int, nodes: int, scale: int) -> str:
        inputs.saved(rig.scratch / "tissue.vtu", inputs.mesh(dimension, scale * nodes, 0.37))
        return '[mesh]\nfile = "tissue.vtu"\nunit = "mm"\n'

    def wave(tissue: Callable[[int], str], model: str = "aliev-panfilov") -> Callable[[int], Job]:
        def make(scale: int) -> Job:
            start = f'model.name = "{model}"\ntime.end = {DURATIONS[model]}\n'
            case.write_text(start + tissue(scale) + STIMULUS)
            return Job("ep simulate", case, {"format": "npz"})

        return make

    def frames(form: str, scale: int) -> Job:
        case.write_text(
            f'model.name = "aliev-panfilov"\ntime.end = {5 * scale}\nsolver.refine = 1\n'
            "output = { interval = 0.025, maps = false }\n" + grid(2, 10_000, 1) + STIMULUS
        )
        return Job("ep simulate", case, {"format": form})

    sheet = partial(grid, 2, 10_000)
    jobs = {f"Sheet of 10,000 sites, {model}": wave(sheet, model) for model in DURATIONS} | {
        "Cable of 1,000 sites": wave(partial(grid, 1, 1000)),
        "Block of 20,000 sites": wave(partial(grid, 3, 20_000)),
        "Sheet of 5,000 with a hole and oblique fibres": wave(holed_sheet),
        "Triangles on 5,000 nodes": wave(partial(mesh, 2, 5000)),
        "Tetrahedra on 700 nodes": wave(partial(mesh, 3, 700)),
        "Shell of 80 mm³": wave(shell),
    }
    time_jobs(
        rig,
        "Simulation",
        jobs,
        "million node-stages a second",
        lambda result: result["solver"]["nodes"] * result["solver"]["stages"] / 1e6,
    )
    time_jobs(
        rig,
        "200 frames of 10,000 sites",
        {f"Write {form}": partial(frames, form) for form in ("mat", "npz", "igb", "xdmf")},
        "MB a second",
        lambda result: 4 * result["sites"] * result["frames"] / 1e6,
    )
