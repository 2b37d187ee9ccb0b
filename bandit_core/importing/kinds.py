"""What each column could be to the reward, by its name, its cells and the columns beside it."""

from itertools import permutations

from . import naming, vocabulary
from .column import Column
from .plan import Plan
from .totals import SHORT
from .vocabulary import REWARDS, says

# A column of 0s and 1s such as "converted", unlike "conversions", tells of one user in each row.
_OF_ONE_USER = {"successes": "answer", "trials": "shown", None: "reward"}


def kinds_of(plan: Plan) -> dict[str, str]:
    """From the name of a column to its kind. Costs, ages, ids and the like are left out."""
    kinds = {c: k for c in plan.amounts if (k := _kind(plan, c)) not in ("detail", "trait")}
    kinds |= {plan[role]: role for role in plan.roles if role != "arm"}
    for a, b in permutations(kinds) if len(kinds) == 2 else ():
        # Beside the trials, a smaller count is the successes. So are the orders beside the clicks.
        is_funnel = (kinds[a], kinds[b]) in [("count", "trials"), ("successes", "successes")]
        is_funnel &= not plan.arms_repeat and not vocabulary.is_series(sorted([a.name, b.name]))
        is_funnel |= plan.layout == "counts" and {kinds[a], kinds[b]} <= {"count", "reward"}
        if _is_tally(plan, a, b):
            kinds = {a: "reward", b: "frequency"}
        elif is_funnel and sum(a.numbers) < sum(b.numbers):
            kinds = {a: "successes", b: "trials"}
            plan.note(f"Took {a.name!r} as the successes.", warn="successes" not in plan.roles)
    for column in outcomes(plan):
        if not kinds or column.meaning in REWARDS or naming.lists_measures(plan.sheet, column):
            kinds.setdefault(column, "unknown" if plan.amounts else "reward")
    return {column.name: kind for column, kind in kinds.items()}


def _kind(plan: Plan, column: Column) -> str:
    named, is_small = column.meaning, (column.numbers <= 1).all()
    if named == "mean" and plan.spread_of(column):
        return "gaussian"
    if len(plan.amounts) == 1 and is_small:  # it may lie in [0, 1] by chance
        is_other = named in ("detail", "trait", "trials") or says(column.name, "discount")
        is_nameless = column.is_binary and len(plan.sheet.columns) == 1  # one arm, or several?
        return "unknown" if is_other or is_nameless else "reward"
    if len(plan.amounts) == 1:  # it may say how often some words came
        return "unknown" if named in ("trials", None) and outcomes(plan) else "reward"
    if named in ("rate", "mean") or (named in ("probability", "reward") and not plan.arms_repeat):
        return "rate"
    if plan.arms_repeat and column.is_binary and not column.name.lower().endswith("s"):
        return _OF_ONE_USER.get(named, str(named))
    if plan.arms_repeat and not is_small:
        return named or "reward"  # whatever was recorded in a log
    return named or ("count" if column.is_whole else "unknown")


def outcomes(plan: Plan) -> list[Column]:
    """Columns of a few words that come back for each arm, and so could be its outcomes."""
    few = [c for c in plan.sheet.worded if plan.arms_repeat and 1 < len(set(c.sample)) <= 12]
    few = [c for c in few if c.meaning not in ("time", "trait") or says(c.name, "step")]
    return [column for column in few if column is not plan["arm"] and column.repeats]


def _is_tally(plan: Plan, reward: Column, often: Column) -> bool:
    """Whether the rows list the outcomes of each arm, as in "variant, converted, count"."""
    is_count = vocabulary.says_only(often.name, "count frequency freq")
    if reward.is_binary:
        is_named = often.meaning in ("trials", "total", "rate", "probability")
    else:
        is_named = reward.meaning in ("reward", None) and (
            is_count or often.meaning == "probability"
        )
    if often.is_binary or (reward.is_numeric and not is_named):
        return False
    if "arm" not in plan.roles:
        return reward.is_binary
    pairs = {*zip(plan["arm"].texts(slice(SHORT)), reward.texts(slice(SHORT)), strict=True)}
    return plan.arms_repeat and (len(pairs) == len(reward.raw) or (is_count and reward.is_binary))
