"""Which column names the arms, and which arm each row belongs to."""

from dataclasses import replace

import numpy as np

from . import cells, vocabulary
from .column import SAMPLE, Column, Labels
from .errors import ask, listing
from .plan import Plan
from .sheet import Sheet
from .vocabulary import REWARDS, says_only

# Among the ranks that `vocabulary.arm_rank` gives to names. Those below LIKELY are a last resort.
LIKELY, _LAST, _NEVER = -0.4, -0.5, -2


def rank(sheet: Sheet, column: Column) -> float:
    """How likely it is that this column names the arms."""
    if column.name == sheet.arm:
        return 3
    named, distinct = vocabulary.arm_rank(column.name), len(set(column.sample))
    is_outcome = column.answers or (column.meaning in REWARDS and distinct < len(column.sample))
    is_serial = distinct > 0.98 * SAMPLE and len(sheet.rows) > 25 * SAMPLE and not column.is_numeric
    if not distinct or (named < 1 and (is_outcome or is_serial or column.meaning == "time")):
        return _NEVER
    if distinct == 1 < len(sheet.rows) and len({*column.labels.texts, ""}) < 3:
        return _LAST if named + sheet.has_binary > 1 else _NEVER  # an account is no arm
    if not column.is_numeric:
        # A player or an email may be what is tried, unless each gives one answer.
        is_person = named == _NEVER and sheet.has_binary and not column.repeats
        if is_person or lists_measures(sheet, column):
            return _NEVER
        is_lettered = named > _NEVER and vocabulary.is_series(sorted(set(column.sample)))
        return max(named, 1 if is_lettered and column.repeats else -1)
    # "Control" and "Treatment" are two arms, and a lone column of numbers is their means.
    is_deed = column.answers and says_only(column.name, "action")  # "Bought" or "Did not buy"
    is_apart = len(sheet.numeric) > 1 and not is_deed
    if vocabulary.numbers_arms(column.name) and is_apart and not sheet.find("control"):
        return named if named == 2 or column.meaning == "id" else -0.2  # such as a price
    return _LAST if (column.meaning, named) == ("id", -1) and column.repeats else _NEVER


def lists_measures(sheet: Sheet, column: Column) -> bool:
    """Whether its cells name measures, such as "Visitors" and "Orders", and the header does not."""
    down = {vocabulary.meaning(word) for word in column.sample} - {None, "id", "time", "trait"}
    names = [other.name for other in sheet.numeric if other is not column]
    names = [name for name in names if not says_only(name, "value count n")]  # as in a long table
    across = [name for name in names if vocabulary.meaning(name) in vocabulary.MEASURES]
    is_plain = not across or 2 * len(across) < len(names)
    has_base = not down.isdisjoint(["trials", "total", "failures", *vocabulary.RATES])
    is_named = has_base and len(down) >= min(2, len(sheet.rows))
    return (is_plain and is_named) or column.name.lower() == "metric"


def find_arm(plan: Plan) -> None:
    """Take the likeliest free column, and ask if another is as likely and differs from it."""
    free = [column for column in plan.sheet.columns if column.name not in plan.roles.values()]
    ranks = {column: rank(plan.sheet, column) for column in free}
    if (best := max(ranks.values(), default=_NEVER)) > _NEVER:
        found = [column for column in ranks if ranks[column] == best]
        is_summary = any(c.meaning in ("trials", *vocabulary.RATES) for c in plan.sheet.numeric)
        if best == 1 and (found[0].repeats or not is_summary):  # it may not be the only factor
            found += [c for c in ranks if ranks[c] == 0 and c.repeats and c.meaning is None]
        if any(not np.array_equal(c.labels.codes, found[0].labels.codes) for c in found):
            text = f"The arms could be named by {listing((c.name for c in found), 'or')}"
            ask(f"{text}: choose the arm column.", "arm", {repr(c.name): c.name for c in found})
        plan.roles["arm"] = found[0].name
        if best == -1 and not found[0].is_index:
            plan.note(f"Took {found[0].name!r} as the arms.", warn=found[0].repeats)


def arms_of_rows(plan: Plan) -> Labels:
    """Each row's arm, with "" for none. Without a column of arms, each row is a nameless arm."""
    if "arm" not in plan.roles:
        return Labels(np.arange(len(plan.sheet.rows)), [""] * len(plan.sheet.rows))
    labels = plan["arm"].labels
    if (~plan["arm"].blanks).sum() == len(set(labels.texts) - {""}):
        return labels  # in a list, NA may be a name, and a is not A
    texts = ["" if cells.is_gap(t) and plan.options.missing != [] else t for t in labels.texts]
    spellings = {cells.fold(text): text for text in reversed(texts)}
    if others := sorted(set(texts) - set(spellings.values())):
        plan.note(f"Names that differ only by capitals are one arm: {listing(others)}.")
    return labels.renamed([spellings[cells.fold(text)] for text in texts])


def fill_down(plan: Plan) -> None:
    """Merged cells and pivot tables name an arm once, in the first of its rows."""
    arm, named = plan["arm"], np.flatnonzero(~plan["arm"].blanks)
    if 1 < len(named) == len(arm.words) < len(arm.raw) and not named[0]:
        names, spans = arm.texts(named), np.diff(named, append=len(arm.raw))
        if all(span > 1 or vocabulary.says_sum(x) for x, span in zip(names, spans, strict=True)):
            filled = Column(arm.name, np.array(names, object).repeat(spans))
            columns = [filled if column is arm else column for column in plan.sheet.columns]
            plan.sheet = replace(plan.sheet, columns=columns)
            plan.note("Rows with no arm were counted with the arm named above them.")
