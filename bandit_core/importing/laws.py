"""From observed rewards to ordinary arms that are short enough for a link."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..arms.base import Arm
from ..arms.bounded import Bernoulli, Finite
from ..arms.unbounded import Gaussian
from ..common import limits
from ..common.arrays import Floats
from ..common.errors import InputError, quote
from ..io.notation import spell_list
from .column import Labels
from .errors import Remarks, ask, listing
from .plan import Plan

ROUNDING = 0.0201  # how far from 1 probabilities typed with two decimals may add up
MOST_VALUES = 64  # more would be slow to draw from, and hard to edit
MOST_BYTES = limits.NOTATION_BYTES * 4 // 5  # leaves room for edits
_BYTES_A_VALUE = 8  # at the very least, with its probability


class Observations(NamedTuple):
    """Rewards and their weights, with an arm for each row of them."""

    arms: Labels
    rewards: Floats
    weights: Any = 1.0
    counted: bool = True  # whether the weights of an arm add up to its sample size
    sds: Floats | None = None  # for each arm, which is then Gaussian around its one reward


class Sample(NamedTuple):
    """What the file says about one arm. The values are distinct and in order."""

    name: str
    values: Floats
    probs: Floats
    size: int | None
    sd: float

    @property
    def mean(self) -> float:
        return float(f"{self.probs @ self.values:.15g}")  # 3.1% is not 0.031000000000000003


def tally(plan: Plan, seen: Observations) -> list[Sample]:
    """The law of each arm that has data, in the file's order."""
    (codes, names), rewards, weights, counted, sds = seen
    sizes, samples = np.bincount(codes, weights, len(names)), []
    order = np.argsort(codes.astype(np.min_scalar_type(len(names))), kind="stable")
    rows = np.split(order, np.cumsum(np.bincount(codes)))
    for k in _most_sampled(plan, names, sizes, counted):
        own_rewards, own_weights = rewards[rows[k]], weights[rows[k]]
        values, often = np.unique(own_rewards, return_counts=True)
        if (own_weights != 1).any():
            often = np.bincount(np.searchsorted(values, own_rewards), own_weights)
        size, sd = round(sizes[k]) if counted else None, 0 if sds is None else sds[k]
        samples.append(Sample(names[k], values, often / sizes[k], size, sd))
    return samples


def _most_sampled(plan: Plan, names: list[str], sizes: Any, counted: bool) -> Any:
    """The arms to keep: those with data, or the `top` of them."""
    kept, top = np.flatnonzero(sizes), plan.options.top
    plan.skip([quote(names[k]) for k in np.flatnonzero(sizes == 0) if names[k]], "no data", "arm")
    if not len(kept):
        raise InputError(" ".join(["No arm has any data.", *plan.skipped[-2:]]))
    if top and top < len(kept):
        if not counted:
            raise InputError("It has no sample sizes to choose the most sampled arms by.", "top")
        plan.note(f"Kept the {top:,} most sampled of {len(kept):,} arms.", warn=False)
        kept = np.sort(kept[np.argsort(-sizes[kept], kind="stable")[:top]])
    if len(kept) > limits.ARMS:
        excess = f"This table has {len(kept):,} arms, and the limit is {limits.ARMS:,}."
        ask(excess, "top", {f"Keep the {n:,} most sampled": n for n in (10, 100, 1000)})
    return kept


def make_arms(samples: list[Sample], remarks: Remarks) -> list[Arm]:
    """The arms, with as many values each as the link has room for."""
    if any(len(sample.name) > limits.NAME_LENGTH for sample in samples):
        remarks.note(f"Long names were cut to {limits.NAME_LENGTH} characters.")
    for most in (MOST_VALUES, 32, 16, 8, 4, 2):
        least_bytes = _BYTES_A_VALUE * sum(min(most, len(sample.values)) for sample in samples)
        if least_bytes < MOST_BYTES:
            arms = [_arm(sample, most) for sample in samples]
            if len(spell_list(arms).encode()) <= MOST_BYTES:
                break
    else:
        room = f"the {MOST_BYTES // 1000} kB that a link has room for"
        raise InputError(f"These arms need more than {room}. Use shorter names, or fewer arms.")
    if binned := [s.name or n for n, s in enumerate(samples, 1) if len(s.values) > most]:
        text = f"The rewards of {listing(binned, most=5)} were binned into at most {most} values"
        remarks.note(f"{text} an arm. Each mean is kept, and the variance within a bin is lost.")
    return arms


def _arm(sample: Sample, most: int) -> Arm:
    name, values, probs = sample.name[: limits.NAME_LENGTH] or None, sample.values, sample.probs
    if sample.sd:
        return Gaussian(float(values[0]), float(sample.sd), name=name)
    if len(values) <= 2 and set(values) <= {0, 1}:
        return Bernoulli(min(sample.mean, 1), name=name)
    if len(values) > most:
        values, probs = _shortened(*_binned(values, probs, most))
    return Finite(tuple(values.tolist()), tuple(probs.tolist()), name=name)


def _binned(values: Floats, probs: Floats, most: int) -> tuple[Floats, Floats]:
    """Each bin becomes its own mean, which keeps the mean of the whole.

    Half of the edges share out the probability, to follow the bulk. The others share out the
    range, so that a few large purchases are not averaged away among many zeros.
    """
    even = np.linspace(0, 1, most // 2 + 1)[1:-1]
    wide = np.linspace(values[0], values[-1], most // 2 + 2)[1:-1]
    edges = np.append(np.searchsorted(np.cumsum(probs), even) + 1, np.searchsorted(values, wide))
    starts = np.unique(np.append(edges[edges < len(values)], 0))
    mass, moment = (np.add.reduceat(x, starts) for x in (probs, probs * values))
    return np.clip(moment[mass > 0] / mass[mass > 0], values[0], values[-1]), mass[mass > 0]


def _shortened(values: Floats, probs: Floats) -> tuple[Floats, Floats]:
    """With a few digits in each number but one, which makes up for the rounding of the rest."""
    low, high, mean = values[0], values[-1], math.fsum(values * probs)
    short, shares = (np.array([float(f"{x:.6g}") for x in row]) for row in (values, probs))
    free = np.argmax(shares * np.minimum(short - low, high - short) if len(short) > 2 else short)
    short[free] += (mean * math.fsum(shares) - math.fsum(short * shares)) / shares[free]
    # Rounding must not blur close values, or push a reward out of [0, 1].
    is_near = np.abs(short - values).max() <= 1e-3 * (high - low)
    stays_inside = (short.min() >= 0 or low < 0) and (short.max() <= 1 or high > 1)
    return (short, shares) if is_near and stays_inside else (values, np.minimum(probs, 1))
