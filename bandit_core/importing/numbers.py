"""The cells of a column as numbers, counts or rates, with errors that name the row."""

from typing import Any

import numpy as np

from ..common.arrays import Floats
from ..common.errors import InputError, quote
from ..common.limits import MAGNITUDE
from . import cells
from .column import SAMPLE, Column
from .errors import ask
from .plan import Plan
from .vocabulary import PERCENT, says

_XLS = "may be a fraction or a percentage, which xls does not tell: save it as xlsx"
_NO_RATE = (
    "is not a rate from 0 to 1. A percentage needs a %, a count needs a column of trials, and a "
    "mean above 1 needs a column of standard deviations named 'sd', or the single rewards"
)


def refuse(plan: Plan, column: Column, wrong: Any, cause: str) -> None:
    """Raise an error about the first of the `wrong` cells, if there is one."""
    if wrong.any():
        cell = column.texts([index := np.argmax(wrong)])[0]
        message = f"{plan.sheet.place(index)}: {quote(cell)} in {quote(column.name)} {cause}."
        codes = [*(plan.options.missing or []), cell]
        if cells.MISSING_CODE.fullmatch(cell) and cell not in ("9", "-1", *codes[:-1]):
            ask(f"{message} Does it mean missing?", "missing", {f"{cell} means missing": codes})
        raise InputError(message)


def read_numbers(plan: Plan, column: Column, counts: bool = False) -> Floats:
    """The column's numbers, with NaN for a missing one. Any other text is an error."""
    values = np.array(column.raw, float) if column.is_parsed else _parse(plan, column, counts)
    refuse(plan, column, abs(values) > MAGNITUDE, f"is past the limit of {MAGNITUDE:g}")
    if np.isnan(values).any() and plan.options.blanks != "skip":
        _fill_zeros(plan, column, values)
    values[np.isin(values, column.rough(plan.options.missing or []))] = np.nan
    return values


def read_counts(plan: Plan, role: str, whole: bool = True) -> Floats:
    """The counts of a role. Without such a column, each row counts once."""
    if role not in plan.roles:
        return np.ones(len(plan.sheet.rows))
    counts = read_numbers(plan, plan[role], counts=whole or plan[role].is_whole)
    whole &= not says(plan.roles[role], "conversions conv")  # platforms share one among several ads
    refuse(plan, plan[role], (counts < 0) | (whole & (counts % 1 > 0)), "is not a count")
    return counts


def read_rates(plan: Plan, column: Column) -> Floats:
    rates = read_numbers(plan, column)
    is_named, is_large = says(column.name, PERCENT), rates[rates > 0] > 1
    if "%" in "".join(column.sample):
        bare = column.labels.where(lambda text: "%" not in text) & (rates > 0)
        refuse(plan, column, bare & is_named, "has no % sign, unlike other cells there")
    elif is_large.size and (is_named or (column.meaning == "rate" and is_large.all())):
        is_sure = is_named and is_large.any()  # fractions under such a header are a common slip
        refuse(plan, column, (rates > 0) & plan.sheet.hides_percents & ~is_large.any(), _XLS)
        plan.note(f"{quote(column.name)} was read as percentages.", warn=not is_sure)
        rates = rates / 100
    refuse(plan, column, (rates < 0) | (rates > 1), _NO_RATE)
    return rates


def check_codes(plan: Plan, rewards: Floats) -> None:
    """Numbers such as 99 or -999 that lie apart from all the other rewards may be none."""
    ends = (f"{end:g}" for end in (rewards.min(initial=0), rewards.max(initial=0)))
    if plan.options.missing is None and any(map(cells.MISSING_CODE.fullmatch, ends)):
        values = np.unique(rewards)
        codes = {x for x in (*values[:3], *values[-3:]) if cells.MISSING_CODE.fullmatch(f"{x:g}")}
        others = [value for value in values if value not in codes] or [*values]
        low, high = others[0], others[-1]
        reach = max(2, high - low)
        if others not in ([0, 1], [1, 2, 3, 4, 5]):
            codes.discard(9)  # which is a code only beside a short scale
        # A lone negative number is a code, unless the rewards may be -1, 0 and 1.
        is_answer = "reward" in plan.roles and plan["reward"].meaning == "successes"
        floor = 0 if low >= 0 and (len(others) > 2 or is_answer) else low - reach
        far = sorted(float(x) if x % 1 else int(x) for x in codes if not floor < x < high + reach)
        if far:
            named = " or ".join(map(str, far))
            text = f"Does {named} mean missing? The others are from {low:g} to {high:g}."
            ask(text, "missing", {f"{named} means missing": far, f"{named} is a reward": []})


def _fill_zeros(plan: Plan, column: Column, values: Floats) -> None:
    """Ticks leave a blank for no, and some exports write nothing for 0."""
    filled, name = values[~np.isnan(values)], quote(column.name)
    empty = column.blanks if column.is_parsed else column.labels.where(cells.is_nothing)
    empty &= ~plan["trials"].blanks if "trials" in plan.roles else np.isnan(values)
    # Where each row is an arm, a column's blanks may only be the ends of shorter rows.
    peers = [peer.numbers for peer in plan.amounts] if plan.layout == "rows" else []
    are_ticks = filled.size > 0 and all((numbers == 1).all() for numbers in (filled, *peers))
    is_doubt = filled.all() and (plan.arms_repeat or plan.layout == "counts")  # no cell says 0
    if plan.options.blanks == "zero":
        values[empty] = 0
    elif are_ticks and column.blanks.any():
        values[column.blanks] = 0
        plan.note(f"{name} holds only 1s and blanks, so the blanks were read as 0.")
    elif is_doubt and empty.sum() >= (1 if are_ticks else max(2, filled.size)):
        text = f"{plan.sheet.place(empty.argmax())} has no number in {name}. Does that mean 0?"
        ask(text, "blanks", {"It means 0": "zero", "It is unknown": "skip"})


def _parse(plan: Plan, column: Column, counts: bool) -> Floats:
    labels, decimal = column.labels, plan.options.decimal or _decimal_mark(plan, column, counts)
    read = {text: cells.to_number(text, decimal) for text in column.words} | column.answers
    read |= dict.fromkeys(plan.options.missing or [], np.nan)
    refuse(plan, column, labels.where(lambda text: read.get(text, 0) is None), "is not a number")
    if unit := next(filter(None, (cells.split_unit(t)[1] for t in column.words[:SAMPLE])), None):
        others = labels.where(lambda text: cells.split_unit(text)[1] not in ("", unit))
        refuse(plan, column, others, f"is not in {unit}: use one unit")
    if rounded := next(filter(cells.ROUNDED.fullmatch, column.sample), None):
        plan.note(f"{quote(column.name)} holds rounded numbers, such as {rounded}.")
    return np.array([read.get(text) for text in labels.texts], float)[labels.codes]


def _decimal_mark(plan: Plan, column: Column, counts: bool) -> str:
    """Whether 1,234 is above or below 2: the column tells, or the table, or the separator."""
    separator, proved = plan.sheet.separator, cells.decimal_mark(column.sample)
    if proved or counts:
        return proved or ""
    if not (unclear := next(filter(cells.unclear_mark, column.words), None)):
        return "."
    mark, others = cells.unclear_mark(unclear), (t for c in plan.sheet.numeric for t in c.sample)
    plain = "." if (mark, separator) == (".", ",") else None  # as any program writes a CSV
    if proved := cells.decimal_mark(column.words) or plain or cells.decimal_mark(others):
        return proved
    values = {decimal: f"{cells.to_number(unclear, decimal):g}" for decimal in ",."}
    place, decimal = f"In {quote(column.name)}, {unclear}", "," if separator == ";" else "."
    if mark != decimal and separator != ",":
        text = f"{place} could be {' or '.join(values.values())}."
        ask(text, "decimal", {f"It is {value}": mark for mark, value in values.items()})
    plan.note(f"{place} was read as {values[decimal]}.")
    return decimal
