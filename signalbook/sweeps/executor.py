"""Running batches on threads or on a Dask cluster, through `concurrent.futures`."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice

import psutil

from signalbook.errors import InputError, RunError, SignalbookError
from signalbook.kernels.chunks import Watch
from signalbook.progress import progress_bar
from signalbook.sweeps.batch import Batch, Outcome, compute

CLUSTER_QUEUE = 4096  # batches in flight; the scheduler shares them out
CONNECT_SECONDS = 5


def thread_count(workers: int | None) -> int:
    """The number asked for, else one for each core that this process may use."""
    if workers is None:
        process = psutil.Process()
        return len(process.cpu_affinity()) if psutil.LINUX else psutil.cpu_count() or 1
    if isinstance(workers, bool) or not isinstance(workers, int) or not 1 <= workers <= 4096:
        raise InputError(f"workers should be a whole number from 1 to 4096, not {workers!r}")
    return workers


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: install signalbook's `cluster` extra") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise RunError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False)


@contextmanager
def _threads(count: int) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(count)
    try:
        yield pool
    finally:
        # Not waiting: a thread may be inside the compiler, which nothing interrupts.
        pool.shutdown(wait=False, cancel_futures=True)


def _outcome(future: Future[Outcome]) -> Outcome:
    try:
        return future.result()
    except SignalbookError:
        raise
    except Exception as error:
        raise RunError(f"a worker failed: {error!r}; finished runs are stored") from error


def execute(
    batches: Sequence[Batch],
    keep: Callable[[Batch, Outcome], None],
    tick: Callable[[], None],
    threads: int,
    scheduler: str | None,
) -> None:
    """Hand each batch's outcome to `keep`, and call `tick` often. Ctrl-C keeps finished runs."""
    largest = max(batch.params.memory() for batch in batches)
    threads = max(1, min(threads, int(psutil.virtual_memory().available / max(largest, 1))))
    queue = CLUSTER_QUEUE if scheduler else 2 * threads
    waiting = iter(batches)
    flying: dict[Future[Outcome], tuple[Batch, Watch]] = {}
    runs, done = sum(len(batch.seeds) for batch in batches), 0.0
    label = f"{runs:,} run{'s' * (runs > 1)}"

    def collect(futures: set[Future[Outcome]]) -> float:
        seconds = 0.0
        for future in futures:
            batch, _ = flying.pop(future)
            keep(batch, _outcome(future))
            seconds += batch.seconds
        return seconds

    with (
        _cluster(scheduler) if scheduler else _threads(threads) as pool,
        progress_bar(
            None,
            f"{label} (starting; an engine compiles on first use)",
            sum(batch.seconds for batch in batches),
        ) as bar,
    ):
        try:
            while True:
                for batch in islice(waiting, queue - len(flying)):
                    watch = Watch()
                    shared = None if scheduler else watch
                    flying[pool.submit(compute, batch, batch.versions(), shared)] = batch, watch
                if not flying:
                    return
                done += collect(wait(flying, 0.25, FIRST_COMPLETED).done)
                tick()
                under_way = sum(
                    batch.seconds * (watch.finished + watch.fraction) / len(batch.seeds)
                    for batch, watch in flying.values()
                )
                if done + under_way:
                    bar.set_description_str(label, refresh=False)
                bar.update(min(done + under_way, bar.total) - bar.n)
        finally:
            for _, watch in flying.values():
                watch.stop.set()
            stopped = wait(flying, 0 if scheduler else 1).done
            collect({one for one in stopped if not one.cancelled() and not one.exception()})
            for future in flying:
                future.cancel()
