"""Which column plays which role.

The first rule that the kinds of the columns fit decides: one reading is taken, and several are a
question. If no rule fits, the user is asked among all the readings that are possible.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice, permutations, product

from ..common.errors import InputError, quote
from . import totals
from .column import Column
from .errors import AmbiguousError, Choice, listing
from .kinds import kinds_of, outcomes
from .plan import GRIDS, LAYOUTS, Plan
from .vocabulary import PERCENT, RATES, REWARDS, arm_rank, says

_Reading = dict[str, str]  # the name of the column in each role, and the layout
_MOST_TRIED = 40
# The kinds of column that can play each role, and the kinds whose presence leaves a doubt.
_RULES = [
    ({"reward": "reward", "trials": "frequency"}, ""),
    ({"successes": "successes", "trials": "trials"}, "answer"),
    ({"successes": "successes", "trials": "total"}, "answer"),
    ({"successes": "answer successes", "trials": "shown"}, ""),
    ({"successes": "answer successes", "failures": "failures"}, "count"),
    ({"reward": "gaussian"}, ""),
    ({"reward": "rate"}, "answer reward count unknown"),
    ({"reward": "reward"}, "answer rate successes failures trials count unknown"),
]
_LOG = ({"reward": "answer reward rate successes failures trials"}, "count unknown")


def recognise(plan: Plan) -> None:
    """Complete the plan with a layout and its roles."""
    if plan.layout not in GRIDS:
        _choose(plan)
    used = [*plan.roles.values(), *(c.name for c in totals.lines(plan) if plan.layout in GRIDS)]
    others = [column for column in plan.sheet.columns if column.name not in used]
    if "arm" not in plan.roles and plan.layout not in GRIDS:
        _check_rows_are_arms(plan, others)
    if others:
        plan.note(f"Not used: {listing(c.name for c in others)}.", warn=False)


def _check_rows_are_arms(plan: Plan, others: list[Column]) -> None:
    """With no column of arms each row is one, unless it could be a day or a part of one arm."""
    choices = [Choice(f"Arms in {quote(column.name)}", {"arm": column.name}) for column in others]
    if plan.layout in ("rates", "counts"):
        hints = [c for c in others if c.meaning == "time" or arm_rank(c.name) > 0]
        if plan.options.layout or not hints:
            return
        choices.append(Choice("Each row is an arm", {"layout": plan.layout}))
    raise AmbiguousError("No column names the arms: add one, or choose it.", "arm", choices)


def _choose(plan: Plan) -> None:
    is_led, kinds = bool(plan.roles.keys() - {"arm", "trials"}), kinds_of(plan)
    for roles, doubts in [*_RULES, _LOG] if plan.arms_repeat else _RULES:
        slots = [[n for n in kinds if kinds[n] in wanted.split()] for wanted in roles.values()]
        readings = _fitting(plan, (dict(zip(roles, n, strict=True)) for n in product(*slots)))
        if readings and (is_led or set(doubts.split()).isdisjoint(kinds.values())):
            break
    else:
        if not (readings := _fitting(plan, _possible(plan))):
            cause = "these choices of columns" if is_led else "this table's ids, dates and text"
            raise InputError(f"No rewards, counts or rates can be read from {cause}.", "reward")
        if len(readings) > 1 or not (is_led or plan.layout):
            raise _question(readings, {})
    agreed = {k: x for k, x in readings[0].items() if all(r.get(k) == x for r in readings)}
    plan.layout = agreed.get("layout")
    plan.roles |= {role: name for role, name in agreed.items() if role != "layout"}
    if len(readings) > 1:
        raise _question(readings, agreed)


def _fitting(plan: Plan, candidates: Iterable[_Reading]) -> list[_Reading]:
    """With their layouts, those that have what the user chose and no column twice."""
    chosen = {k: x for k, x in [*plan.roles.items(), ("layout", plan.layout)] if x and k != "arm"}
    readings = (_with_layout(plan, r) for r in candidates if len({*r.values()}) == len(r))
    return list(islice((r for r in readings if chosen.items() <= r.items()), _MOST_TRIED))


def _with_layout(plan: Plan, roles: _Reading) -> _Reading:
    """One column holds either means, which may have sample sizes, or single rewards."""
    if roles.keys() != {"reward"}:
        return {"layout": "counts" if "successes" in roles else "frequencies"} | roles
    reward = plan.sheet[roles["reward"]]
    most = 100 if says(reward.name, PERCENT) else 1
    are_rates = not reward.is_binary and all(0 <= number <= most for number in reward.numbers)
    is_log = plan.arms_repeat and not (are_rates and reward.meaning in RATES)
    if "arm" not in plan.roles:  # single rewards, whose column of arms is yet to be found
        is_log = reward.meaning in REWARDS and not are_rates and not plan.spread_of(reward)
    if plan.layout == "log" or (is_log and plan.layout != "rates"):
        return roles | {"layout": "log"}
    sizes = [c.name for c in plan.amounts if c.meaning == "trials" and c is not reward]
    sizes = [plan.roles["trials"]] if "trials" in plan.roles else sizes
    return roles | {"layout": "rates"} | ({"trials": sizes[0]} if len(sizes) == 1 else {})


def _possible(plan: Plan) -> Iterator[_Reading]:
    """Every reading, likely ones first. Those that fail when they are tried are not offered."""
    names, words = [c.name for c in plan.amounts], [c.name for c in outcomes(plan)]
    grids = [{"layout": layout} for layout in _grids(plan) if not plan.sideways]
    yield from grids if len(names) > 2 else ()
    if len(names) <= 2:
        yield from ({"reward": word, "trials": name} for word, name in product(words, names))
    yield from ({"reward": name} for name in [*words[:4], *names[:12]])
    if plan.layout or (plan.arms_repeat and len(names) == 2):
        yield from ({"reward": name, "trials": often} for name, often in permutations(names, 2))
    for arm, name in combinations(names[:4], 2):
        if "arm" not in plan.roles and plan.sheet[arm].is_whole and plan.sheet[arm].repeats:
            yield {"arm": arm, "reward": name, "layout": "log"}
    if "arm" in plan.roles or len(plan.sheet.rows) <= totals.SHORT:
        for role in ("trials", "failures"):
            pairs = product(_counts(plan, "successes"), _counts(plan, role))
            yield from ({"successes": won, role: other} for won, other in pairs)
    yield from grids if len(names) <= 2 else ()


def _counts(plan: Plan, role: str) -> list[str]:
    """The column that was chosen for this role, or the counts whose names allow it."""
    meanings = (None, role, *(("successes", "total") if role == "trials" else ("reward",)))
    allowed = [c.name for c in plan.amounts if c.is_whole and c.meaning in meanings]
    return [plan.roles[role]] if role in plan.roles else allowed


def _grids(plan: Plan) -> Iterator[str]:
    """The layouts that could read all the columns of numbers alike."""
    sheet, grid = plan.sheet, totals.lines(plan)
    is_table = len(grid) > 1 and len(sheet.rows) <= totals.SHORT
    if "arm" not in plan.roles or (is_table and not any(column.meaning for column in grid)):
        yield "columns"
        yield from ["rows"] if is_table else []
        yield from ["transposed"] if is_table and sheet.worded else []
    if is_table and (sheet.header or not all(column.is_whole for column in grid)):
        yield "support"


def _question(readings: list[_Reading], agreed: _Reading) -> AmbiguousError:
    """Each choice holds only what sets it apart from the others."""
    choices = []
    for reading in readings:
        roles = [f"{k.title()} in {quote(x)}" for k, x in reading.items() if k != "layout"]
        options = dict(item for item in reading.items() if item not in agreed.items())
        choices.append(Choice(", ".join(roles) or LAYOUTS[reading["layout"]], options))
    for role in ("reward", "successes", "trials", "failures"):
        if None not in (names := dict.fromkeys(choice.options.get(role) for choice in choices)):
            text = f"The {role} could be {listing(names, 'or')}: choose the {role} column."
            return AmbiguousError(text, role, choices)
    text = "The names do not tell which column is the reward: choose a reading."
    return AmbiguousError(text, "layout", choices)
