"""Which column plays which role.

Each column has a kind, from its name and its cells. The first rule that the kinds fit decides: one
reading is taken, and several are a question. If no rule fits, every possible reading is a choice.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import combinations, islice, permutations, product

import numpy as np

from ..common.errors import InputError, quote
from . import naming, totals
from .column import Column
from .errors import AmbiguousError, Choice, listing
from .plan import GRIDS, LAYOUTS, Plan
from .vocabulary import RATES, REWARDS, arm_rank, says, says_only

_Reading = dict[str, str]  # the name of the column in each role, and the layout
_MOST_TRIED = 40
# The kinds of column that can play each role, and the kinds whose presence leaves a doubt. Most
# kinds are a name's meaning. A "count" or an "unknown" has a name that does not tell its use.
_RULES = [
    ({"reward": "answer reward unknown", "trials": "frequency"}, ""),
    ({"successes": "successes", "trials": "trials"}, "answer"),
    ({"successes": "successes", "trials": "total"}, "answer"),
    ({"successes": "answer successes", "trials": "shown"}, ""),
    ({"successes": "answer successes", "failures": "failures"}, "count"),
    ({"reward": "gaussian"}, ""),
    ({"successes": "count", "trials": "trials total"}, "successes failures rate unknown"),
    ({"reward": "rate"}, "answer reward count unknown words"),
    ({"reward": "answer reward rate"}, "successes failures trials total count unknown words"),
]
# A column of 0s and 1s such as "converted", unlike "conversions", tells of one user in each row.
_OF_ONE_USER = {"successes": "answer", "trials": "shown", None: "reward"}


def recognise(plan: Plan) -> None:
    """Complete the plan with a layout and its roles."""
    if plan.layout not in GRIDS:
        _choose(plan)
    used = [*plan.roles.values(), *(c.name for c in totals.lines(plan) if plan.layout in GRIDS)]
    if others := [column for column in plan.sheet.columns if column.name not in used]:
        plan.note(f"Not used: {listing(column.name for column in others)}.", warn=False)
    if "arm" not in plan.roles and plan.layout not in GRIDS:
        # Each row is then an arm, unless it could be a user, a day or a part of one campaign.
        choices = [Choice(f"Arms in {quote(c.name)}", {"arm": c.name}) for c in others]
        hints = [c for c in others if c.meaning == "time" or arm_rank(c.name) > 0]
        if plan.layout in ("rates", "counts"):
            if plan.options.layout or not hints:
                return
            choices.append(Choice("Each row is an arm", {"layout": plan.layout}))
        raise AmbiguousError("No column names the arms: add one, or choose it.", "arm", choices)


def _choose(plan: Plan) -> None:
    is_led, kinds = bool(plan.roles.keys() - {"arm", "trials"}), _kinds(plan)
    for roles, doubts in _RULES:
        slots = [[n for n in kinds if kinds[n] in wanted.split()] for wanted in roles.values()]
        readings = _fitting(plan, (dict(zip(roles, n, strict=True)) for n in product(*slots)))
        if readings and (is_led or set(doubts.split()).isdisjoint(kinds.values())):
            break
    else:
        if not (readings := _fitting(plan, _possible(plan))):
            cause = "these choices of columns" if is_led else "this table's ids, dates and text"
            raise InputError(f"No rewards, counts or rates can be read from {cause}.", "reward")
        if len(readings) > 1 or not (is_led or plan.layout):
            raise _question(plan, readings, {})
    agreed = {k: x for k, x in readings[0].items() if all(r.get(k) == x for r in readings)}
    plan.layout = agreed.get("layout")
    plan.roles |= {role: name for role, name in agreed.items() if role != "layout"}
    if len(readings) > 1:
        raise _question(plan, readings, agreed)


def _kinds(plan: Plan) -> dict[str, str]:
    """From the name of a column to its kind. Details such as costs and ages fit no rule."""
    amounts = plan.amounts
    kinds = {column.name: _kind(plan, column, amounts) for column in amounts}
    for column in _outcomes(plan):
        if not amounts or column.meaning in REWARDS or naming.lists_measures(plan.sheet, column):
            kinds[column.name] = "words" if amounts else "reward"
    chosen = {name: role for role, name in plan.roles.items() if kinds.get(name) != "frequency"}
    return kinds | chosen


def _kind(plan: Plan, column: Column, amounts: list[Column]) -> str:
    named, is_small = column.meaning, (column.numbers <= 1).all()
    if named == "mean" and plan.spread_of(column):
        return "gaussian"
    if len(amounts) <= 3 and _is_frequency(plan, column, amounts):
        return "frequency"
    if len(amounts) == 1:  # unless it lies in [0, 1] by chance, or says how often words came
        is_chance = named in ("detail", "trait", "trials") or says(column.name, "discount")
        is_chance |= column.is_binary and len(plan.sheet.columns) == 1  # one arm, or several?
        is_doubt = is_chance if is_small else named in ("trials", None) and _outcomes(plan)
        return "unknown" if is_doubt else "reward"
    is_log = plan.arms_repeat or (named and "arm" not in plan.roles)
    if is_log and column.is_binary and (column.answers or not re.search("(?i)[^s]s$", column.name)):
        return _OF_ONE_USER.get(named, str(named))
    meanings = (c.meaning for c in amounts if c.meaning != "detail" and not plan.arms_repeat)
    if says(column.name, "clicks") and list(meanings) == ["successes", "successes"]:
        return "trials"  # of the conversions beside them
    if says(column.name, "draws") and any(other.meaning == "failures" for other in amounts):
        return "count"  # ties, beside wins and losses
    if plan.arms_repeat and not named and not is_small:
        return "reward"  # whatever was recorded in a log
    if named == "mean" or (named in ("probability", "reward") and not plan.arms_repeat):
        return "unknown" if says(column.name, "total sum") else "rate"
    return named or ("count" if column.is_whole else "unknown")


def _is_frequency(plan: Plan, column: Column, amounts: list[Column]) -> bool:
    """Whether it says how often each outcome came, as in "variant, converted, count"."""
    others = [c for c in amounts if c is not column and c.meaning != "rate"] or _outcomes(plan)
    if len(others) != 1 or column.is_binary or not (plan.arms_repeat or "arm" not in plan.roles):
        return False
    is_named = says_only(column.name, "count frequency freq") or column.meaning == "probability"
    is_indexed = any(c.is_index and c.name != plan.roles.get("arm") for c in plan.sheet.columns)
    if others[0].is_numeric and not others[0].is_binary:
        return is_named and plan.arms_repeat and not is_indexed and others[0].meaning != "successes"
    # Under a vaguer name, no row may be a user or a day, and no arm has more rows than outcomes.
    most_rows = np.bincount(plan["arm"].labels.codes).max() if plan.arms_repeat else 0
    is_listed = most_rows <= len(others[0].words) and not is_indexed
    return is_named or (is_listed and column.meaning in ("trials", "total", "rate", None))


def _outcomes(plan: Plan) -> list[Column]:
    """Columns of a few words that come back for each arm, and so could be its outcomes."""
    few = [c for c in plan.sheet.worded if plan.arms_repeat and len(set(c.sample)) <= 12]
    few = [c for c in few if c.meaning not in ("time", "trait") or says(c.name, "step")]
    few = [c for c in few if c.meaning in REWARDS or (1 < len(c.words) < len(c.raw))]
    return [column for column in few if column is not plan["arm"]]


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
    most = 100 if reward.meaning == "rate" else 1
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
    sheet, has_arm, words = plan.sheet, "arm" in plan.roles, [c.name for c in _outcomes(plan)]
    names = [column.name for column in plan.amounts if column.meaning not in ("detail", "trait")]
    is_short = len(sheet.rows) <= totals.SHORT
    grids = [] if plan.sideways or plan.arms_repeat else [{"layout": x} for x in _grids(plan)]
    yield from grids if len(names) > 2 else ()
    if "trials" in plan.roles or (plan.arms_repeat and is_short and len(names) <= 2):
        often = [name for name in names if not sheet[name].is_binary]
        yield from ({"reward": x, "trials": n} for x, n in product([*words, *names], often))
    yield from ({"reward": name} for name in [*words, *(c.name for c in plan.amounts[:20])])
    for arm, name in combinations(names[:4], 2):
        if not has_arm and sheet[arm].is_whole and sheet[arm].repeats:
            yield {"arm": arm, "reward": name, "layout": "log"}
    counts = [sheet[name] for name in names[:50] if sheet[name].is_whole and (has_arm or is_short)]
    for won, other in permutations(counts, 2):
        if other.meaning != "failures" and sum(won.numbers) <= sum(other.numbers):
            yield {"successes": won.name, "trials": other.name}
    for won, other in permutations(counts, 2):
        if other.meaning not in ("trials", "total") and not plan.layout:
            yield {"successes": won.name, "failures": other.name}
    yield from grids if len(names) <= 2 else ()


def _grids(plan: Plan) -> list[str]:
    sheet, grid = plan.sheet, totals.lines(plan)
    if len(grid) < 2 or len(sheet.rows) > totals.SHORT:
        return [] if "arm" in plan.roles else ["columns"]
    is_named = "arm" in plan.roles and any(column.meaning for column in grid)
    has_values = bool(sheet.header) or not all(column.is_whole for column in grid)
    layouts = {"columns": not is_named, "rows": not is_named, "support": has_values}
    layouts["transposed"] = bool(sheet.worded) and not is_named
    return [layout for layout, fits in layouts.items() if fits]


def _question(plan: Plan, readings: list[_Reading], agreed: _Reading) -> AmbiguousError:
    """Each choice holds only what sets it apart from the others."""
    choices = []
    for reading in readings:
        titles = {"trials": "how often"} if reading["layout"] == "frequencies" else {}
        roles = [f"{titles.get(k, k)} in {quote(x)}" for k, x in reading.items() if k != "layout"]
        options = dict(item for item in reading.items() if item not in agreed.items())
        label = ", ".join(roles) or LAYOUTS[reading["layout"]]
        choices.append(Choice(label[0].upper() + label[1:], options))
    for role in ("reward", "successes", "trials", "failures"):
        names = dict.fromkeys(choice.options.get(role) for choice in choices)
        is_all = None not in names or plan.arms_repeat  # in a log, the rest are long shots
        if is_all and len(found := [*filter(None, names)]) > (role != "reward"):
            text = f"The {role} could be {listing(found, 'or')}: choose the {role} column."
            return AmbiguousError(text, role, choices)
    text = "The names do not tell which column is the reward: choose a reading."
    return AmbiguousError(text, "layout", choices)
