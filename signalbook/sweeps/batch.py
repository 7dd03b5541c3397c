"""The unit of work: some seeds of one setting, simulated and measured. This runs on workers."""

from collections import defaultdict
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
import pyarrow as pa

from signalbook.engine import Columns, Engine, Stored, Table, address
from signalbook.errors import RunError
from signalbook.kernels.chunks import WATCH, Watch
from signalbook.settings import Parameters, describe
from signalbook.sweeps.store import reported


@dataclass(frozen=True)
class Batch:
    params: Parameters
    seeds: list[int]
    tables: tuple[Table, ...]
    # Stored rows of these seeds that the tables read, in place of a simulation.
    sources: dict[Table, pa.Table]
    seconds: float

    def versions(self) -> list[str]:
        return [str(address(self.params, table)[0]) for table in self.tables]


@dataclass
class Outcome:
    rows: dict[Table, pa.Table] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)


def _arrow(values: np.ndarray) -> pa.Array:
    if values.ndim == 2:
        offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
        return pa.ListArray.from_arrays(offsets, values.ravel())
    return pa.array(values.tolist(), pa.string()) if values.dtype.kind in "OU" else pa.array(values)


def _rows(seed: int, columns: Columns) -> pa.Table:
    arrays = {name: np.asarray(values) for name, values in {"seed": seed, **columns}.items()}
    length = next((len(values) for values in arrays.values() if values.ndim), 1)
    rows = pa.table(
        {
            name: _arrow(values if values.ndim else values.repeat(length))
            for name, values in arrays.items()
        }
    )
    return rows if length else pa.Table.from_pylist([{"seed": seed}], rows.schema)


def _stored(params: Parameters, seed: int, rows: pa.Table) -> Stored:
    rows = reported(rows)
    rows = rows.filter(pa.array(rows["seed"].to_numpy() == seed))
    columns = {name: rows[name].to_numpy() for name in rows.column_names}
    for name, values in columns.items():
        if pa.types.is_list(rows[name].type) and len(values):
            columns[name] = np.stack(values)
    return Stored(params, seed, columns)


def _measure(batch: Batch, seed: int) -> dict[Table, pa.Table]:
    made = dict(batch.sources)
    run = cache(partial(Engine.of(batch.params).simulate, batch.params, seed))
    for table in batch.tables:
        subject = _stored(batch.params, seed, made[table.source]) if table.source else run()
        made[table] = _rows(seed, table.measure(subject))
    return {table: made[table] for table in batch.tables}


def compute(batch: Batch, versions: list[str], watch: Watch | None = None) -> Outcome:
    """Measure each seed. One that fails is reported; when stopped, the finished ones are kept."""
    if batch.versions() != versions:
        raise RunError(
            f"a worker has {', '.join(batch.versions())} where this machine has "
            f"{', '.join(versions)}: install the same signalbook on both"
        )
    watch = watch or Watch()
    token = WATCH.set(watch)
    outcome, pieces = Outcome(), defaultdict(list)
    for seed in batch.seeds:
        if watch.stop.is_set():
            break
        try:
            for table, rows in _measure(batch, seed).items():
                pieces[table].append(rows)
        except CancelledError:
            break
        except Exception as error:
            setting = describe(batch.params.departures())
            outcome.failures.append(f"seed {seed} with {setting} raised {error!r}")
        watch.finished, watch.fraction = watch.finished + 1, 0.0
    WATCH.reset(token)
    for table, parts in pieces.items():
        outcome.rows[table] = pa.concat_tables(parts).combine_chunks()
    return outcome
