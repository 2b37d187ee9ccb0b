"""How each layout lists its rewards. All end as rows of rewards, and how often each one came."""

from itertools import permutations
from typing import Any

import numpy as np

from ..common.arrays import Floats
from ..common.errors import InputError, quote
from . import cells, totals
from .column import Labels
from .errors import AmbiguousError, Choice, ask, listing
from .laws import ROUNDING, Observations
from .naming import arms_of_rows
from .numbers import check_codes, read_counts, read_numbers, read_rates, refuse
from .plan import GRIDS, Plan
from .vocabulary import VARIANCE, meaning, says

_MEANS = ("mean", "reward", None)  # the meanings of a column that can give Gaussian arms


def observe(plan: Plan) -> Observations:
    sheet, arms = plan.sheet, arms_of_rows(plan)
    readers = {"counts": _read_counts, "rates": _read_means} | dict.fromkeys(GRIDS, _read_grid)
    seen = readers.get(str(plan.layout), _read_log)(plan, arms)
    rewards, weights = np.broadcast_arrays(seen.rewards, seen.weights)
    gaps, is_armless = np.isnan(rewards + weights), np.zeros(len(rewards), bool)
    if "arm" in plan.roles:
        is_armless = arms.where(lambda name: not name)
        plan.skip(sheet.rows[is_armless], f"no arm in {quote(plan.roles['arm'])}", sheet.noun)
    if plan.layout not in GRIDS:
        gaps |= gaps.any(axis=1, keepdims=True)
        names = listing((name for role, name in plan.roles.items() if role != "arm"), "or")
        plan.skip(sheet.rows[gaps[:, 0] & ~is_armless], f"no number in {names}", sheet.noun)
    gaps[is_armless] = True
    if "reward" in plan.roles and seen.sds is None and (spread := plan.spread_of(plan["reward"])):
        plan.note(f"{quote(spread.name)} was ignored in choosing the arms' laws.")
    is_kept = ~gaps
    rewards, weights = rewards[is_kept], weights[is_kept]
    if plan.layout != "support":
        check_codes(plan, rewards)
    arms = Labels(seen.arms.codes.repeat(is_kept.sum(axis=1)), seen.arms.texts)
    return seen._replace(arms=arms, rewards=rewards, weights=weights)


def _coins(arms: Labels, won: Floats, tried: Floats, counted: bool = True) -> Observations:
    return Observations(arms, np.array([1.0, 0]), np.column_stack([won, tried - won]), counted)


def _read_counts(plan: Plan, arms: Labels) -> Observations:
    won, yes, no = read_counts(plan, "successes"), plan["successes"], plan.roles.get("failures")
    tried = won + read_counts(plan, "failures") if no else read_counts(plan, "trials")
    refuse(plan, yes, won > tried, "is more successes than trials")
    is_code = (won == tried) & np.isin(won, [999, 9999, 99999]) & (plan.options.missing is None)
    refuse(plan, yes, is_code, "stands in both counts")
    if no and not plan.options.layout and yes.is_binary and {*tried} in ({0, 1}, {0, 1, 2}):
        choices = [Choice("They count as trials", {"reward": yes.name})]
        choices.append(Choice("They do not count", {"layout": "counts"}))
        text = f"Do the rows with neither {quote(yes.name)} nor {quote(no)} count as trials?"
        raise AmbiguousError(text, "failures", choices)
    return _coins(arms, won, tried)


def _read_means(plan: Plan, arms: Labels) -> Observations:
    reward, trials, counted = plan["reward"], read_counts(plan, "trials"), "trials" in plan.roles
    if (spread := plan.spread_of(reward)) and reward.meaning in _MEANS and not plan.arms_repeat:
        means, sds = read_numbers(plan, reward), read_numbers(plan, spread)
        refuse(plan, spread, ~(sds >= 0) & ~np.isnan(means), "is negative or missing")
        plan.note(f"The arms are Gaussian, with the spread {quote(spread.name)}.", warn=False)
        sds = np.sqrt(sds) if says(spread.name, VARIANCE) else sds
        return Observations(arms, means[:, None], trials[:, None], counted, sds)
    law = None if plan.options.layout else plan.sheet.find("distribution")
    if law and not all(says(word, "bernoulli") for word in plan.sheet[law].words):
        text = f"The laws in {quote(law)} cannot be imported. Will Bernoulli arms do?"
        ask(text, "layout", {"Use the means alone": "rates"})
    if plan.sheet.names == ["Column 1"] and reward.texts([0]) == ["0"]:
        plan.note("The first 0 was taken as a mean: remove that arm if it is a header.")
    if plan.arms_repeat and not counted:
        plan.note("An arm with several rates got their plain average.")
    return _coins(arms, read_rates(plan, reward) * trials, trials, counted)


def _read_log(plan: Plan, arms: Labels) -> Observations:
    """A reward in each row, and perhaps how often it came."""
    reward, weights = plan["reward"], read_counts(plan, "trials", whole=False)
    if (plan.options.rewarded and reward.answers) or not reward.is_numeric:
        return _read_words(plan, arms, reward.labels, weights)
    if are_chances := "trials" in plan.roles and plan["trials"].meaning == "probability":
        _check_sums(plan, np.bincount(arms.codes, weights)[arms.codes])
    counted = not are_chances and ("trials" not in plan.roles or plan["trials"].is_whole)
    return Observations(arms, read_numbers(plan, reward)[:, None], weights[:, None], counted)


def _read_words(plan: Plan, arms: Labels, words: Labels, weights: Floats) -> Observations:
    """A success is one word among them all, or one event per another, as clicks are per view."""
    options, texts = plan.options, [cells.fold(word) for word in words.texts]
    rewarded, per = (word and cells.fold(word) for word in (options.rewarded, options.per))
    gaps = {*filter(cells.is_gap, texts), *map(cells.fold, options.missing or [])}
    if per not in (None, *texts):
        raise InputError(f"No cell says {quote(options.per)}.", "per")
    if rewarded not in texts:
        names = [word for word in words.texts if cells.fold(word) not in gaps][:12]
        choices = [Choice(f"{quote(word)} among all", {"rewarded": word}) for word in names]
        for a, b in permutations(names[:6], 2):
            choice = Choice(f"{quote(a)} per {quote(b)}", {"rewarded": a, "per": b})
            choices.insert(0 if meaning(b) == "trials" else len(choices), choice)
        raise AmbiguousError("Which word is a success?", "rewarded", choices)
    if "" in texts and not per and not options.blanks:
        ask("Is an empty cell a failure?", "blanks", {"It is": "zero", "It is unknown": "skip"})
    words, shape = Labels(words.codes, texts), (len(arms.codes), -1)
    gaps -= {""} if options.blanks == "zero" else set()
    weights = np.where(words.where(lambda word: word in gaps), np.nan, weights)
    won = (weights * words.where(lambda word: word == rewarded)).reshape(shape).sum(axis=1)
    tried = (weights * words.where(lambda word: per in (word, None))).reshape(shape).sum(axis=1)
    if (excess := np.bincount(arms.codes, np.nan_to_num(won - tried))).max() > 0:
        raise InputError(f"{quote(arms.texts[excess.argmax()])} has more successes than trials.")
    return _coins(arms, won, tried, counted=not (tried % 1 > 0).any())


def _check_sums(plan: Plan, sums: Any) -> None:
    gaps = np.where(sums > 0, abs(sums - 1), 0)
    if gaps.max() > ROUNDING:
        place, total = plan.sheet.place(gaps.argmax()), sums[gaps.argmax()]
        raise InputError(f"{place} has probabilities that add up to {total:g}, not 1.")
    if gaps.max() > 1e-6:
        plan.note("Rounded probabilities were scaled to add up to 1.")


def _read_grid(plan: Plan, arms: Labels) -> Observations:
    sheet, columns = plan.sheet, totals.lines(plan, may_ask=True)
    if not columns:
        raise InputError("This table has no column of rewards, counts or rates.")
    grid = np.column_stack([read_numbers(plan, c, plan.layout == "support") for c in columns])
    names = Labels(np.arange(len(columns)), [c.name if sheet.header else "" for c in columns])
    if plan.layout == "columns" and len(sheet.rows) == 1:  # an arm's only number is its mean
        rates = np.concatenate([read_rates(plan, column) for column in columns])
        return _coins(names, rates, np.ones(len(rates)), counted=False)
    if plan.layout != "support":
        for rewards in grid.T if len(grid) >= 10 else ():  # another column may reach as far
            check_codes(plan, rewards[~np.isnan(rewards)])
        arms, grid = (names, grid.T) if plan.layout == "columns" else (arms, grid)
        if (np.diff(np.isnan(grid).astype(int)) < 0).any():  # a line may just be shorter
            plan.note("Cells that hold no number were left out.")
        return Observations(arms, grid)
    for column, weights in zip(columns, grid.T, strict=True):
        # Between spaces, nothing shows which of a row's cells is the missing one.
        is_lost = np.isnan(weights) & ~np.isnan(grid).all(axis=1) & (sheet.separator == " ")
        refuse(plan, column, (weights < 0) | is_lost, "is no probability: each value needs one")
    if not (counted := bool((grid > 1).any() and not (grid % 1 > 0).any())):
        _check_sums(plan, np.nansum(grid, axis=1))
    slips = [name for name in names.texts if cells.to_number(name) is None]
    if len(slips) > 1:
        return _read_words(plan, arms, names, np.nan_to_num(grid))
    if slips:
        raise InputError(f"{quote(slips[0])} in {sheet.noun} {sheet.header} is not a number.")
    return Observations(arms, columns[0].rough(names.texts), grid, counted)
