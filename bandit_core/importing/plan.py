"""What the user asked for, and what has been settled about a sheet."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, BeforeValidator, PositiveInt

from .column import Column
from .errors import Remarks
from .sheet import Sheet
from .vocabulary import VARIANCE, is_series, is_spread_of, says

LAYOUTS = {
    "rates": "A mean or a rate for each arm",
    "counts": "Trials and successes",
    "log": "A log: an arm and a reward in each row",
    "frequencies": "An arm, a reward and how often it came",
    "columns": "A column of rewards for each arm",
    "rows": "A row of rewards for each arm",
    "support": "A line of outcomes, then probabilities or counts for each arm",
    "transposed": "Sideways: a column of counts or a rate for each arm",
}
# The columns that each layout reads. In "frequencies", trials says how often.
ROLES = {
    "rates": ("arm", "reward", "trials"),
    "counts": ("arm", "trials", "successes", "failures"),
    "log": ("arm", "reward"),
    "frequencies": ("arm", "reward", "trials"),
    "columns": (),
    "rows": ("arm",),
    "support": ("arm",),
    "transposed": ("arm", "reward", "trials", "successes", "failures"),
}
GRIDS = ("columns", "rows", "support")  # the layouts that read every column of numbers
_Texts = Annotated[list[str], BeforeValidator(lambda x: [x] if np.isscalar(x) else x)]


class Options(BaseModel, extra="forbid", coerce_numbers_to_str=True):
    """The options of `read_arms`, but for the roles."""

    layout: Literal[*LAYOUTS] | None = None  # type: ignore[valid-type]
    missing: _Texts | None = None
    top: PositiveInt | None = None
    totals: _Texts | None = None
    rewarded: str | None = None
    per: str | None = None
    blanks: Literal["zero", "skip"] | None = None
    decimal: Literal[".", ","] | None = None


@dataclass
class Plan(Remarks):
    """Filled in step by step, so that an error can say how far the reading got."""

    sheet: Sheet
    options: Options
    roles: dict[str, str]  # from a role to the name of its column
    layout: str | None
    sideways: bool = False  # whether the sheet was turned, so that its rows have the roles

    def __getitem__(self, role: str) -> Column:
        return self.sheet[self.roles[role]]

    @property
    def arms_repeat(self) -> bool:
        return "arm" in self.roles and self["arm"].repeats

    @property
    def amounts(self) -> list[Column]:
        """The columns of numbers, but for those that only name, number or date the rows."""
        numeric = [c for c in self.sheet.numeric if c.name != self.roles.get("arm")]
        if self.sheet.header and is_series(self.sheet.names):  # the rewards of A may be 1, 2, 3
            return numeric
        if self.sheet.header and "Column 2" not in self.sheet.names:  # as pandas and R number rows
            numeric = [c for c in numeric if c.name != "Column 1" or c.repeats or not c.is_whole]
        return [c for c in numeric if not c.is_index or c.name in self.roles.values()]

    def spread_of(self, means: Column) -> Column | None:
        """The column that is named as the spread of these means: a deviation before a variance."""
        found = [column for column in self.sheet.numeric if is_spread_of(column.name, means.name)]
        return min(found, key=lambda column: says(column.name, VARIANCE), default=None)

    def drop(self, rows: Any, reason: str, warn: bool = True) -> None:
        """Report these rows, and take them out of the sheet."""
        self.skip(self.sheet.rows[rows], reason, self.sheet.noun, warn)
        self.sheet = self.sheet.without(rows) if len(rows) else self.sheet
