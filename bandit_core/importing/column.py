"""What a column holds. A sample tells its kind, and other work is done once a distinct cell."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats, Ints
from ..params.numerals import spell_number
from . import cells, vocabulary

SAMPLE = 200


class Labels(NamedTuple):
    """Row `i` holds `texts[codes[i]]`. The texts are in order of first appearance."""

    codes: Ints
    texts: list[str]

    def renamed(self, texts: list[str]) -> "Labels":
        """With each text replaced. Those that become equal become one."""
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        return Labels(np.array([places[text] for text in texts], int)[self.codes], list(places))

    def where(self, test: Any) -> Bools:
        """The rows whose text passes the test."""
        return np.array([bool(test(text)) for text in self.texts], bool)[self.codes]


class Column:
    def __init__(self, name: str, raw: Any) -> None:
        self.name, self.raw = name, raw  # a pandas Categorical, or an array of text or of numbers
        self.is_parsed = raw.dtype.kind in "iuf"
        # Logs are often sorted, so the sample comes from all over the column.
        rows = np.random.default_rng(0).choice(len(raw), min(len(raw), SAMPLE), replace=False)
        self.sample = [text for text in self.texts(rows) if not cells.is_missing(text)]
        self.sample = self.sample or self.words[:SAMPLE]
        is_few = len(set(self.sample)) <= 6 and not self.is_parsed
        self.answers = vocabulary.answers(name, self.words) if is_few else {}  # such as "No click"
        self.numbers = (numbers := self.rough(self.sample))[np.isfinite(numbers)]
        # It may be meant for numbers though a cell has a slip, or though none was filled in.
        is_meant = bool(self.sample) or vocabulary.meaning(name) == "successes"
        self.is_numeric = is_meant and 2 * len(self.numbers) >= len(self.sample)
        self.is_binary = self.is_numeric and set(self.numbers) in ({0}, {1}, {0, 1})
        self.is_whole = self.is_numeric and not (self.numbers % 1).any()
        self.meaning = self._meaning(vocabulary.meaning(name))
        self.is_index = self.meaning in ("id", "time")

    def _meaning(self, named: str | None) -> str | None:
        """What its name says, corrected by what its cells hold."""
        if 2 * sum(bool(cells.DATE.match(text)) for text in self.sample) > len(self.sample):
            return "time"
        is_score = self.is_binary or (not self.is_whole and 0 < max(self.numbers, default=0) < 1e8)
        if named == "time" and is_score:
            return None  # such as the rewards by "Day" beside those by "Night"
        is_unnamed = not named and not self.is_binary and not self.name[0].isdigit()
        if is_unnamed and len(self.raw) > 1 and cells.counts_up(self.texts(slice(SAMPLE))):
            return "id"
        if is_unnamed and self.is_whole and (self.numbers > 5e8).all():
            return "time"  # seconds since 1970
        if named == "successes" and any(cells.split_unit(text)[1] for text in set(self.sample)):
            return "reward"  # such as sales in dollars
        is_share = named in vocabulary.COUNTS and 0 < max(self.numbers, default=0) < 1
        is_share |= self.is_numeric and named != "probability" and "%" in "".join(self.sample)
        if is_share:
            # "Conversion" heads rates as often as counts, and "Traffic" a split of the visitors.
            return "detail" if named in ("detail", "trials") else "rate"
        return named

    def texts(self, rows: Any = slice(None)) -> list[str]:
        return [_text(cell) for cell in self.raw[rows].tolist()]

    def rough(self, texts: list[str]) -> Floats:
        """Numbers to recognise it by, with NaN for other cells. In a count 1.200 is not 1.2."""
        decimal = "" if vocabulary.meaning(self.name) in vocabulary.COUNTS else "."
        numbers = {text: cells.to_number(text, decimal) for text in set(texts)} | self.answers
        return np.array([numbers[text] for text in texts], float).clip(-1e100, 1e100)

    @cached_property
    def labels(self) -> Labels:
        import pandas as pd

        codes, distinct = pd.factorize(self.raw, use_na_sentinel=False)
        return Labels(codes, []).renamed([_text(cell) for cell in distinct.tolist()])

    @cached_property
    def words(self) -> list[str]:
        """Each distinct cell that holds something."""
        return [text for text in self.labels.texts if not cells.is_missing(text)]

    @property
    def blanks(self) -> Bools:
        if self.is_parsed or (self.raw.dtype == object and len(self.raw) > SAMPLE):
            return (self.raw != self.raw) | (self.raw == "")  # too many cells to clean each
        return self.labels.where(lambda text: not text)

    @property
    def repeats(self) -> bool:
        return len(self.labels.texts) < len(self.raw)


def _text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cells.clean(cell)
    return "" if math.isnan(cell) else spell_number(cell) if math.isfinite(cell) else str(cell)
