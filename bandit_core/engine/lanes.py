"""Runs side by side, for cheap indexes: one instruction serves several runs at once.

Every loop over lanes is free of branches and has a fixed length, so that it vectorises.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Rng
from ..errors import InputError
from ..jit import inlined
from ..policies.base import Game, Skip, Tally
from ..policies.calls import call_exploration, call_index
from ..policies.choosing import NOT_A_NUMBER
from .games import Games, Setup, game_at, is_over, mean_of, record, variance_of
from .rewards import Source, from_stock
from .streams import LANES, next_uniform

# A row of `arms` holds these fields, each for every lane. With constant offsets into one row,
# the compiler can see that they do not overlap.
DRAWS, SUM, SQUARES, MEAN, VARIANCE, UNCERTAINTY, INDEX, ODDS, ARM_ROW = range(0, 9 * LANES, LANES)
# And these are the fields of `lanes`.
BEST, TIES, CHOICE, LAST_CHOICE, SWITCHES, LUCK, NEW_DRAWS, NEW_SUM, NEW_MEAN, LANE_ROW = range(
    0, 10 * LANES, LANES
)


class Tile(NamedTuple):
    """The runs being played."""

    arms: Floats  # [arm, field + lane]
    lanes: Floats  # [field + lane]
    switch_rate: float  # hand over to the skipping loop when the arm changes less often than this


def new_tile(n_arms: int, switch_rate: float) -> Tile:
    size = n_arms * ARM_ROW + LANE_ROW
    memory = np.zeros(size + 8)
    aligned = memory[-memory.ctypes.data % 64 // 8 :][:size]  # to the cache's lines
    return Tile(aligned[LANE_ROW:].reshape(n_arms, ARM_ROW), aligned[:LANE_ROW], switch_rate)


def play_side_by_side(
    rule: Any, games: Games, source: Source, setup: Setup, tile: Tile, rng: Rng, budget: int
) -> bool:
    """Play the runs a tile at a time, each to its end or until skipping would be faster."""
    n_arms = len(setup.sigma)
    for first in range(games.current[0], len(games.t), LANES):
        games.current[0] = first
        width, t = min(LANES, len(games.t) - first), games.t[first]
        if t == 0:
            _clear(tile, source, first, width)
        while True:
            if budget <= 0 or not _is_stocked(source):
                return False
            budget -= n_arms * LANES
            game = game_at(setup, t, math.nan)
            _find_best(rule, tile, setup, game)
            _choose(tile, source)
            if not (setup.first_pulls and t < n_arms):
                _explore(tile, source, call_exploration(rule, game))
            _pull(tile, source, setup, first, width)
            t += 1
            games.t[first] = t
            if t == games.times[games.mark[first]]:
                _record(tile, games, first, width)
                if is_over(games, first) or _is_calm(tile, games, setup, first, width):
                    break
        _hand_back(tile, games, first, width)
    return True


@inlined
def _is_stocked(source: Source) -> bool:
    fewest = LANES
    for a in range(0 if source.coins else len(source.left)):
        fewest = min(fewest, source.left[a])
    return fewest == LANES


@inlined
def _clear(tile: Tile, source: Source, first: int, width: int) -> None:
    tile.lanes[:] = 0
    for a in range(len(tile.arms)):
        tile.arms[a, :] = 0
        for lane in range(width):
            tile.arms[a, ODDS + lane] = source.odds[first + lane, a]


@inlined
def _find_best(rule: Any, tile: Tile, setup: Setup, game: Game) -> None:
    """Each lane's indexes, the largest of them, and how many arms reach it."""
    lanes, first_pulls, broken = tile.lanes, setup.first_pulls, False
    for lane in range(LANES):
        lanes[BEST + lane], lanes[TIES + lane] = -math.inf, 0.0
    for a in range(len(tile.arms)):
        row, sigma = tile.arms[a], setup.sigma[a]
        for lane in range(LANES):
            draws = row[DRAWS + lane]
            arm = Tally(
                draws, row[MEAN + lane], row[VARIANCE + lane], row[UNCERTAINTY + lane], sigma
            )
            index = math.inf if first_pulls & (draws == 0) else call_index(rule, arm, game)
            best, ties = lanes[BEST + lane], lanes[TIES + lane]
            row[INDEX + lane] = index
            lanes[TIES + lane] = ties * (index <= best) + (index >= best)
            lanes[BEST + lane] = max(best, index)
    for lane in range(LANES):
        broken |= lanes[TIES + lane] == 0
    if setup.skip == Skip.NEVER:  # an index that promises nothing may be anything
        for a in range(len(tile.arms)):
            for lane in range(LANES):
                broken |= math.isnan(tile.arms[a, INDEX + lane])
    if broken:
        raise InputError(NOT_A_NUMBER)


@inlined
def _choose(tile: Tile, source: Source) -> None:
    """Draw a rank among the tied arms, and count the arms that come before that one."""
    lanes = tile.lanes
    for lane in range(LANES):
        lanes[TIES + lane] = np.floor(next_uniform(source.streams, lane) * lanes[TIES + lane])
        lanes[LUCK + lane] = next_uniform(source.streams, lane)
        lanes[CHOICE + lane] = 0.0
    for a in range(len(tile.arms) - 1):
        row = tile.arms[a]
        for lane in range(LANES):
            rank = lanes[TIES + lane] - (row[INDEX + lane] == lanes[BEST + lane])
            lanes[TIES + lane] = rank
            lanes[CHOICE + lane] += rank >= 0


@inlined
def _explore(tile: Tile, source: Source, chance: float) -> None:
    for lane in range(LANES if chance > 0 else 0):
        explores = next_uniform(source.streams, lane) < chance
        uniform = np.floor(next_uniform(source.streams, lane) * len(tile.arms))
        tile.lanes[CHOICE + lane] += explores * (uniform - tile.lanes[CHOICE + lane])


@inlined
def _pull(tile: Tile, source: Source, setup: Setup, first: int, width: int) -> None:
    """Each lane has its own arm, so only the divisions and roots here are vectorised."""
    arms, lanes = tile.arms, tile.lanes
    for lane in range(width):
        a = np.uint32(lanes[CHOICE + lane])  # unsigned: no test for a negative position
        if source.coins:
            reward = source.hit if lanes[LUCK + lane] < arms[a, ODDS + lane] else source.miss
        else:
            reward = from_stock(source, first + lane, int(a))
        arms[a, DRAWS + lane] = lanes[NEW_DRAWS + lane] = arms[a, DRAWS + lane] + 1
        arms[a, SUM + lane] = lanes[NEW_SUM + lane] = arms[a, SUM + lane] + reward
        if setup.reads_variance:
            arms[a, SQUARES + lane] += reward * reward
    for lane in range(LANES):
        draws = lanes[NEW_DRAWS + lane]
        lanes[NEW_MEAN + lane] = mean_of(setup, draws, lanes[NEW_SUM + lane])
        lanes[NEW_SUM + lane] = 1 / np.sqrt(draws)
        lanes[SWITCHES + lane] += lanes[CHOICE + lane] != lanes[LAST_CHOICE + lane]
        lanes[LAST_CHOICE + lane] = lanes[CHOICE + lane]
    for lane in range(width):
        a = np.uint32(lanes[CHOICE + lane])
        arms[a, MEAN + lane] = mean = lanes[NEW_MEAN + lane]
        arms[a, UNCERTAINTY + lane] = lanes[NEW_SUM + lane]
        if setup.reads_variance:
            draws, squares = lanes[NEW_DRAWS + lane], arms[a, SQUARES + lane]
            arms[a, VARIANCE + lane] = variance_of(setup, draws, mean, squares)


@inlined
def _record(tile: Tile, games: Games, first: int, width: int) -> None:
    for lane in range(width):
        for a in range(len(tile.arms)):
            games.draws[first + lane, a] = tile.arms[a, DRAWS + lane]
        record(games, first + lane)


@inlined
def _is_calm(tile: Tile, games: Games, setup: Setup, first: int, width: int) -> bool:
    """Whether the arm seldom changed since the last recording."""
    mark, switches = games.mark[first] - 1, 0.0
    for lane in range(width):
        switches += tile.lanes[SWITCHES + lane]
        tile.lanes[SWITCHES + lane] = 0
    steps = games.times[mark] - games.times[max(0, mark - 1)]
    return bool(steps >= 16 and switches < tile.switch_rate * steps * LANES)


@inlined
def _hand_back(tile: Tile, games: Games, first: int, width: int) -> None:
    for lane in range(width):
        games.t[first + lane] = games.t[first]
        for a in range(len(tile.arms)):
            games.sums[first + lane, a] = tile.arms[a, SUM + lane]
            games.squares[first + lane, a] = tile.arms[a, SQUARES + lane]
