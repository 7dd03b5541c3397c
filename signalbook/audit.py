"""Checking the shipped results: a sample of them in seconds, or all of them from nothing."""

import random
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
import pyarrow as pa

from signalbook import paths
from signalbook.engine import address
from signalbook.errors import RunError
from signalbook.files import make_folder
from signalbook.settings import describe
from signalbook.study import Study
from signalbook.sweeps.executor import thread_count
from signalbook.sweeps.results import Request, Results, lineage, run_seconds
from signalbook.sweeps.store import write_pieces

# Kernels give the same bits everywhere. Floats that NumPy or networkx derive from them may not.
TOLERANCE = 1e-6


def _close(shipped: pa.ChunkedArray, fresh: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(shipped.type) and shipped.type == fresh.type:
        ours, theirs = shipped.to_numpy(), fresh.to_numpy()
        same_size = len(ours) == len(theirs)
        return same_size and np.allclose(ours, theirs, TOLERANCE, 1e-9, equal_nan=True)
    return bool(shipped.equals(fresh))


def _identical(shipped: pa.ChunkedArray, fresh: pa.ChunkedArray) -> bool:
    if pa.types.is_floating(shipped.type):
        return np.array_equal(shipped.to_numpy(), fresh.to_numpy(), equal_nan=True)
    return True


def _compare(model: str, shipped: Results, fresh: Results, requests: Iterable[Request]) -> str:
    """How closely two sets of results match. A difference is an error that names its place."""
    exact = True
    for request in requests:
        for table in request.tables:
            old, new = (one.rows(request.params, table, request.seeds) for one in (shipped, fresh))
            for name in dict.fromkeys([*old.column_names, *new.column_names]):
                both = name in old.column_names and name in new.column_names
                if not both or not _close(old[name], new[name]):
                    seeds = "a seed" if len(request.seeds) > 1 else f"seed {request.seeds[0]}"
                    setting = describe(request.params.departures())
                    raise RunError(
                        f"{model}: {table.name}.{name} differs for {seeds} with {setting}"
                    )
                exact &= _identical(old[name], new[name])
    return "bit for bit" if exact else f"exactly, but for derived floats within {TOLERANCE:g}"


def _shipped(model: str, plan: Sequence[Request]) -> Results:
    shipped = Results([paths.DATA], None)
    if runs := shipped.missing(plan)[0]:
        raise RunError(f"{model}: {runs:,} of the book's runs are not in {paths.DATA}")
    return shipped


def verify(model: str, budget: float, seed: int, workers: int | None = None) -> str:
    """Recompute random shipped runs for about `budget` seconds, and compare them."""
    study, chance = Study(model), random.Random(seed)
    shipped, fresh = _shipped(model, study.plan()), Results([], None)
    by_experiment = [list(study.requests(name).values()) for name in study.experiments]
    deadline = time.monotonic() + budget
    checked: set[Request] = set()
    while not checked or time.monotonic() < deadline:
        # One run of each experiment in turn, so that the large ones do not crowd out the rest.
        allowance, sample = (deadline - time.monotonic()) * thread_count(workers), []
        for requests in chance.sample(by_experiment, len(by_experiment)):
            request = chance.choice(requests)
            seconds = run_seconds(request.params, lineage(request.tables))
            if seconds <= min(allowance, budget):
                sample.append(replace(request, seeds=(chance.choice(request.seeds),)))
                allowance -= seconds
        if not sample and not checked:
            cheapest = min(study.plan(), key=lambda one: run_seconds(one.params, one.tables))
            sample = [replace(cheapest, seeds=(chance.choice(cheapest.seeds),))]
        if checked.issuperset(sample):
            break
        fresh.complete(sample, workers)
        checked.update(sample)
    closely = _compare(model, shipped, fresh, checked)
    return f"{model}: {len(checked)} recomputed runs match the shipped results {closely}"


def _pack(results: Results, plan: Sequence[Request], out: Path) -> None:
    """Write just what the book needs, one file for each table."""
    folders: dict[PurePosixPath, dict[str, Request]] = defaultdict(dict)
    for request in plan:
        for table in request.tables:
            folder, key = address(request.params, table)
            earlier = folders[folder][key].seeds if key in folders[folder] else []
            seeds = sorted({*earlier, *request.seeds})
            folders[folder][key] = Request(request.params, seeds, (table,))
    for folder, wanted in folders.items():
        make_folder(out / folder)
        pieces = [
            (key, results.rows(one.params, one.tables[0], one.seeds)) for key, one in wanted.items()
        ]
        write_pieces(out / folder / "book.parquet", pieces, compression=19)


def reproduction(store: Path | None) -> Results:
    """The user's store alone: nothing shipped is trusted, and a rerun resumes."""
    return Results([paths.user_store(store)], paths.user_store(store))


def reproduce(
    model: str, results: Results, out: Path | None, workers: int | None, scheduler: str | None
) -> str:
    """Compute all of a model's runs. Compare them with the shipped ones, or write them to `out`."""
    plan = Study(model).plan()
    if out:
        make_folder(out)
        results.complete(plan, workers, scheduler)
        _pack(results, plan, out)
        return f"{model}: written to {out}"
    shipped = _shipped(model, plan)
    results.complete(plan, workers, scheduler)
    return f"{model}: all runs match the shipped results {_compare(model, shipped, results, plan)}"
