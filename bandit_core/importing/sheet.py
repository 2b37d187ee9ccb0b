"""Columns side by side, which remember where in the file each row stood."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..common import limits
from ..common.arrays import Floats, Ints
from ..common.errors import InputError, quote
from . import cells
from .column import Column
from .errors import Remarks
from .vocabulary import words

MAX_COLUMNS = 2 * limits.ARMS


@dataclass(eq=False)
class Sheet:
    """The decoded cells. One sheet can be interpreted any number of times."""

    columns: list[Column]
    rows: Ints  # each row's number in a spreadsheet
    header: int  # the number of the header's row, or 0 if there is none
    separator: str
    remarks: Remarks
    arm: str | None = None  # a column of arms that was made from the header or the sheets' names
    noun: str = "row"  # what the file calls one of `rows`: a column, once turned
    hides_percents: bool = False  # an xls workbook gives 3% as 0.03, with no sign of it

    def __post_init__(self) -> None:
        self.names = [column.name for column in self.columns]
        self.numeric = [column for column in self.columns if column.is_numeric]
        self.worded = [column for column in self.columns if column.sample and not column.is_numeric]
        self.has_binary = any(column.is_binary for column in self.numeric)

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.names.index(name if name in self.names else str(self.find(name)))]

    def find(self, name: str) -> str | None:
        """This name, or the only one that differs from it by capitals or punctuation."""
        exact = {cells.clean(name)} & {*self.names}
        alike = exact or {other for other in self.names if words(other) == words(name) != ()}
        return alike.pop() if len(alike) == 1 else None

    def place(self, index: Any) -> str:
        arm = f" ({quote(self[self.arm].raw[index])})" if self.arm else ""
        return f"{self.noun.title()} {self.rows[index]}{arm}"

    def rough(self, columns: list[Column]) -> Floats:
        """Numbers to recognise these columns by, with 0 for any other cell."""
        grid = [column.rough(column.labels.texts)[column.labels.codes] for column in columns]
        return np.nan_to_num(grid).reshape(-1, len(self.rows)).T

    def without(self, indices: Any) -> "Sheet":
        kept = np.delete(np.arange(len(self.rows)), indices)
        columns = [Column(column.name, column.raw[kept]) for column in self.columns]
        return replace(self, columns=columns, rows=self.rows[kept])

    def with_header(self) -> "Sheet":
        """With its first row as the header, if it has none."""
        if self.header or len(self.rows) < 2:
            return self
        names = distinct([column.texts([0])[0] for column in self.columns])
        columns = [Column(name, c.raw) for name, c in zip(names, self.columns, strict=True)]
        return replace(self, columns=columns, header=self.rows[0]).without([0])

    def turned(self, labels: Column | None) -> "Sheet":
        """The columns as rows. `labels` names the new columns, and the header names the arms."""
        places = [n for n, c in enumerate(self.columns) if c is not labels and c.numbers.size]
        if len(self.rows) > MAX_COLUMNS or not places:
            raise InputError("This table cannot be read sideways: choose another layout.", "layout")
        grid = np.array([[self.columns[n].name, *self.columns[n].texts()] for n in places], object)
        titles = labels.texts() if labels else [f"Row {row}" for row in self.rows]
        names = distinct([labels.name if labels else "Arm", *titles])
        columns = [Column(*pair) for pair in zip(names, grid.T, strict=True)][not self.header :]
        turned = replace(self, columns=columns, rows=np.add(places, 1), header=int(bool(labels)))
        return replace(turned, arm=names[0] if self.header else None, noun="column")


def distinct(names: list[str]) -> list[str]:
    """Names that can each be chosen: a second "Clicks" becomes "Clicks (2)"."""
    seen: Counter[str] = Counter()
    found = []
    for position, name in enumerate(names, 1):
        seen[name] += 1
        copy = f" ({seen[name]})" if seen[name] > 1 else ""
        found.append(name + copy if name else f"Column {position}")
    return found
