"""From a grid of parameters to a tidy table."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from signalbook import paths
from signalbook.engine import Engine, Table
from signalbook.errors import InputError, unknown
from signalbook.settings import Parameters
from signalbook.sweeps.results import Request, Results
from signalbook.sweeps.store import reported

MAX_RUNS = 10_000_000
_SEVERAL = (list, tuple, range, np.ndarray, pd.Series, pd.Index)
Seeds = int | str | Sequence[int]


def _whole(value: Any) -> int:
    exact = isinstance(value, int | np.integer) or str(value).strip().isdecimal()
    number = int(value) if exact else float(value)
    if isinstance(value, bool) or number != int(number) or not 0 <= number < 2**63:
        raise ValueError
    return int(number)


def parse_seeds(seeds: Any) -> Sequence[int]:
    """N is seeds 0 to N - 1, "A:B" is A to B - 1, and a list or range is itself."""
    try:
        if isinstance(seeds, range) and seeds:
            _whole(seeds[0]), _whole(seeds[-1])
            chosen: Sequence[int] = seeds
        elif isinstance(seeds, _SEVERAL):
            chosen = sorted({_whole(seed) for seed in seeds})
        elif isinstance(seeds, str) and ":" in seeds:
            first, stop = seeds.split(":")
            chosen = range(_whole(first), _whole(stop))
        else:
            chosen = range(_whole(seeds))
    except (ValueError, TypeError, OverflowError):
        chosen = []
    if not chosen:
        raise InputError(f"seeds should be a count above 0, or A:B with 0 <= A < B, not {seeds!r}")
    _check_size(len(chosen))
    return chosen


def _check_size(runs: int) -> None:
    if runs > MAX_RUNS:
        raise InputError(f"{runs:,} runs are more than the {MAX_RUNS:,} that one sweep can hold")


def _check_names(engine: Engine, table: Table, names: Iterable[str]) -> None:
    known = [*engine.params.model_fields, *type(table).model_fields]
    for name in names:
        if name not in known:
            if owners := [kind.name for kind in engine.tables if name in kind.model_fields]:
                raise InputError(f"{name} is a setting of the table {owners[0]!r}: ask for that")
            raise unknown("parameter", name, [*known, "seeds"])


def _changed(settings: Any, names: Iterable[str], values: Iterable[Any]) -> Any:
    pairs = zip(names, values, strict=True)
    changes = {name: value for name, value in pairs if name in type(settings).model_fields}
    return settings.replace(**changes) if changes else settings


def grid_requests(
    params: Parameters, seeds: Seeds, table: str | Table, grid: Mapping[str, Any]
) -> list[Request]:
    """One checked request for each distinct point of a grid."""
    engine, chosen = Engine.of(params), parse_seeds(seeds)
    measured = engine.table(table)
    _check_names(engine, measured, grid)
    axes = {name: one if isinstance(one, _SEVERAL) else [one] for name, one in grid.items()}
    for name, values in axes.items():
        if not len(values):
            raise InputError(f"{name} has no values")
    _check_size(len(chosen) * math.prod(map(len, axes.values())))
    points = dict.fromkeys(
        (_changed(params, axes, values), _changed(measured, axes, values))
        for values in product(*axes.values())
    )
    return [Request(point, chosen, (engine.runs, settings)) for point, settings in points]


def open_results(store: str | Path | None = None, fresh: bool = False) -> Results:
    """The shipped results, then the user's store, which also takes what is computed."""
    target = paths.user_store(store)
    return Results([] if fresh else [paths.DATA, target], target)


def tidy(
    results: Results, requests: Sequence[Request], labels: Sequence[Mapping[str, Any]]
) -> pd.DataFrame:
    """The last table of some completed requests: the seed, their labels, then the measures."""
    pieces = [reported(results.rows(one.params, one.tables[-1], one.seeds)) for one in requests]
    measures = pa.concat_tables(pieces).to_pandas()
    owners = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])
    settings = pd.DataFrame(list(labels)).take(owners).reset_index(drop=True)
    return pd.concat([measures[["seed"]], settings, measures.drop(columns="seed")], axis=1)


def labels_of(params: Parameters, table: Table, swept: Sequence[str]) -> dict[str, Any]:
    """Rows of `runs` carry every parameter; the longer tables carry those that were swept."""
    values = params.plain()
    named = values if table.name == "runs" else [name for name in swept if name in values]
    return {name: values[name] for name in named} | table.plain()


def grid_table(results: Results, requests: Sequence[Request], swept: Sequence[str]) -> pd.DataFrame:
    """The table that completed `grid_requests` ask for."""
    labels = [labels_of(one.params, one.tables[-1], swept) for one in requests]
    frame = tidy(results, requests, labels)
    # What varies comes first, where a notebook shows it.
    fixed = [name for name in labels[0] if name not in swept]
    return frame[[*frame.columns.drop(fixed), *fixed]]


def sweep(
    params: Parameters,
    seeds: Seeds = 1,
    *,
    table: str | Table = "runs",
    workers: int | None = None,
    scheduler: str | None = None,
    store: str | Path | None = None,
    fresh: bool = False,
    **grid: Any,
) -> pd.DataFrame:
    """Run every seed at every point of a grid, computing only what is not stored.

    Parameters
    ----------
    params
        A model's `Params`.
    seeds
        N for seeds 0 to N - 1, "A:B" for A to B - 1, or a list.
    table
        What to return: "runs" has one row for each run. A model's other tables go by name, or
        as an object with settings of its own, such as `groups.Diffusion(trials=200)`.
    workers
        Threads; one for each core by default.
    scheduler
        The address of a Dask scheduler, to run on its workers instead.
    store
        The folder that keeps results; the user's store by default.
    fresh
        Compute every run, whatever is stored.
    **grid
        Parameters, or settings of the table, to change: a value, or a list of values to sweep.

    Returns
    -------
    pandas.DataFrame
        The seed, the swept parameters, the measures and then the other parameters. Rows are in
        the grid's order, and then by seed.
    """
    requests = grid_requests(params, seeds, table, grid)
    results = open_results(store, fresh)
    results.complete(requests, workers, scheduler)
    return grid_table(results, requests, list(grid))
