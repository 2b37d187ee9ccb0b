"""Skipping while the leader cannot lose, for any index that promises enough.

The leader is the arm pulled last. Each other arm has a ceiling: its index at some later time,
which it cannot pass before then. Only an arm whose ceiling reaches the best index is evaluated.
When the leader is clear of every ceiling, it is pulled for as long as it surely stays clear.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Rng
from ..errors import InputError
from ..jit import inlined
from ..policies.base import Game, Skip, Tally, tally_of
from ..policies.calls import call_exploration, call_index
from ..policies.choosing import NOT_A_NUMBER, uniform_index
from .games import Games, Setup, advance, game_at, is_over, mean_of, pulls_to_mark, tally
from .rewards import ENDLESS, Source, is_empty, pull, pull_while_above

RUN, LEADER, NEXT_COIN = range(3)


class Ceilings(NamedTuple):
    """What this loop keeps between calls."""

    value: Floats  # [arm]
    expiry: Ints  # [arm]: it holds while t is below this
    floor: Floats  # [arm]: and while the best mean is at least this
    span: Floats  # [arm]: for how many pulls its next one is to hold
    memo: Ints  # by RUN, LEADER and NEXT_COIN
    coin_chance: Floats  # [1]: the chance of exploring with which NEXT_COIN was drawn


def new_ceilings(n_arms: int) -> Ceilings:
    value, floor, span = np.zeros((3, n_arms))
    return Ceilings(value, np.zeros(n_arms, np.int64), floor, span, np.full(3, -1), np.zeros(1))


def follow_the_leader(
    rule: Any, games: Games, source: Source, setup: Setup, ceilings: Ceilings, rng: Rng, budget: int
) -> bool:
    n_arms, memo = len(setup.sigma), ceilings.memo
    for run in range(games.current[0], len(games.t)):
        games.current[0] = run
        if memo[RUN] != run:
            memo[RUN], memo[LEADER] = run, 0
            ceilings.expiry[:] = 0
            ceilings.span[:] = 1
            start = max(games.t[run], n_arms if setup.first_pulls else 0)
            _schedule_coin(rule, setup, ceilings, start, rng)
        while not is_over(games, run):
            if budget <= 0:
                return False
            t, leader = games.t[run], memo[LEADER]
            others_best, best_mean = _best_means(games, setup, run, leader)
            game = game_at(setup, t, best_mean)

            # The strongest rival, and how long all the ceilings hold.
            rival, until, floor = -math.inf, t + pulls_to_mark(games, run), -math.inf
            for a in range(n_arms):
                if a == leader:
                    continue
                if ceilings.expiry[a] <= t or best_mean < ceilings.floor[a]:
                    ceilings.span[a] = min(2 * ceilings.span[a], t + 8.0)
                    _raise_ceiling(rule, games, setup, ceilings, run, a, game)
                rival = max(rival, ceilings.value[a])
                until = min(until, ceilings.expiry[a])
                floor = max(floor, ceilings.floor[a])

            arm, pulls = leader, 1
            if t == memo[NEXT_COIN] and _explores(rule, setup, ceilings, game, rng):
                arm = uniform_index(n_arms, rng)
                pull(games, source, run, arm)
            else:
                own = tally(games, setup, run, leader)
                index = _index(rule, setup, own, game)
                if index > rival:
                    level, pulls = _safe_box(
                        rule, setup, own, game, index, rival, min(until, memo[NEXT_COIN]) - t,
                        source.worst[leader] / setup.ticks, others_best, floor,
                    )  # fmt: skip
                    if pulls > 1:
                        level *= setup.ticks
                        pulls = pull_while_above(games, source, run, leader, level, pulls, rng)
                    else:
                        pull(games, source, run, leader)
                else:
                    arm = _contest(rule, games, setup, ceilings, run, game, index, rng)
                    pull(games, source, run, arm)

            if arm != leader:
                ceilings.expiry[leader], memo[LEADER] = 0, arm
                ceilings.span[leader] /= 2  # it is doubled on renewal, which this is not
            advance(games, run, pulls)
            budget -= 8 + n_arms + min(pulls, 4096) // 4
            if is_empty(source, arm):
                return False
    return True


@inlined
def _index(rule: Any, setup: Setup, arm: Tally, game: Game) -> float:
    if setup.first_pulls and arm.draws == 0:
        return math.inf
    index = float(call_index(rule, arm, game))
    if math.isnan(index):
        raise InputError(NOT_A_NUMBER)
    return index


@inlined
def _best_means(games: Games, setup: Setup, run: int, leader: int) -> tuple[float, float]:
    """The best mean without the leader and with it, if the index reads it."""
    if not setup.reads_best_mean:
        return math.inf, math.inf
    others = -math.inf
    for a in range(len(setup.sigma)):
        if a != leader:
            others = max(others, mean_of(setup, games.draws[run, a], games.sums[run, a]))
    return others, max(others, mean_of(setup, games.draws[run, leader], games.sums[run, leader]))


@inlined
def _raise_ceiling(
    rule: Any, games: Games, setup: Setup, ceilings: Ceilings, run: int, a: int, game: Game
) -> None:
    """Give an arm the ceiling for its current span."""
    ahead, floor = int(max(ceilings.span[a] - 1, 0)), -math.inf
    if setup.reads_best_mean:  # about as far as a mean wanders in that many pulls
        floor = game.best_mean - 0.25 * math.sqrt(ahead) / (game.t + 1)
    later = game_at(setup, int(game.t) + ahead, floor)
    ceilings.value[a] = _index(rule, setup, tally(games, setup, run, a), later)
    ceilings.expiry[a], ceilings.floor[a] = int(game.t) + ahead + 1, floor


@inlined
def _contest(
    rule: Any,
    games: Games,
    setup: Setup,
    ceilings: Ceilings,
    run: int,
    game: Game,
    best: float,
    rng: Rng,
) -> int:
    """The arm of largest index, given the leader's. Ceilings that proved too high come down."""
    winner, ties = int(ceilings.memo[LEADER]), 1
    leading = tally(games, setup, run, winner)
    for a in range(len(setup.sigma)):
        if a == ceilings.memo[LEADER] or ceilings.value[a] < best:
            continue
        arm = tally(games, setup, run, a)
        twin = arm.draws == leading.draws and arm.mean == leading.mean
        if twin and arm.variance == leading.variance and not arm.sigma > 0:
            index = best
        else:
            index = _index(rule, setup, arm, game)
        if index > best:
            best, winner, ties, leading = index, a, 1, arm
        elif index == best:
            ties += 1
            if rng.random() * ties < 1:
                winner = a
        else:
            # Aim the new ceiling halfway between the arm's index and the best.
            share = 0.5 * (best - index) / (ceilings.value[a] - index)
            span = (ceilings.expiry[a] - game.t) * share
            ceilings.span[a] = span if span > 1 else 1.0
            if span >= 2:
                _raise_ceiling(rule, games, setup, ceilings, run, a, game)
            else:
                ceilings.expiry[a] = 0
    return winner


@inlined
def _safe_box(
    rule: Any,
    setup: Setup,
    own: Tally,
    game: Game,
    index: float,
    rival: float,
    limit: int,
    worst: float,
    others_best: float,
    floor: float,
) -> tuple[float, int]:
    """(level, pulls): the leader wins that many pulls, as long as its mean is at least that level.

    The sizes are guesses. What makes them safe is the index at the box's worst corner.
    """
    if setup.skip < Skip.BLOCKS or own.draws == 0:
        return own.mean, 1
    slack = min(index - rival, 1e6)
    bonus = abs(index - own.mean)
    lowest = worst if others_best >= floor else max(worst, floor)
    for _ in range(3):
        # A bonus shrinks by about 1/2N of itself at each pull. That gets up to half the slack.
        more = limit - 1.0
        if bonus * more > slack * own.draws:
            more = np.floor(slack * own.draws / bonus)
        level = max(own.mean - 0.9 * (slack - bonus * more / (2 * own.draws)), lowest)
        surplus = (own.mean - level) * own.draws
        if setup.skip == Skip.BLOCKS:  # then the corner must be what the lowest rewards leave
            if level > worst:
                more = min(more, np.floor(surplus / (level - worst)))
            level = own.mean - (own.mean - worst) * more / (own.draws + more)
        if more < 1 or (surplus < level - worst and surplus < 0.5):
            break
        draws = own.draws + more
        # The sum of squared deviations never falls.
        corner = tally_of(draws, level, own.variance * own.draws / draws, own.sigma)
        then = Game(
            game.t, game.log_t, game.horizon, game.n_arms, game.family, max(others_best, level)
        )
        if _index(rule, setup, corner, then) - rival > 1e-13 * abs(index):
            return level, int(more) + 1
        slack *= 0.4
    return own.mean, 1


@inlined
def _schedule_coin(rule: Any, setup: Setup, ceilings: Ceilings, t: int, rng: Rng) -> None:
    """Draw the first time from t on at which the policy would explore, were its chance to stay."""
    chance = call_exploration(rule, game_at(setup, t, math.nan))
    wait = float(ENDLESS)
    if chance >= 1:
        wait = 0.0
    elif chance > 0:
        wait = min(wait, rng.standard_exponential() / -math.log1p(-chance))
    ceilings.memo[NEXT_COIN], ceilings.coin_chance[0] = t + int(wait), chance


@inlined
def _explores(rule: Any, setup: Setup, ceilings: Ceilings, game: Game, rng: Rng) -> bool:
    """At a scheduled time, make up for the fall of the chance since it was scheduled."""
    explores = rng.random() * ceilings.coin_chance[0] < call_exploration(rule, game)
    _schedule_coin(rule, setup, ceilings, int(game.t) + 1, rng)
    return bool(explores)
