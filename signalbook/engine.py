"""What a model gives the shared code: a simulation, and tables that measure it."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import PurePosixPath
from typing import Any, ClassVar

import numpy as np

from signalbook.errors import InputError, unknown
from signalbook.settings import Parameters, Settings, describe

Columns = Mapping[str, Any]


def columns_of(rows: Sequence[Mapping[str, Any]]) -> Columns:
    """One or more rows, as columns."""
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def compact(columns: Columns) -> dict[str, np.ndarray]:
    """Columns whose floats have single precision, which halves their size in a store."""
    arrays = {name: np.asarray(values) for name, values in columns.items()}
    return {k: one.astype(np.float32) if one.dtype == float else one for k, one in arrays.items()}


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What a model's `simulate` returns. In Jupyter it shows its row of the `runs` table."""

    params: Any
    seed: int

    def __repr__(self) -> str:
        name, setting = Engine.of(self.params).name, describe(self.params.departures())
        return f"<{name} {type(self).__name__.lower()}: seed {self.seed}, {setting}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        measures = Engine.of(self.params).runs.measure(self).items()
        cells = {name: np.ravel(value)[0] for name, value in measures}
        table = (
            pd.Series(cells, dtype=object).to_frame("value").to_html(float_format="{:.3g}".format)
        )
        return f"<p><b>{escape(repr(self)[1:-1])}</b></p>{table}"


class Table(Settings):
    """A named measurement of one run. Its fields, if any, are the analysis's own parameters.

    `measure` returns columns: scalars, which are repeated; one-dimensional arrays of one length,
    which may be zero; or two-dimensional arrays, stored as a list in each row. It receives the
    engine's run or, if the table names a `source`, that table's rows as a `Stored`, so that a
    new analysis simulates nothing again. Raise `version` when its output changes.
    """

    name: ClassVar[str]
    version: ClassVar[int] = 1
    source: ClassVar["Table | None"] = None

    def measure(self, run: Any) -> Columns:
        raise NotImplementedError

    def seconds(self, params: Any) -> float:
        """Roughly how long `measure` takes, where that is more than a moment."""
        return 0.0


@dataclass(frozen=True)
class Stored:
    """One run's rows of a source table, column by column."""

    params: Any
    seed: int
    columns: dict[str, np.ndarray]

    def __getitem__(self, column: str) -> np.ndarray:
        return self.columns[column]


_ENGINES: dict[type, "Engine"] = {}


@dataclass(frozen=True)
class Engine:
    """A simulation and its tables, of which the first is `runs`, with one row for each run.

    Raise `version` when the same parameters and seed give another run.
    """

    name: str
    version: int
    params: type[Parameters]
    simulate: Callable[[Any, int], Any]
    tables: tuple[type[Table], ...]

    def __post_init__(self) -> None:
        _ENGINES[self.params] = self

    @staticmethod
    def of(params: Parameters) -> "Engine":
        if type(params) not in _ENGINES:
            raise InputError(f"expected a model's Params, such as groups.Params(), not {params!r}")
        return _ENGINES[type(params)]

    @property
    def runs(self) -> Table:
        return self.tables[0]()

    def table(self, table: str | Table) -> Table:
        """A table by its name, with default settings; or the given one, if it is this engine's."""
        by_name = {kind.name: kind for kind in self.tables}
        if isinstance(table, self.tables):
            return table
        if not isinstance(table, str) or table not in by_name:
            raise unknown("table", table, by_name)
        return by_name[table]()


def address(params: Parameters, table: Table) -> tuple[PurePosixPath, str]:
    """The folder of a store that holds these results, and their key within it."""
    engine = Engine.of(params)
    folder = PurePosixPath(engine.name, f"v{engine.version}", f"{table.name}.v{table.version}")
    return folder, json.dumps(params.identity() | table.identity(), sort_keys=True)
