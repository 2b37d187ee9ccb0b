"""The layouts, and the choice of one for a table."""

from dataclasses import dataclass, field

from .column import Column
from .remarks import Remarks
from .table import Table

LAYOUTS = {
    "rates": "A mean or a rate for each arm",
    "counts": "Trials and successes",
    "log": "A log: an arm and a reward in each row",
    "frequencies": "An arm, a reward and how often it came",
    "columns": "A column of rewards for each arm",
    "rows": "A row of rewards for each arm",
    "support": "A line of values, then probabilities for each arm",
    "transposed": "A column of counts or a rate for each arm",
}

# The columns that each layout reads. In "frequencies", trials says how often.
ROLES = {
    "rates": ("arm", "reward", "trials"),
    "counts": ("arm", "trials", "successes"),
    "log": ("arm", "reward"),
    "frequencies": ("arm", "reward", "trials"),
    "columns": (),
    "rows": ("arm",),
    "support": ("arm",),
    "transposed": ("arm", "reward", "trials", "successes"),
}


@dataclass
class Plan:
    """Filled in step by step, so that an error can say how far the reading got."""

    table: Table
    remarks: Remarks
    layout: str | None = None
    roles: dict[str, Column] = field(default_factory=dict)
    measures: list[Column] = field(default_factory=list)  # columns of numbers that could be data
    failures: Column | None = None  # stands in for trials
    spread: Column | None = None  # the standard deviations or variances of Gaussian arms
    columns: list[str] = field(default_factory=list)  # the names that the user can choose from
    sideways: bool = False  # whether those are names of rows

    @property
    def chosen(self) -> dict[str, str]:
        return {role: c.name for role, c in self.roles.items() if c.name in self.columns}

    def meaning(self, *meanings: str | None) -> list[Column]:
        """The measures with one of these meanings that have no role yet."""
        taken = self.roles.values()
        return [c for c in self.measures if c.meaning in meanings and c not in taken]
