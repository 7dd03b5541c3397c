"""Results on disk: `<model>/v<engine>/<table>.v<version>/<any name>.parquet`.

Every file has the columns `key` (the parameters, as JSON) and `seed`, then the table's own. All
rows of one run are in one file. A run with nothing to report in a table has one row of nulls.
"""

import json
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path, PurePath
from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from signalbook.errors import StoreError
from signalbook.files import explained, make_folder, replacing
from signalbook.paths import user_store

FORMAT = 1
Piece = tuple[str, pa.Table]  # a key, and rows of whole runs without their key column


def _stamp(folder: PurePath, schema: pa.Schema) -> dict[str, object]:
    # Parquet's checksums cover the values, but not the names.
    return {"format": FORMAT, "table": "/".join(folder.parts[-3:]), "columns": schema.names}


def _files(folder: Path) -> list[Path]:
    # Hidden files are drafts, or the litter of file managers.
    return sorted(folder.glob("[!.]*.parquet"))


def _read_file(path: Path, columns: list[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path, read_dictionary=["key"], page_checksum_verification=True) as file:
            stamp = json.loads((file.schema_arrow.metadata or {}).get(b"signalbook", b"{}"))
            if stamp.get("format", FORMAT) != FORMAT:
                raise StoreError(f"{path} has store format {stamp['format']}: upgrade signalbook")
            if stamp != _stamp(path.parent, file.schema_arrow):
                raise StoreError(f"{path} does not belong in this table: move it out of the store")
            return file.read(columns, use_threads=False).replace_schema_metadata()
    except (OSError, pa.ArrowException, ValueError, KeyError) as error:
        cause = str(error).splitlines()[0]
        raise StoreError(
            f"cannot read {path} ({cause}): remove it, and its runs will be computed again"
        ) from None


def _split(rows: pa.Table, keys: Container[str] | None = None) -> Iterator[Piece]:
    for batch in rows.to_batches():
        column, rest = batch["key"], pa.table(batch.drop_columns("key"))
        names, codes = column.dictionary.to_pylist(), column.indices.to_numpy()
        starts = np.flatnonzero(np.diff(codes, prepend=-1)).tolist()
        for start, stop in zip(starts, [*starts[1:], len(codes)], strict=True):
            if keys is None or names[codes[start]] in keys:
                yield names[codes[start]], rest.slice(start, stop - start)


def read_pieces(folder: Path, keys: Container[str] | None = None) -> Iterator[Piece]:
    """The stored rows of one table, for the given keys or for all."""
    schema = None
    for path in _files(folder):
        rows = _read_file(path)
        schema = schema or rows.schema
        if rows.schema != schema:
            raise StoreError(f"{path} has other columns than the files beside it: remove one kind")
        yield from _split(rows.combine_chunks(), keys)


def write_pieces(path: Path, pieces: list[Piece], compression: int = 3) -> None:
    """Write one file of a table."""
    codes = {key: code for code, key in enumerate(dict(pieces))}
    pieces = sorted(pieces, key=lambda piece: codes[piece[0]])
    indices = np.repeat([codes[key] for key, _ in pieces], [len(rows) for _, rows in pieces])
    keys = pa.DictionaryArray.from_arrays(indices.astype(np.int32), list(codes))
    rows = pa.concat_tables(rows for _, rows in pieces).combine_chunks().add_column(0, "key", keys)
    rows = rows.replace_schema_metadata(
        {"signalbook": json.dumps(_stamp(path.parent, rows.schema))}
    )
    with replacing(path) as file:
        pq.write_table(
            rows,
            file,
            compression="zstd",
            compression_level=compression,
            write_statistics=False,
            write_page_checksum=True,
        )


def without_seeds(rows: pa.Table, seeds: Container[int]) -> pa.Table:
    keep = [seed not in seeds for seed in rows["seed"].to_numpy().tolist()]
    return rows if all(keep) else rows.filter(pa.array(keep))


def reported(rows: pa.Table) -> pa.Table:
    """Rows without the marks of runs that had nothing to report."""
    last = rows.column(rows.num_columns - 1)
    return rows.filter(last.is_valid()) if last.null_count else rows


class Writer:
    """Adds runs to one table of a store that other processes may be adding to."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pending: list[Piece] = []
        self._files: set[Path] = set()
        self._seeds: dict[str, set[int]] = defaultdict(set)
        make_folder(folder)

    def flush(self) -> None:
        if not self.pending:
            return
        with explained(self.folder), FileLock(self.folder / ".lock"):
            for path in set(_files(self.folder)) - self._files:
                for key, rows in _split(_read_file(path, ["key", "seed"])):
                    self._seeds[key].update(rows["seed"].to_numpy().tolist())
                self._files.add(path)
            new = [(key, without_seeds(rows, self._seeds[key])) for key, rows in self.pending]
            if new := [piece for piece in new if len(piece[1])]:
                write_pieces(self.folder / f"{uuid4().hex}.parquet", new)
        self.pending = []


def read_store(
    model: str, table: str = "runs", *, version: int | None = None, store: str | Path | None = None
) -> pd.DataFrame:
    """Everything that a store holds of one table, whichever engine version made it.

    Parameters
    ----------
    model
        A model's name, such as "groups".
    table
        The name of one of its tables.
    version
        An engine version; all of them by default. The `version` column tells them apart.
    store
        The store's folder; the user's store by default.
    """
    root = user_store(store)
    frames = []
    for folder in sorted(root.glob(f"{model}/v{version or '*'}/{table}.v*")):
        versions = {"version": int(folder.parent.name[1:]), "table_version": int(folder.suffix[2:])}
        seen: dict[str, set[int]] = defaultdict(set)
        for key, rows in read_pieces(folder):
            new = reported(without_seeds(rows, seen[key])).to_pandas()
            seen[key].update(new["seed"])
            if len(new):
                frames.append(new.assign(**json.loads(key), **versions))
    if not frames:
        raise StoreError(f"{root} holds no {table!r} table of {model!r}")
    return pd.concat(frames, ignore_index=True)
