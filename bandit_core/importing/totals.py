"""Rows and columns that are no arms, by their own label or by their numbers."""

import numpy as np

from ..common.arrays import Bools, Floats
from .column import SAMPLE, Column
from .errors import ask, listing
from .plan import Plan
from .vocabulary import SUMMARY, SUMS, is_series, is_statistic, says, says_sum

TOTALS = "a total or a comparison, and no arm"
SHORT = 5000  # rows: a longer table is a log, in which only a label sets a row apart


def drop_totals(plan: Plan) -> None:
    sheet, given, has_arm = plan.sheet, plan.options.totals, "arm" in plan.roles
    column, totals = plan["arm"] if has_arm else sheet.columns[0], np.zeros(len(sheet.rows), bool)
    if has_arm or len(totals) <= SHORT:
        totals = column.labels.where(SUMMARY.fullmatch if given is None else given.count)
    # At the foot of a report, the first column labels a row that has no arm, or "Total: Search".
    for row in range(len(totals))[:-SAMPLE:-1]:
        label, colon, _ = sheet.columns[0].texts([row])[0].partition(":")
        totals[row] |= is_statistic(label) and bool(colon or not has_arm or column.blanks[row])
        if not totals[row]:
            break
    if len(totals) <= SHORT and given is None:
        _check_numbers(plan, column, totals)
    plan.drop(np.flatnonzero(totals & ~totals.all()), TOTALS)


def _check_numbers(plan: Plan, column: Column, totals: Bools) -> None:
    """Mark the rows that both a word and their numbers show to be sums. If one does, ask."""
    labels, grid, doubts = column.texts(), plan.sheet.rough(plan.amounts), []
    hints = np.any([c.labels.where(says_sum) for c in (column, *plan.sheet.worded)], axis=0)
    plain = list(np.flatnonzero(~totals & ~hints))
    for row in np.flatnonzero(hints | totals)[:SAMPLE]:
        own = [n for n in plain if f" {labels[n]} " in f" {labels[row]} "]  # as for "Spring total"
        if any(_adds_up(grid[row], grid[rows]) for rows in (own, plain if plain[1:] else [])):
            totals[row] = True
        elif totals[row] and row < max(plain, default=0) and not column.repeats:
            doubts.append(labels[row])  # among the arms, "Total" may be a brand
    kept = [labels[row] for row in np.flatnonzero(~totals)]
    derived = _derived(kept, grid[~totals])
    doubts += derived if all(label and kept.count(label) == 1 for label in derived) else []
    _ask_about(doubts, sorted({*labels} - {*kept, *doubts}))


def _derived(labels: list[str], grid: Floats) -> list[str]:
    """The last rows, from one that looks worked out from those above. Or else a sum at the top."""
    end = len(labels)
    while end > 2 and is_statistic(labels[end - 1]):
        end -= 1
    is_pair = is_series(labels[:2]) or says(" ".join(labels[:1]), "control original old")
    if end == 3 and is_pair and not is_series(labels[:3]):  # is it their difference, or the lift?
        a, b, size = grid[0], grid[1], np.where(grid[2], abs(grid[2]), np.nan)
        end -= np.isclose([size, size * a], abs(b - a), rtol=0.02).any(0).sum() >= min(2, len(a))
    end = next((n for n in range(2, end)[-4:] if _adds_up(grid[n], grid[:n], 0.02)), end)
    return labels[end:] or labels[: end > 2 and _adds_up(grid[0], grid[1:])]


def _adds_up(row: Floats, others: Floats, slack: float = 1e-9) -> bool:
    return bool((np.isclose(row, others.sum(axis=0), rtol=slack) & (row > 1)).sum() > 1)


def lines(plan: Plan, may_ask: bool = False) -> list[Column]:
    """The columns that a grid reads: no totals, and no ages or costs beside clicks."""
    given = plan.options.totals
    sure = [c.name for c in plan.amounts if is_statistic(c.name, SUMS)] if given is None else given
    columns = [column for column in plan.amounts if column.name not in sure]
    if may_ask and given is None:  # "Delta" may be an arm, or the difference of two
        _ask_about([column.name for column in columns[2:] if is_statistic(column.name)], sure)
    rest = [column for column in columns if column.meaning != "detail" or column.is_binary]
    is_apart = all(c.is_binary for c in rest) or is_series([c.name for c in rest])
    return rest if rest and is_apart else columns  # otherwise "Budget" may be an arm


def _ask_about(doubts: list[str], sure: list[str]) -> None:
    if doubts:
        text = f"Is {listing(doubts, 'or')} an arm? It looks like a total or a comparison."
        ask(text, "totals", {"Leave it out": sure + doubts, "It is an arm": sure})
