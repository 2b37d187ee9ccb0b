"""Where a table starts: below its title and notes, with or without a header."""

import re
from collections import Counter

from ..common.errors import InputError
from . import cells
from .vocabulary import answers, arm_rank, meaning, numbers_arms

_NOTES_WITH_NUMBERS = 4  # such as "Exported, 2025" above the header
# A mistyped number, which does not make its row a header.
_SLIP = re.compile(r"(?i)[-+]?inf(inity)?|(about |ca\.? ?|[<>~≈] ?)[\d.,]+|\d+[.,]\d+\S*")


def find_start(rows: list[list[str]], is_spaced: bool) -> tuple[int, bool]:
    """The index of the table's top row, and whether that row is a header."""
    texts = {cell for row in rows for cell in row if not cells.is_missing(cell)}
    figures = {text for text in texts if cells.to_number(text) is not None or _SLIP.fullmatch(text)}
    numbers, words = (_places(rows, kind) for kind in (figures, texts - figures))
    filled, body = [sum(map(bool, row)) for row in rows], [n for n, x in enumerate(numbers) if x]
    if not body:  # the outcomes may be words, which come back, unlike the names in a header
        if sum(map(bool, filled)) < 3 or is_spaced:
            raise InputError("This file has no numbers: it needs rewards, counts or rates.")
        top = filled.index(max(filled))
        last = rows[top][-1:]
        is_new = [row[-1:] for row in rows].count(last) == 1 and not answers("", last)
        return top, is_new or any(map(arm_rank, rows[top]))
    widths = Counter(filled[n] for n in body)
    width = max(widths, key=lambda size: (size * widths[size], size))
    full = [n for n in body if filled[n] == width]
    if is_spaced and all(len(words[n]) > 2 for n in full):
        raise InputError("This file is not a table: its rows read as sentences.")
    votes = Counter(place for n in full for place in numbers[n])
    votes.subtract(place for n in full for place in words[n])
    numeric = {place for place, vote in votes.items() if vote >= min(0, max(votes.values()))}
    data = [n for n in body if not words[n] & numeric] or full
    merits = {}  # a header is about as wide as the data, and has words where they have numbers
    for n, row in enumerate(rows[: data[: _NOTES_WITH_NUMBERS + 1][-1]]):
        size = filled[n] + (row[:1] == [""])
        known = sum(bool(meaning(cell) or arm_rank(cell)) for cell in row)
        is_wide = width - 1 <= size <= width if is_spaced else 2 * size > width
        # Below data, a row of words is a slip in the data unless something sets it apart.
        is_apart = n < data[0] or not (numbers[n] or (known < 2 and filled[n - 1]))
        if is_wide and is_apart and words[n] & numeric:
            merits[n] = (not numbers[n], min(size, width), known, n < data[0], n)
    top = max(merits, key=merits.__getitem__, default=min(data[0], full[0]))
    return top, bool(merits) or _is_numbered(rows[top], [rows[n] for n in full if n > top])


def _places(rows: list[list[str]], texts: set[str]) -> list[set[int]]:
    return [{place for place, cell in enumerate(row) if cell in texts} for row in rows]


def _is_numbered(first: list[str], below: list[list[str]]) -> bool:
    """Whether a row of numbers is a header: 0, 1, 2 from pandas, or the stars of a rating."""
    if cells.to_number(first[0]) is not None:
        return len(first) > 2 and cells.counts_up(first) and set().union(*below) == {"0", "1"}
    has_corner = not first[0] or len(first) > 3 - numbers_arms(first[0])
    values = [cells.split_unit(cell)[0] for cell in first[1:] if cell]
    return has_corner and cells.counts_up(values) and {bool(row[0]) for row in below} == {True}


def lacks_corner(rows: list[list[str]], separator: str, is_quoted: bool) -> bool:
    """Whether the header has no cell above the names of the rows, as R and pandas print it."""
    is_short = {len(row) for row in rows[1:] if row and row[-1]} == {len(rows[0]) + 1}
    signs = is_quoted + cells.counts_up([row[0] for row in rows[1:] if row])
    return is_short and signs > (separator == ",")  # one cell too many may be a decimal comma
