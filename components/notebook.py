"""The page's figures without the page."""

from collections.abc import Mapping

import plotly.graph_objects as go

from bandit_core import Results, Sweep
from bandit_core.declaration import spell
from bandit_core.engine.runner import all_cores, run
from bandit_core.errors import InputError

from .address import Address
from .figures.screen import plotly_figure
from .hosting.shelf import Shelf
from .study import Study
from .views import OPTIONS
from .views.base import Panel, resolve


def panel_of(
    address: Address, shelf: Shelf, workers: int | None = None, progress: bool | None = None
) -> Panel:
    """Do all the work of a tab, and draw it. A policy that cannot play is left out."""
    study = Study(address.experiment, shelf)
    view = address.view(study, address.values)
    tasks = [*(study.tasks if view.shows_the_runs else []), *view.tasks]
    run(list(dict.fromkeys(tasks)), workers or all_cores(), progress=progress, keep_going=True)
    panel = view.panel()
    errors = [task.error for task in tasks if task.error]
    for error in errors:
        if panel.chart is None or not isinstance(error, InputError):
            raise error
    panel.notes += dict.fromkeys(f"Left out: {error}" for error in errors)
    return panel


def figure_of(
    results: Results | Sweep, tab: str | None, options: Mapping[str, object]
) -> go.Figure:
    words = {True: "on", False: "off"}
    given = {
        key: words[value] if isinstance(value, bool) else str(value)
        for key, value in options.items()
    }
    points = [results]
    if isinstance(results, Sweep):
        grid = "; ".join(spell(float(value)) for value in results.values)
        given = {"tab": "sweep", "vary": results.vary, "grid": "typed", "values": grid} | given
        points = list(results)
    given |= {"tab": tab} if tab else {}

    shelf = Shelf()
    for point in points:  # what has been simulated is not simulated again
        assert isinstance(point, Results)
        for simulation, result in zip(
            Study(point.experiment, shelf).simulations, point, strict=True
        ):
            simulation.adopt(result)
    address = Address(
        results.experiment, resolve(OPTIONS, given, results.experiment, lenient=False)
    )
    chart = panel_of(address, shelf).still(address.values)
    return go.Figure(plotly_figure(chart)).update_layout(template="none", width=900, height=500)
