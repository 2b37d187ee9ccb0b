"""A sheet from text with separators. Python reads the first rows, and pandas all of them."""

import csv
import io
import re
from typing import Any

import numpy as np

from ..common import limits
from ..common.errors import InputError
from . import cells, vocabulary
from .column import SAMPLE, Column
from .errors import Remarks
from .header import find_start, lacks_corner
from .sheet import MAX_COLUMNS, Sheet, distinct

MAX_CELLS = limits.FILE_BYTES  # a full table has a byte or more for each; a ragged one may not
_HEAD_CHARACTERS = 100_000
_GAPS = ["", "NA", "NaN", "nan", "null"]
_FEW = 40  # distinct cells in the head of a column
_OVERFLOW = "Row {} has more cells than the table has columns. Put quotes around one such as 4,000."


def read_sheet(text: str, separator: str) -> Sheet:
    if "#" in text or "`" in text:  # a comment is emptied, so that rows keep their numbers
        rest = "(?: .*)?" if separator == " " else f'[^\n{re.escape(separator)}"]*'
        text = re.sub(rf"(?m)^(#(?![A-Z/0]+[!?A]$){rest}|```\w*)$", "", text)
    head, starts = _head(text, separator)
    top, has_header = find_start(head, is_spaced=separator == " ")
    corner = [""] * lacks_corner(head[top:], separator, is_quoted=text.startswith('"'))
    header = corner + head[top] if has_header else []
    first, remarks = top + bool(header), Remarks()
    has_data = any(cells.to_number(c) is not None or c == "NA" for row in head[:top] for c in row)
    remarks.skip([n + 1 for n in range(top) if any(head[n])], "above the table", warn=has_data)
    names = header + [""] * (max(map(len, head[top:])) - len(header))
    arrays = _read_body(text[starts[first] :], separator, head[first:], names, first)
    columns = [Column(*pair) for pair in zip(distinct(names), arrays, strict=True)]
    rows = np.arange(len(arrays[0])) + first + 1
    for extra in columns[len(header) :] if header else []:  # an unquoted 4,000 shifts its row
        for index in np.flatnonzero(~extra.blanks)[:SAMPLE]:
            row = [column.texts([index])[0] for column in columns]
            if any(map(cells.to_number, row)) and not vocabulary.SUMMARY.fullmatch(row[-1]):
                raise InputError(_OVERFLOW.format(rows[index]))
    used = [c for c, name in zip(columns, names, strict=True) if name or not c.blanks.all()]
    sheet = Sheet(used, rows, first if header else 0, separator, remarks)
    if (is_empty := np.all([column.blanks for column in used], axis=0)).all():
        raise InputError("This table has a header, but no rows of data below it.")
    # Among nothing but 1s and blanks, an empty row is a row of 0s.
    is_ticks = header and {text for column in used for text in column.sample} == {"1"}
    return sheet.without(is_empty) if is_empty.any() and not is_ticks else sheet


def _head(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and where in the text each of them starts."""
    source, rows, starts = io.StringIO(text[: 2 * _HEAD_CHARACTERS]), [], [0]
    try:
        for row in csv.reader(source, delimiter=separator, skipinitialspace=True):
            if len(row) > MAX_COLUMNS:
                raise InputError(f"Row {len(starts)} has more than {MAX_COLUMNS:,} cells.")
            rows.append([cells.clean(cell) for cell in row])
            starts.append(source.tell())
            if len(rows) == SAMPLE or (len(rows) > 10 and starts[-1] > _HEAD_CHARACTERS):
                break
    except csv.Error:
        raise InputError(f"Row {len(starts)} has a huge cell, or an unclosed quote.") from None
    return rows, starts


def _read_body(text: str, sep: str, head: list[list[str]], names: list[str], above: int) -> Any:
    import pandas as pd

    samples = [{row[n] for row in head if n < len(row)} - {""} for n in range(len(names))]
    proved = "." if sep == "," else cells.decimal_mark(set().union(*samples))
    types = {}  # pandas parses the other columns as numbers
    for n, sample in enumerate(samples):
        has_fractions = len(head) > SAMPLE / 2 and str(proved) in "".join(sample)
        if not ((len(sample) > _FEW or has_fractions) and _is_plain(names[n], sample, proved)):
            types[n] = "category" if len(sample) <= _FEW else "object"
    most_rows = min(limits.FILE_ROWS, MAX_CELLS // len(names))
    # pandas turns categories that all look like numbers into numbers, and 1.10 into 1.1.
    # One word in each, in an extra first row, keeps them as they were typed.
    extra_row = sep.join("x" if n in types else "0" for n in range(len(names))) + "\n"
    try:
        frame = pd.read_csv(
            io.BytesIO((extra_row + text).encode(errors="replace")),
            sep=r"\s+" if sep == " " else sep,
            names=range(len(names)),
            dtype=types,
            decimal=proved or "\x01",  # an unproved mark leaves its column as text
            na_values={n: _GAPS for n in range(len(names)) if n not in types},
            keep_default_na=False,
            skipinitialspace=True,
            skip_blank_lines=False,  # so that rows keep their numbers
            low_memory=False,  # so that a column has one type
            nrows=most_rows + 2,
        ).iloc[1:]
    except pd.errors.ParserError as error:
        if found := re.search(r"in line (\d+), saw", str(error)):
            raise InputError(_OVERFLOW.format(above + int(found[1]) - 1)) from None
        row = above + int([0, *re.findall(r"at row (\d+)", str(error))][-1])
        raise InputError(f"Row {row} opens a quote that is never closed.") from None
    if len(frame) > most_rows:
        raise InputError(f"This table has more than {most_rows:,} rows, the limit at its width.")
    return [frame[n].array if types.get(n) == "category" else frame[n].to_numpy() for n in frame]


def _is_plain(name: str, sample: set[str], decimal: str | None) -> bool:
    """Whether pandas can parse a column without spoiling names such as 007 or 1.10."""
    fraction = "" if vocabulary.numbers_arms(name) or not decimal else rf"([{decimal}]\d+)?"
    number = rf"-?(0|[1-9]\d{{0,14}}){fraction}([eE][-+]?\d+)?"
    return all(map(re.compile("|".join([number, *_GAPS])).fullmatch, sample))
