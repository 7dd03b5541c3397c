"""Results in memory: what the stores hold of some requests, and computing what they lack."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePath

import numpy as np
import pyarrow as pa

from signalbook import engine
from signalbook.engine import Table
from signalbook.errors import RunError, StoreError
from signalbook.progress import duration
from signalbook.settings import Parameters
from signalbook.sweeps.batch import Batch, Outcome
from signalbook.sweeps.executor import execute, thread_count
from signalbook.sweeps.store import Writer, read_pieces, without_seeds

BATCH_SECONDS = 0.2
OVERHEAD_SECONDS = 5e-4
Address = tuple[PurePath, str]
address = lru_cache(4096)(engine.address)


@dataclass(frozen=True)
class Request:
    """Some tables, for some seeds of one setting."""

    params: Parameters
    seeds: Sequence[int]
    tables: tuple[Table, ...]


def lineage(tables: Iterable[Table]) -> tuple[Table, ...]:
    """Tables and all that they read, sources first."""
    ordered: list[Table] = []
    for table in tables:
        ordered += [*lineage([table.source] if table.source else []), table]
    return tuple(dict.fromkeys(ordered))


def run_seconds(params: Parameters, tables: Sequence[Table]) -> float:
    """Roughly what it costs to make these tables, whose sources are among them or stored."""
    simulated = any(table.source is None for table in tables)
    measuring = sum(table.seconds(params) for table in tables)
    return simulated * params.seconds() + measuring + OVERHEAD_SECONDS


class Results:
    """Rows found in `stores`, of which the earlier win, or computed and added to `target`."""

    def __init__(self, stores: Sequence[Path], target: Path | None) -> None:
        self._stores, self._target = stores, target
        self._pieces: dict[Address, list[pa.Table]] = defaultdict(list)
        self._seeds: dict[Address, set[int]] = defaultdict(set)
        self._searched: set[Address] = set()

    def _add(self, place: Address, rows: pa.Table) -> None:
        if self._pieces[place] and rows.schema != self._pieces[place][0].schema:
            raise StoreError(f"the stored rows of {place[0]} have other columns: remove them")
        if not self._seeds[place].isdisjoint(seeds := set(rows["seed"].to_numpy().tolist())):
            rows = without_seeds(rows, self._seeds[place])
        self._pieces[place].append(rows)
        self._seeds[place] |= seeds

    def _search(self, places: Iterable[Address]) -> None:
        keys: dict[PurePath, set[str]] = defaultdict(set)
        for folder, key in set(places) - self._searched:
            keys[folder].add(key)
        for folder, wanted in keys.items():
            for root in self._stores:
                for key, rows in read_pieces(root / folder, wanted):
                    self._add((folder, key), rows)
            self._searched |= {(folder, key) for key in wanted}

    def rows(self, params: Parameters, table: Table, seeds: Sequence[int]) -> pa.Table:
        """The rows of seeds that are present, in order of seed."""
        pieces = self._pieces[address(params, table)]
        if len(pieces) > 1:
            pieces[:] = [pa.concat_tables(pieces).combine_chunks()]
        column = pieces[0]["seed"].to_numpy()
        chosen = np.flatnonzero(np.isin(column, seeds))
        return pieces[0].take(chosen[np.argsort(column[chosen], kind="stable")])

    def _gaps(self, requests: Sequence[Request]) -> Iterator[Request]:
        """What is missing, as requests that name only the tables to be made."""
        self._search(
            address(one.params, table) for one in requests for table in lineage(one.tables)
        )
        wanted: dict[Parameters, dict[Table, set[int]]] = defaultdict(lambda: defaultdict(set))
        for request in requests:
            for table in request.tables:
                wanted[request.params][table].update(request.seeds)
        for params, seeds in wanted.items():
            tables = lineage(seeds)
            for table in reversed(tables):
                seeds[table] -= self._seeds[address(params, table)]
                if table.source:
                    seeds[table.source] |= seeds[table]
            alike: dict[tuple[bool, ...], list[int]] = defaultdict(list)
            lacking = [seeds[table] for table in tables]
            for seed in sorted(set().union(*lacking)):
                alike[tuple(seed in one for one in lacking)].append(seed)
            for flags, group in alike.items():
                needed = tuple(table for table, flag in zip(tables, flags, strict=True) if flag)
                yield Request(params, group, needed)

    def missing(self, requests: Sequence[Request]) -> tuple[int, float]:
        """How many runs need work, and roughly how many seconds of one core."""
        gaps = list(self._gaps(requests))
        seconds = sum(len(gap.seeds) * run_seconds(gap.params, gap.tables) for gap in gaps)
        return sum(len(gap.seeds) for gap in gaps), seconds

    def cost(self, requests: Sequence[Request], workers: int | None = None) -> str:
        """`missing`, in words."""
        (runs, seconds), threads = self.missing(requests), thread_count(workers)
        if not runs:
            return "nothing to compute: every run is stored"
        threads = min(threads, runs)
        cores = f"{threads} core{'s' * (threads > 1)}"
        return f"{runs:,} runs to compute, roughly {duration(seconds / threads)} on {cores}"

    def _batches(self, gap: Request, threads: int) -> Iterator[Batch]:
        each = run_seconds(gap.params, gap.tables)
        size = max(1, min(int(BATCH_SECONDS / each), len(gap.seeds) // threads))
        stored = {table.source for table in gap.tables if table.source} - set(gap.tables)
        for start in range(0, len(gap.seeds), size):
            seeds = list(gap.seeds[start : start + size])
            sources = {table: self.rows(gap.params, table, seeds) for table in stored}
            yield Batch(gap.params, seeds, gap.tables, sources, each * len(seeds))

    def complete(
        self, requests: Sequence[Request], workers: int | None = None, scheduler: str | None = None
    ) -> None:
        """Compute whatever is missing, and store it as it arrives."""
        threads = thread_count(workers)
        gaps = list(self._gaps(requests))
        if not gaps:
            return
        folders = {address(gap.params, table)[0] for gap in gaps for table in gap.tables}
        writers = {one: Writer(self._target / one) for one in folders} if self._target else {}
        failures: list[str] = []
        started = saved = time.monotonic()

        def keep(batch: Batch, outcome: Outcome) -> None:
            failures.extend(outcome.failures)
            for table, rows in outcome.rows.items():
                folder, key = address(batch.params, table)
                self._add((folder, key), rows)
                if writers:
                    writers[folder].pending.append((key, rows))

        def save() -> None:
            for writer in writers.values():
                writer.flush()

        def tick() -> None:
            # Ever less often, up to a minute: a crash loses little, and files stay few.
            nonlocal saved
            if time.monotonic() - saved > min(60, 1 + (saved - started) / 20):
                save()
                saved = time.monotonic()

        batches = [batch for gap in gaps for batch in self._batches(gap, threads)]
        try:
            execute(batches, keep, tick, threads, scheduler)
        finally:
            save()
        if failures:
            raise RunError(
                f"{len(failures):,} of the runs failed, the rest are kept: {failures[0]}"
            )
