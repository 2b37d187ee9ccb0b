"""The law of the final regret, over runs."""

import numpy as np

from .chart import Axis, Chart, Points, Series, Style, fit
from .subject import Subject

_TITLE = "Final regret of each run"
_MEAN = Style("#1a1d21", marker="diamond", hollow=True)


def _regret_axis(subject: Subject, log: bool) -> Axis:
    finals = [entrant.result.final_regret for entrant in subject.entrants]
    high = max(final.max() for final in finals) or 1.0
    if log:
        low = min(final[final > 0].min(initial=high) for final in finals)
        return Axis("Final regret", True, (low / 1.3, high * 1.3))
    return Axis("Final regret", range=(-0.01 * high, 1.03 * high))


def box_chart(subject: Subject, log: bool) -> Chart:
    series, x = [], _regret_axis(subject, log)
    assert x.range
    places = np.arange(1, len(subject.entrants) + 1)
    for place, (label, style, result) in zip(places, subject.entrants, strict=True):
        final = np.sort(np.maximum(result.final_regret, x.range[0]))
        box = np.quantile(final, [0.05, 0.25, 0.5, 0.75, 0.95])
        series.append(Series("box", label, Points(box, np.full(5, place)), style, legend=False))
        beyond = np.unique(final[(final < box[0]) | (final > box[-1])])
        beyond = beyond[
            np.unique(np.linspace(0, len(beyond) - 1, min(len(beyond), 100), dtype=int))
        ]
        dots = style._replace(marker="circle", weight=0.45)
        series.append(
            Series(
                "markers", label, Points(beyond, np.full(len(beyond), place)), dots, legend=False
            )
        )
    means = np.array([entrant.result.regret[-1] for entrant in subject.entrants])
    series.append(Series("markers", "Mean", Points(means, places), _MEAN))
    y = Axis("Policy", range=(len(places) + 0.6, 0.4), labels=[e.label for e in subject.entrants])
    return Chart(
        _TITLE, subject.subtitle, x, y, series, "Boxes: quartiles, with whiskers at 5% and 95%"
    )


def histogram_chart(subject: Subject, log: bool) -> Chart:
    x = _regret_axis(subject, log)
    assert x.range
    bins = int(np.clip(2 * np.sqrt(subject.entrants[0].result.runs), 10, 60))
    edges = np.geomspace(*x.range, bins + 1) if log else np.linspace(0, x.range[1], bins + 1)
    series = []
    for label, style, result in subject.entrants:
        counts, _ = np.histogram(np.maximum(result.final_regret, edges[0]), edges)
        points = Points(
            np.append(edges[0], edges), np.concatenate([[0], counts / result.runs, [0]])
        )
        series.append(Series("steps", label, points, style, runs=result.runs))
    y = Axis("Share of runs", range=fit("", series, log=False).range, percent=True)
    return Chart(_TITLE, subject.subtitle, x, y, series)


def ecdf_chart(subject: Subject, log: bool) -> Chart:
    series, x = [], _regret_axis(subject, log)
    assert x.range
    for label, style, result in subject.entrants:
        final = np.sort(np.maximum(result.final_regret, x.range[0]))
        values = np.unique(final[np.linspace(0, len(final) - 1, 500, dtype=int)])
        shares = np.searchsorted(final, values, side="right") / len(final)
        points = Points(
            np.concatenate([values[:1], values, [x.range[1]]]), np.concatenate([[0], shares, [1]])
        )
        series.append(Series("steps", label, points, style, runs=result.runs))
    y = Axis("Runs with at most this regret", range=(0, 1.02), percent=True)
    return Chart(_TITLE, subject.subtitle, x, y, series)
