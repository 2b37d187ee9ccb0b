"""Which way a sheet runs, and whether all its columns of numbers hold the same thing."""

import numpy as np

from ..common.errors import InputError, quote
from . import cells, naming, totals, vocabulary
from .column import SAMPLE, Column
from .errors import listing
from .laws import ROUNDING
from .plan import GRIDS, Plan
from .sheet import MAX_COLUMNS, Sheet
from .vocabulary import REWARDS, says


def arrange(plan: Plan) -> None:
    """Turn the sheet if need be, find its arms, and leave out the rows that are none."""
    _tidy(plan)
    if (measures := _measures(plan)) or plan.options.layout == "transposed":
        plan.sheet, plan.sideways = plan.sheet.turned(measures), True
    elif plan.roles.keys() <= {"arm"} and plan.layout in (None, "support"):
        _find_grid(plan)
    for role, name in plan.roles.items():
        if not (found := plan.sheet.find(name)):
            names = listing(plan.sheet.names, "or", most=30)
            raise InputError(f"The {role} column must be {names}, not {quote(name)}.", role)
        plan.roles[role] = found
    if "arm" not in plan.roles and plan.layout != "columns":
        naming.find_arm(plan)
    if "arm" in plan.roles:
        naming.fill_down(plan)
    totals.drop_totals(plan)


def _tidy(plan: Plan) -> None:
    """Leave out the sentences below a table, and put a bare list of means in one column."""
    sheet, end = plan.sheet, len(plan.sheet.rows)
    while end > max(1, len(sheet.rows) - SAMPLE) and _is_note(sheet, end - 1):
        end -= 1
    plan.drop(range(end, len(sheet.rows)), "a note with no numbers")
    if not (sheet.header or plan.sheet.worded) and plan.layout in (None, "rates"):
        top = [cell for column in sheet.columns if (cell := column.texts([0])[0])]
        height, width = end - 1, len(sheet.columns)
        if min(height, width) == 1 < height * width and top == [str(height * width)]:
            plan.drop([0], "the number of arms", warn=False)
        if len(plan.sheet.rows) == 1:
            plan.sheet, plan.layout = plan.sheet.turned(None), "rates"


def _is_note(sheet: Sheet, row: int) -> bool:
    """A lone word among numbers is no note, but a slip that must be reported."""
    figures = ((column, column.texts([row])[0]) for column in sheet.numeric)
    if any(text[:1].isdigit() or np.isfinite(c.rough([text])[0]) for c, text in figures):
        return False
    texts = {column: column.texts([row])[0] for column in sheet.columns}
    is_sentence = any(text.count(" ") > (not c.is_numeric) for c, text in texts.items())
    return is_sentence and not all(cells.is_missing(texts[column]) for column in sheet.numeric)


def _measures(plan: Plan) -> Column | None:
    """The column whose cells name the measures: those that the user chose, or usual ones."""
    sheet, is_forced = plan.sheet, plan.options.layout == "transposed"
    chosen = {name.casefold() for role, name in plan.roles.items() if role != "arm"}
    worded = [c for c in sheet.columns if c in sheet.worded or c.answers]
    for column in worded if len(sheet.rows) <= 60 and plan.layout not in GRIDS else ():
        is_asked = any(word.casefold() in chosen and not sheet.find(word) for word in column.words)
        is_usual = naming.lists_measures(sheet, column) and len(column.words) == len(column.sample)
        if is_forced or (is_asked if chosen else is_usual):
            return column
    return None


def _find_grid(plan: Plan) -> None:
    sheet, first, grid = plan.sheet, plan.sheet.columns[0], totals.lines(plan)
    views = [sheet.with_header()]  # the values of a support may also run down the first column
    is_values = first.meaning in REWARDS or says(first.name, "value values column")
    if is_values and not sheet.worded and len(sheet.columns) > 2 and len(sheet.rows) < SAMPLE:
        views.append(sheet.turned(first))
    support = next(filter(_is_support, views), None)
    if support or plan.layout:
        plan.sheet, plan.layout = support or views[0], "support"
    elif len(grid) > 1:
        has_arm = plan.roles or any(naming.rank(sheet, c) > naming.LIKELY for c in sheet.columns)
        are_clicks = not sheet.header and len(grid) > 2 and all(c.is_binary for c in grid)
        is_tall = are_clicks and len(sheet.rows) >= 5 * len(grid)  # so each arm has many pulls
        if not has_arm and (is_tall or (sheet.header and _are_alike(first, grid))):
            plan.layout = "columns"
        elif has_arm and are_clicks and not first.repeats:
            plan.layout = "rows"


def _are_alike(first: Column, grid: list[Column]) -> bool:
    """Whether they could all be rewards of one kind, rather than different measures."""
    if vocabulary.is_series([column.name for column in grid]):  # unless they head a crosstab
        return not all(c.name.isdigit() and c.is_whole and not c.is_binary for c in grid)
    if any(column.is_binary for column in grid):
        facts = [c for c in grid if says(c.name, "is has") or (c.meaning and c.name.isalpha())]
        return not facts and all(column.is_binary for column in grid)
    if any(vocabulary.meaning(c.name) or c.is_whole != grid[0].is_whole for c in grid):
        return False
    if not first.is_numeric and first.meaning != "time":
        return False  # it may name the arms
    low, *_, high = sorted(np.median(column.numbers) for column in grid)
    return bool(high - low <= min(np.ptp(c.numbers) for c in grid) or 0 <= high <= max(1, 3 * low))


def _is_support(sheet: Sheet) -> bool:
    """Whether a line of values heads rows of probabilities, or the counts of a 0/1 crosstab."""
    is_labelled = cells.to_number(sheet.names[0]) is None
    columns = [column for column in sheet.columns[is_labelled:] if column.meaning != "total"]
    values = sheet.columns[0].rough([column.name for column in columns])
    known = values[np.isfinite(values)]
    if len(set(known)) < max(2, len(values) - 1) or len(sheet.rows) > MAX_COLUMNS:
        return False  # one value may have a slip, which is reported later
    weights, has_fractions = sheet.rough(columns), (known % 1).any()
    if weights.max() > 1 and not (weights[weights < 1] % 1).any():
        return is_labelled and not sheet.columns[0].is_index and sorted(values) == [0, 1]
    # Clicks may happen to come one in a row, and the values may be one more row of probabilities.
    if abs(known.sum() - 1) <= ROUNDING if has_fractions else set(weights.flat) <= {0, 1}:
        return False
    return bool(np.mean(abs(weights.sum(axis=1) - 1) <= ROUNDING) >= 0.5)  # the rest are slips
