"""The dashboard. Installed, this package is `bandit_lab`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bandit_core import Results, Sweep

# Dash reads this as it is imported. It caps a request that arrives gzipped.
os.environ.setdefault("DASH_MAX_PAYLOAD_SIZE_MB", "2")


def figure(results: "Results | Sweep", tab: str | None = None, **options: object) -> Any:
    """A figure of the page, as a Plotly figure: `figure(results, "regret", x="log")`.

    The tabs and options are those of a link. The results of `sweep` give the Sweep figure.
    """
    from .notebook import figure_of  # here, so that `bandit-lab --help` is quick

    return figure_of(results, tab, options)


def save(
    results: "Results | Sweep", path: str | Path, tab: str | None = None, **options: object
) -> None:
    """Write what the page would export, by the path's ending: `save(results, "regret.pdf")`."""
    from .notebook import save

    save(results, Path(path), tab, options)
