"""Rows and columns that are no arms, by their own label or by their numbers."""

import numpy as np

from ..common.arrays import Bools, Floats
from .column import SAMPLE, Column
from .errors import ask, listing
from .plan import Plan
from .vocabulary import AVERAGES, SUMMARY, SUMS, is_series, is_statistic, says, says_sum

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
    """Mark the rows that both a word and their numbers set apart. If only one does, ask."""
    labels, grid = column.texts(), plan.sheet.rough(plan.amounts)
    named, doubts = column.labels.where(is_statistic), set()
    hints = np.any([named, *(c.labels.where(says_sum) for c in plan.sheet.worded)], axis=0)
    plain: list[int] = np.flatnonzero(~totals & ~hints & grid.any(axis=1)).tolist()
    for row in np.flatnonzero(hints)[:SAMPLE]:
        own = [n for n in plain if f" {labels[n]} " in f" {labels[row]} "]  # as for "Spring total"
        others = grid[[n for n in plain if n < row] or plain]
        ways = [others.sum(axis=0) / (len(others) if says(labels[row], AVERAGES) and plain else 1)]
        ways += _gaps(others) if named[row] and row > 1 and len(others) > 1 else []
        is_near = min(others.shape) > 1 and _matches(grid[row], ways, 0.02)  # as users may overlap
        is_part = len(grid[row]) > 1 and _matches(grid[row], [grid[own].sum(axis=0)], 1e-9)
        if is_part or (is_near and (named[row] or _matches(grid[row], ways, 1e-9))):
            totals[row] = True
        elif is_near or (named[row] and not (totals[row] and row > max(plain, default=0))):
            doubts.add(row)  # among the arms, even "Total" may be a brand
    # With no word, the last rows may still come from those above, or the first from the rest.
    is_pair = is_series(labels[:2]) or says(labels[0], "control original old")
    for rows in (plain[-1:], plain[-2:], plain[:1]) if len(plain) > 2 else ():
        others = grid[[n for n in plain if n not in rows]]
        is_odd = not is_series(labels[: max(2, rows[0] + 1)])  # unlike the C after A and B
        is_sum = min(others.shape) > 1 and _matches(grid[rows[0]], [others.sum(axis=0)], 1e-9)
        is_gap = is_pair and is_odd and rows == [2] and _matches(grid[2], _gaps(others), 0.02)
        if is_sum and is_odd and len(others) > 2 and len(rows) == 1 and not column.repeats:
            totals[rows] = True  # chance makes no sum of so many
        elif is_sum or is_gap:
            doubts.update(rows)
            break
    names = [labels[row] for row in sorted(doubts) if labels.count(labels[row]) == 1]
    kept = {labels[row] for row in np.flatnonzero(~totals)}
    _ask_about([*filter(None, names)], sorted({*labels} - kept - {*names}))


def _gaps(pair: Floats) -> list[Floats]:
    """The difference of the first and the last row, and the lift."""
    return [gap := abs(pair[-1] - pair[0]), gap / np.where(pair[0], pair[0], np.inf)]


def _matches(row: Floats, ways: list[Floats], slack: float) -> bool:
    """Whether it is one of these. Rates and prices do not add up, so half its counts are enough."""
    is_telling = abs(row) > (len(row) > 1)
    equal = np.isclose(abs(row), ways, rtol=slack, atol=0) & is_telling
    return bool(equal.sum(axis=1).max() >= max(min(2, len(row)), is_telling.sum() / 2))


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
