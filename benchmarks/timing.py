"""How every benchmark measures and reports."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """Seconds for one job, ours and a baseline's, measured in the same run."""

    job: str
    ours: float
    baseline: str = ""
    theirs: float | None = None
    target: float | None = None

    def cells(self) -> dict[str, str]:
        cells = {"Job": self.job, "Ours": seconds(self.ours), "Beside": "", "Speed-up": ""}
        if self.theirs:
            cells["Beside"] = f"{seconds(self.theirs)}, {self.baseline}"
            cells["Speed-up"] = f"{_rounded(self.theirs / self.ours)}×"
        if self.target:
            cells["Speed-up"] += f" (goal {self.target:g}×)"
        return cells


@dataclass(frozen=True)
class Waits:
    """Seconds for one job through each interface."""

    job: str
    interfaces: dict[str, float]

    def cells(self) -> dict[str, str]:
        return {"Job": self.job} | {name: seconds(one) for name, one in self.interfaces.items()}


def _rounded(value: float) -> str:
    return f"{float(f'{value:.2g}'):,g}"


def seconds(value: float) -> str:
    units = {"h": 3600, "s": 1, "ms": 1e-3, "µs": 1e-6}
    unit, size = next((one for one in units.items() if value >= one[1]), ("ns", 1e-9))
    return f"{_rounded(value / size)}\N{NO-BREAK SPACE}{unit}"


def best(job: Callable[[], object], repeats: int = 3, wall: bool = False) -> float:
    """The shortest of some timings: this thread's CPU time, or the clock's. Compile first."""
    clock, timings = time.perf_counter if wall else time.thread_time, []
    for _ in range(repeats):
        start = clock()
        job()
        timings.append(clock() - start)
    return min(timings)
