"""How the suites time a command or a call."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tools import Bench, Process, Word, run

#: A run this long, in seconds, varies too little to be worth repeating.
STEADY = 0.5


@dataclass(frozen=True)
class Rig(Bench):
    only: str
    repeats: int
    by_cpu_time: bool
    outside: Path

    def wants(self, name: str) -> bool:
        return re.search(self.only, name) is not None

    def time_process(self, *words: Word, **variables: str) -> Process:
        runs: list[Process] = []
        while len(runs) < self.repeats and not (runs and runs[0].seconds > STEADY):
            done = run(*words, **variables)
            runs.append(done._replace(seconds=done.cpu_seconds) if self.by_cpu_time else done)
        return min(runs)

    def time_command(self, *words: Word, **variables: str) -> Process:
        return self.time_process(self.program, *words, "--json", "--quiet", **variables)

    def time_call(self, call: Callable[[], object]) -> float:
        clock = time.process_time if self.by_cpu_time else time.perf_counter
        seconds: list[float] = []
        while len(seconds) < self.repeats and not (seconds and seconds[0] > STEADY):
            start = clock()
            call()
            seconds.append(clock() - start)
        return min(seconds)
