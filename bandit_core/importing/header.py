"""Where a table starts: below its title and notes, with or without a header."""

import re
from collections import Counter

from ..common.errors import InputError
from . import cells, vocabulary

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
        if max(filled, default=0) < 2 or sum(map(bool, filled)) < 3 or is_spaced:
            raise InputError("This file has no numbers: it needs rewards, counts or rates.")
        top = filled.index(max(filled))
        is_new = [row[-1:] for row in rows].count(rows[top][-1:]) == 1
        return top, is_new or any(map(vocabulary.arm_rank, rows[top]))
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
        size, known = filled[n] + (row[:1] == [""]), sum(map(vocabulary.is_known, row))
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
    """Whether a row of numbers is the header 0, 1, 2 that pandas gives to nameless columns."""
    if not first[0] or (len(first) > 2 and vocabulary.numbers_arms(first[0])):
        return cells.counts_up([*filter(None, first[1:])]) and {bool(r[0]) for r in below} == {True}
    return len(first) > 2 and cells.counts_up(first) and set().union(*below) == {"0", "1"}


def lacks_corner(rows: list[list[str]], separator: str, is_quoted: bool) -> bool:
    """Whether the header has no cell above the names of the rows, as R and pandas print it."""
    is_short = {len(row) for row in rows[1:] if row and row[-1]} == {len(rows[0]) + 1}
    signs = is_quoted + cells.counts_up([row[0] for row in rows[1:] if row])
    return is_short and signs > (separator == ",")  # one cell too many may be a decimal comma
