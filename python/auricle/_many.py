"""Many independent runs: cohorts, seed ensembles and parameter sweeps."""

import os
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from ._errors import InputError
from ._result import Run, expanded
from ._types import File

if TYPE_CHECKING:
    import pandas

Kind = TypeVar("Kind", bound=Run)


class DaskClient(Protocol):
    def get_executor(self, **options: Any) -> Any: ...


@dataclass(repr=False)
class Batch(Generic[Kind]):
    """What became of each job of `run_many`. `batch[name]` is its result, or raises its error."""

    outcomes: dict[str, Kind | Exception]

    @property
    def results(self) -> dict[str, Kind]:
        return {name: run for name, run in self.outcomes.items() if not isinstance(run, Exception)}

    @property
    def errors(self) -> dict[str, Exception]:
        return {name: run for name, run in self.outcomes.items() if isinstance(run, Exception)}

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Each job's `name`, its `status` (done, reused or failed), and its figures or `error`."""
        return [{"name": name} | _row(outcome) for name, outcome in self.outcomes.items()]

    @property
    def table(self) -> "pandas.DataFrame":
        """The rows, indexed by name."""
        import pandas

        return pandas.DataFrame(list(map(_row, self.outcomes.values())), list(self.outcomes))

    def __getitem__(self, name: object) -> Kind:
        outcome = self.outcomes[str(name)]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def __repr__(self) -> str:
        return f"<auricle.Batch: {len(self.results)} finished, {len(self.errors)} failed>"


def _row(outcome: Run | Exception) -> dict[str, Any]:
    if isinstance(outcome, Exception):
        return {"status": "failed", "error": f"{type(outcome).__name__}: {outcome}"}
    status = {"status": "reused" if outcome.reused else "done", "seconds": outcome.info["seconds"]}
    return status | outcome.figures | {"warnings": "; ".join(outcome.warnings)}


def run_many(
    jobs: Mapping[Any, Callable[..., Kind]],
    output: File,
    *,
    executor: Executor | DaskClient | None = None,
    threads: int | None = None,
    force: bool = False,
    progress: bool = True,
) -> Batch[Kind]:
    """Runs independent jobs side by side, each into the folder `output`/its name.

    A job is `discover`, `simulate`, `fit` or `calibrate` with its arguments bound:

        jobs = {seed: functools.partial(auricle.fit, data, model=name, seed=seed) for seed in seeds}

    One that has finished with the same inputs and options is loaded, and an unfinished fit is
    resumed. One that fails leaves its error in the batch, and the others go on.

    Keywords:
        executor: Any of concurrent.futures, or a Dask client (default: this machine's cores)
        threads: For each job (default: 1 on an executor, otherwise a share of the cores)
        force: Replace runs that have other inputs or options
        progress: Show a line on standard error as each job ends
    """
    named = _by_folder_name(jobs)
    stop = threading.Event()
    with ExitStack() as stack:
        if executor is None:
            cores = len(os.sched_getaffinity(0))
            threads = threads or max(1, cores // max(1, len(named)))
            executor = stack.enter_context(ThreadPoolExecutor(max(1, cores // threads)))
        pool = executor if isinstance(executor, Executor) else executor.get_executor(pure=False)
        # Ctrl-C does not reach other threads, so they are told through their progress.
        watch = partial(_stop_if, stop) if isinstance(pool, ThreadPoolExecutor) else False
        shared = {"force": force, "reuse": True, "threads": threads or 1, "progress": watch}
        stack.callback(stop.set)
        futures: dict[Future[Kind], str] = {}
        for name, job in named.items():
            options = shared | {"output": (expanded(output) / name).absolute()}
            future = _submit(pool, partial(job, **options | getattr(job, "keywords", {})))
            stack.callback(future.cancel)
            futures[future] = name
        outcomes: dict[str, Kind | Exception] = {}
        for future in as_completed(futures):
            name = futures[future]
            outcomes[name] = _outcome(future)
            if progress:
                row = _row(outcomes[name])
                line = f"{len(outcomes)} of {len(named)}: {name} {row['status']}"
                print(line, row.get("error", ""), file=sys.stderr)
    return Batch({name: outcomes[name] for name in named})


def _by_folder_name(jobs: Mapping[Any, Callable[..., Kind]]) -> dict[str, Callable[..., Kind]]:
    named = {}
    for key, job in jobs.items():
        name = str(key)
        if not name or name.startswith(".") or "/" in name or name in named:
            raise InputError(f"jobs: {name!r} cannot name a folder of its own; rename the job")
        if not callable(job):
            raise InputError(f"jobs: {name} is a {type(job).__name__}; give a functools.partial")
        named[name] = job
    return named


def _stop_if(stop: threading.Event, _done: float, _detail: str) -> None:
    if stop.is_set():
        raise KeyboardInterrupt


def _run(job: Callable[[], Kind]) -> Kind:
    return job()


def _submit(pool: Executor, job: Callable[[], Kind]) -> Future[Kind]:
    try:
        return pool.submit(_run, job)  # Dask would name the task after a partial's arguments.
    except Exception as error:  # The pool is broken, or the job does not pickle.
        failed: Future[Kind] = Future()
        failed.set_exception(error)
        return failed


def _outcome(future: Future[Kind]) -> Kind | Exception:
    try:
        return future.result()
    except Exception as error:
        return error
