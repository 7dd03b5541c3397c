"""Long work in short pieces. A kernel cannot be interrupted, so Ctrl-C acts between its calls."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Event

from signalbook.progress import progress_bar

CHUNK_SECONDS = 0.1


@dataclass
class Watch:
    """A sweep's hold on some runs: it can stop them, and see how far they are."""

    stop: Event = field(default_factory=Event)
    finished: int = 0
    fraction: float = 0.0


WATCH: ContextVar[Watch | None] = ContextVar("watch", default=None)


def chunks(total: int, seconds: float) -> Iterator[tuple[int, int]]:
    """Cut `total` steps, which take about `seconds` in all, into (start, stop) pairs."""
    size = max(1, int(total * CHUNK_SECONDS / max(seconds, 1e-9)))
    starts = range(0, total, size)
    watch = WATCH.get()
    for start in starts if watch or len(starts) < 10 else progress_bar(starts, "running"):
        if watch:
            if watch.stop.is_set():
                raise CancelledError
            watch.fraction = max(watch.fraction, start / total)
        yield start, min(start + size, total)
