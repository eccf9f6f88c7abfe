"""Numeric tables in CSV files, read as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from athletic.arrays import Array
from athletic.errors import UserError
from athletic.paths import atomic, check_file

MAX_FILE_BYTES = 1_000_000_000
MAX_LINES_ABOVE_HEADER = 100
ROWS_AT_ONCE = 10_000
SEPARATORS = ",;\t| "
# Only SI units are passed over: a column in degrees or milliseconds must not be read as if it had none.
_UNIT = r"(?:s|sec|m|m/s|rad|rad/s|n[ *.\N{MIDDLE DOT}]?m|-)"
_UNIT_CELL = re.compile(rf"[\[(]?{_UNIT}?[\])]?", re.IGNORECASE)
_UNIT_SUFFIX = re.compile(rf"[\[(]{_UNIT}[\])]\s*$", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#[^\s\d.+-]\S+")

Columns = Mapping[str, Sequence[str]]


LINE = "#line"
"""The key under which `read_columns` gives each row's line number, if asked."""


def read_columns(
    path: Path, columns: Columns, optional: Collection[str] = (), words: Columns | None = None, lines: bool = False
) -> dict[str, Array]:
    """Read the wanted columns, each given with the header names it may have, in order of preference.

    The separator, the decimal mark, letter case, column order, empty rows, lines above the header and stated SI units
    do not matter.
    The `optional` columns are left out if the file lacks them, and their empty cells read as NaN.
    A column in `words` holds one of the words listed for it, which reads as its place in that list.
    """
    check_file(path, "CSV", MAX_FILE_BYTES)
    # Only ASCII names and digits are used, so the encoding of titles and notes is of no consequence.
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        header_line, separator, width, places = _find_header(path, stream, columns, optional)
        rows = _rows(path, stream, separator, header_line, width, places, optional, words or {})
        table = np.fromiter(rows, dtype=(float, len(places) + 1))
    if not len(table):
        raise UserError(f"{path} has a header but no rows")
    return dict(zip([*places, LINE] if lines else places, table.T, strict=False))


def write_columns(path: Path, columns: Mapping[str, NDArray]) -> None:
    """Write columns of equal length, with every digit needed to read the same numbers back. NaN is an empty cell."""
    with atomic(path) as scratch, scratch.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        # A spreadsheet would run a name that starts like a formula.
        writer.writerow(f"'{name}" if name.lstrip().startswith(tuple("=+-@")) else name for name in columns)
        for start in range(0, max(map(len, columns.values())), ROWS_AT_ONCE):
            pieces = (column[start : start + ROWS_AT_ONCE] for column in columns.values())
            cells = (np.where(np.isnan(piece), "", piece.astype(object)).tolist() for piece in pieces)
            writer.writerows(zip(*cells, strict=True))


def _find_header(
    path: Path, stream: io.TextIOBase, columns: Columns, optional: Collection[str]
) -> tuple[int, str, int, dict[str, int]]:
    """Its line number, its separator, its number of named cells and the place of each wanted column."""
    best: list[str] = []
    columns = {key: [_plain_name(name) for name in options] for key, options in columns.items()}
    for number in range(1, MAX_LINES_ABOVE_HEADER + 2):
        line = stream.readline(100_000)
        if "\0" in line:
            raise UserError(f"{path} is not UTF-8 text (a workbook, or UTF-16?); save it as CSV UTF-8")
        for separator in SEPARATORS:
            cells = next(csv.reader([line.lstrip("# ")], delimiter=separator, skipinitialspace=True), [])
            names = [_plain_name(cell) for cell in cells]
            found = {key: name for key, options in columns.items() for name in reversed(options) if name in names}
            if all(key in found or key in optional for key in columns):
                if twice := [name for name in found.values() if names.count(name) > 1]:
                    raise UserError(f"{path}, line {number}: more than one column is called {twice[0]}")
                width = max(place for place, name in enumerate(names) if name) + 1
                return number, separator, width, {key: names.index(name) for key, name in found.items()}
            best = max(best, list(found), key=len)
    missing = ", ".join(options[0] for key, options in columns.items() if key not in (*best, *optional))
    raise UserError(f"{path}: " + (f"the header lacks {missing}" if best else f"found no header line with {missing}"))


def _plain_name(cell: str) -> str:
    return "_".join(_UNIT_SUFFIX.sub("", cell).lower().replace("-", " ").split())


def _rows(
    path: Path,
    stream: io.TextIOBase,
    separator: str,
    header_line: int,
    width: int,
    places: Mapping[str, int],
    optional: Collection[str],
    words: Columns,
) -> Iterator[list[float]]:
    """The wanted cells of each row, and then its line number."""
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    marks: set[str] = set()
    try:
        for cells in reader:
            if not any(map(str.strip, cells)) or _is_comment(cells, width):
                continue
            if reader.line_num == 1 and all(_UNIT_CELL.fullmatch(cell.strip()) for cell in cells):
                continue
            if len(cells) < width or any(map(str.strip, cells[width:])):
                raise ValueError(f"{len(cells)} cells under a header of {width}; is the file cut short or edited?")
            for name, choices in words.items():
                cells[places[name]] = str(_word(cells[places[name]], name, choices))
            wanted = [cells[place] for place in places.values()]
            text = "".join(wanted)
            marks.update(mark for mark in ".," if mark in text)
            if len(marks) > 1:
                raise ValueError("numbers use both '.' and ','; save with one decimal mark and no thousands separator")
            numbers = [
                np.nan if name in optional and not cell else _number(cell, name)
                for cell, name in zip(wanted, places, strict=True)
            ]
            yield [*numbers, header_line + reader.line_num]
    except (ValueError, csv.Error) as error:
        raise UserError(f"{path}, line {header_line + reader.line_num}: {error}") from None


def _is_comment(cells: list[str], width: int) -> bool:
    """A full row that starts with the like of #N/A or #REF! is data gone wrong, and no comment."""
    return cells[0].startswith(("#", "```")) and not (len(cells) >= width and _SPREADSHEET_ERROR.fullmatch(cells[0]))


def _word(cell: str, column: str, choices: Sequence[str]) -> int:
    if (word := cell.strip().lower()) not in choices:
        raise ValueError(f"{column} is {cell!r:.40}; it must be {', '.join(choices[:-1])} or {choices[-1]}")
    return choices.index(word)


def _number(cell: str, column: str) -> float:
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        value = np.nan
    if value - value != 0:
        raise ValueError(f"{column} is {cell!r:.40}, which is not a finite number")
    return value
