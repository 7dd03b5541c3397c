"""Networks from files: GraphML and GML by their suffix, and anything else as an edge list.

An edge list has a row for each edge, with two names and perhaps further columns, which are
ignored. Tabs, commas, semicolons, bars or spaces separate them. Comments, empty rows, a title and
a header are skipped. A node without neighbours is written as an edge to itself.
"""

import csv
import os
import re
import unicodedata
import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from signalbook.errors import InputError
from signalbook.networks import Network

MAX_BYTES = 200_000_000
PREAMBLE_ROWS = 20
COMMENTS = ("#", "%", "//")
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
NOUN = "(node|vertex|id|name|agent|actor|person|user)"
ENDS = (
    (
        f"{NOUN}*(source|src|from|sender|origin|ego){NOUN}*",
        f"{NOUN}*(target|dst|dest|to|receiver|destination|alter){NOUN}*",
    ),
    (f"{NOUN}+[1a]", f"{NOUN}+[2b]"),
)
NOT_ENDS = {"", "id", "index", "edge", "edgeid", "row", "no", "weight"}
AMBIGUOUS = (
    "could be an edge or a heading: start the line with # if it is no edge, "
    "or put a header with the columns source and target above the edges"
)


class Row(NamedTuple):
    line: int
    cells: list[str]


def _fault(row: Row, cause: str) -> InputError:
    return InputError(f"line {row.line} ({' | '.join(row.cells)[:60]!r}) {cause}")


def _text(path: Path) -> str:
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"line {line} is not UTF-8 text: save the file as UTF-8") from None


def _cells(line: str, separator: str) -> list[str]:
    line = re.sub(r"\s", " ", line) if separator == " " else line
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _separator(lines: list[str]) -> str:
    """The mark that splits most lines and leaves the fewest other marks in names; or a space."""

    def merit(separator: str) -> tuple[int, bool]:
        rows = [cells for line in lines if len(cells := _cells(line, separator)) > 1]
        return len(rows), not any(re.search(r"[\t;,|]", "".join(cells[:2])) for cells in rows)

    best = max("\t;,|", key=merit)
    decimal_commas = sum(bool(re.fullmatch(r"[^\s,]+ +[^\s,]+ +\d+,\d+", one)) for one in lines)
    return best if 2 * merit(best)[0] >= len(lines) and merit(best)[0] > decimal_commas else " "


def _rows(text: str) -> tuple[list[Row], bool]:
    """The rows that are neither empty nor comments, and whether spaces separate their cells."""
    lines, marks = {}, set()
    for number, line in enumerate(text.split("\n"), 1):
        if "\0" in line:
            raise InputError(f"line {number} is not text: save the file as UTF-8")
        if re.search(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?)", line):
            raise InputError(f"line {number} holds a spreadsheet's error value")
        if line.lstrip().startswith(COMMENTS):
            marks.add(line.lstrip()[0])
        elif line.strip(" \t,;|"):
            # A closing comment, and the attributes that networkx writes after an edge.
            line = re.sub(r'\s# [^"]*$', "", line) if line.count("#") == 1 else line
            lines[number] = re.sub(r"^(\S+ \S+) \{.*\}\s*$", r"\1", line)
    separator = _separator(list(lines.values())[-200:])
    rows = [Row(number, _cells(line, separator)) for number, line in lines.items()]
    for row in rows:
        if lines[row.line].count('"') % 2 and re.search(r'(^|[\s,;|])"', lines[row.line]):
            raise _fault(row, "opens a quote and does not close it: keep each edge on one line")
        name = "".join(row.cells[1:2])
        if name.startswith(COMMENTS) and name[0] in marks and f'"{name}' not in lines[row.line]:
            raise _fault(
                row,
                f"has a name that starts with {name[0]}, as comments do: put such names in quotes",
            )
    rows = [row for row in rows if row.cells]
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return [Row(row.line, row.cells[margin:]) for row in rows], separator == " "


def _headings(row: Row) -> list[str]:
    return [re.sub(r"[\W_]", "", cell).casefold() for cell in row.cells]


def _named_ends(row: Row) -> list[int] | None:
    """The two columns that a header names as an edge's ends."""
    for pair in ENDS:
        found = [
            [i for i, one in enumerate(_headings(row)) if re.fullmatch(end, one)] for end in pair
        ]
        if all(found):
            return [found[0][0], found[1][0]]
    return None


def _numeric(cells: list[str]) -> bool:
    return all(NUMBER.fullmatch(cell) for cell in cells)


def _is_edge(row: Row, others: list[Row]) -> bool:
    """Whether an outermost row is an edge, not a title or a header of unfamiliar words."""
    ends, weight = row.cells[:2], row.cells[2:3]
    names = {name for other in others for name in other.cells[:2]}
    if len(ends) < 2 or row.cells[:3] == ["", "0", "1"]:  # the header of pandas' unnamed columns
        return False
    if not ends[0]:
        return (ends[1] in names and not weight) or _numeric(weight or ends[1:])
    if _numeric(ends) or any(name in names and not _numeric([name]) for name in ends):
        return True
    # Further titles may follow, so the lower half stands for the data.
    data = [other.cells for other in others[len(others) // 2 :]]
    if data and all(_numeric(cells[:2]) for cells in data):
        if not any(_numeric([name]) for name in ends):
            return False
    elif data and weight and all(len(cells) > 2 and _numeric(cells[2:3]) for cells in data):
        return _numeric(weight)
    elif names & set(ends):
        return True
    raise _fault(row, AMBIGUOUS)


def _table(rows: list[Row]) -> tuple[Row | None, list[int], list[Row]]:
    """The header if there is one, the columns of the two ends, and the rows of edges."""
    for place, header in enumerate(rows[:PREAMBLE_ROWS]):
        if columns := _named_ends(header):
            edges = [row for row in rows[place + 1 :] if row.cells != header.cells]
            names = {name for row in edges for name in row.cells}
            ends = [_headings(header)[column] for column in columns]
            if ends != ["source", "target"] and any(header.cells[i] in names for i in columns):
                raise _fault(header, AMBIGUOUS)
            for row in rows[:place]:
                if len(row.cells) > 1 and names.issuperset(row.cells[:2]):
                    raise _fault(row, f"is an edge above the header in line {header.line}")
            return header, columns, edges
    first = 0
    while first < min(len(rows), PREAMBLE_ROWS) and not _is_edge(rows[first], rows[first + 1 :]):
        first += 1
    if not first or first == len(rows) or len(rows[first - 1].cells) != len(rows[first].cells):
        return None, [0, 1], rows[first:]
    header = rows[first - 1]
    columns = [i for i, one in enumerate(_headings(header)) if one not in NOT_ENDS][:2]
    edges = [row for row in rows[first:] if row.cells != header.cells]
    return header, columns if len(columns) == 2 else [0, 1], edges


def _spellings(names: set[str]) -> dict[str, str]:
    """Each name as the network will have it."""
    # Programs that keep whole numbers as floats write 7 as 7.0 or 7e+00.
    whole = re.compile(r"[0-9]+(\.[0-9]+)?([eE]\+[0-9]{2})?")
    if all(whole.fullmatch(name) and float(name).is_integer() for name in names):
        return {name: name if name.isdecimal() else f"{float(name):.0f}" for name in names}
    alike: dict[str, str] = {}
    for name in sorted(names):
        first = alike.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if first != name:
            warnings.warn(f"{first!r} and {name!r} are read as two different nodes", stacklevel=1)
            break
    return {name: name for name in names}


def _edge_list(text: str) -> Network:
    rows, spaced = _rows(text)
    header, columns, rows = _table(rows)
    if not rows:
        raise InputError("it has no row with two names, separated by a comma, a tab or a space")
    usual = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if usual > 3 and 0 <= usual - len(rows) <= 1 and all(_numeric(row.cells[1:]) for row in rows):
        raise _fault(rows[0], "starts what looks like a matrix: list one edge in each row")
    width = len(header.cells) if header else 2 if spaced else usual
    ties = []
    for row in rows:
        ends = [row.cells[column] if column < len(row.cells) else "" for column in columns]
        if not all(ends):
            raise _fault(row, "needs two names; write a lone node as an edge to itself")
        if not _numeric(row.cells[width:]):
            raise _fault(row, "has too many cells: put quotes around names that hold the separator")
        ties.append((ends[0], ends[1]))
    names = _spellings({name for tie in ties for name in tie})
    if (
        len(ties) > 2
        and not _numeric(list(ties[-1]))
        and all(_numeric(list(tie)) for tie in ties[:-1])
    ):
        raise _fault(rows[-1], "could be an edge or a footer: start it with #, or move it up")
    return Network.from_ties(
        set(names.values()), ((names[one], names[other]) for one, other in ties)
    )


def _markup(path: Path) -> Network:
    import networkx as nx

    try:
        if path.suffix.lower() != ".gml":
            return Network.of(nx.read_graphml(path))
        # networkx refuses a repeated edge unless the file declares a multigraph.
        text = re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", _text(path), count=1)
        graph = nx.parse_gml(text, label="id")
    except (
        nx.NetworkXError,
        ParseError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
    ) as error:
        cause = re.sub(r"at \((\d+), \d+\)", r"in line \1", str(error)).partition("\n")[0]
        raise InputError(cause) from None
    labels = {node: str(graph.nodes[node].get("label", node)) for node in graph}
    return Network.from_ties(labels.values(), ((labels[u], labels[v]) for u, v in graph.edges()))


def read_network(source: str | os.PathLike[str]) -> Network:
    """The network in a file. GML nodes go by their labels, and GraphML nodes by their ids."""
    path = Path(source)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
        if path.suffix.lower() in (".graphml", ".xml", ".gml"):
            return _markup(path)
        return _edge_list(_text(path))
    except (OSError, ValueError, csv.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the network {str(path)!r}: {cause}") from None
