"""Time `read_arms` on logs of a million rows, against `pandas.read_csv` alone.

Run with `python -m benchmarks.importing`.
"""

import io
import timeit
import warnings

import numpy as np
import pandas as pd

import bandit_core as bc
from bandit_core.importing import ImportingWarning

ROWS = 10**6
REPEATS = 7
TARGET = 3


def logs() -> dict[str, bytes]:
    rng = np.random.default_rng(1)
    arms = rng.choice(["control", "short", "long"], ROWS)
    clicks = (rng.random(ROWS) < 0.1).astype(int)
    tables = {
        "arm, click": {"arm": arms, "click": clicks},
        "user id, group, converted": {
            "user_id": rng.permutation(ROWS),
            "group": arms,
            "converted": clicks,
        },
        "arm, seconds (binned)": {"arm": arms, "seconds": rng.lognormal(3, 1, ROWS).round(6)},
    }
    return {name: pd.DataFrame(data).to_csv(index=False).encode() for name, data in tables.items()}


def measure(content: bytes) -> tuple[float, float]:
    """The best time of each. They take turns, so that a busy spell slows both."""
    ours, alone = [], []
    for _ in range(REPEATS):
        ours.append(timeit.timeit(lambda: bc.read_arms(io.BytesIO(content)), number=1))
        alone.append(timeit.timeit(lambda: pd.read_csv(io.BytesIO(content)), number=1))
    return min(ours), min(alone)


def main() -> None:
    print(f"{'Log of a million rows':28}{'read_arms':>11}{'pandas':>9}{'ratio':>8}")
    for name, content in logs().items():
        with warnings.catch_warnings(action="ignore", category=ImportingWarning):
            ours, alone = measure(content)
        print(f"{name:28}{ours * 1e3:8.0f} ms{alone * 1e3:6.0f} ms{ours / alone:7.1f}x")
    print(f"The target is at most {TARGET}x.")


if __name__ == "__main__":
    main()
