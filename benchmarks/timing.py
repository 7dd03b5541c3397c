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

    def __str__(self) -> str:
        cells = [self.job, seconds(self.ours), self.baseline, "", "", ""]
        if self.theirs:
            cells[3:5] = seconds(self.theirs), f"{self.theirs / self.ours:,.1f}×"
        if self.target:
            cells[5] = f"{self.target:g}×"
        return f"| {' | '.join(cells)} |"


def seconds(value: float) -> str:
    for unit, size in {"h": 3600, "s": 1, "ms": 1e-3, "µs": 1e-6}.items():
        if value >= size:
            return f"{value / size:,.{0 if value / size >= 100 else 1}f} {unit}"
    return f"{value * 1e9:.1f} ns"


def best(job: Callable[[], object], repeats: int = 3, wall: bool = False) -> float:
    """The shortest of some timings: this thread's CPU time, or the clock's. Compile first."""
    clock, timings = time.perf_counter if wall else time.thread_time, []
    for _ in range(repeats):
        start = clock()
        job()
        timings.append(clock() - start)
    return min(timings)
