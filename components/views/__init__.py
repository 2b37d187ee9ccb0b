"""One file a tab. To add a tab, write a `View` and list it here."""

from .base import Option, View
from .draws import Draws
from .play import Play
from .regret import Regret
from .replay import Replay
from .spread import Spread
from .sweep import Sweep

VIEWS: dict[str, type[View]] = {
    view.key: view for view in (Regret, Draws, Spread, Sweep, Replay, Play)
}
TAB = Option("tab", "Tab", "hidden", "regret", {key: key.title() for key in VIEWS})
EXPORT_OPTIONS = (
    Option(
        "size", "Size", "segments", "page", {"column": "Column", "page": "Page", "slide": "Slide"}
    ),
    Option("titled", "Title", "switch", "on"),
    Option(
        "title", "Own title", "text", shown=lambda values, _: values["titled"] == "on", width=150
    ),
)
OPTIONS = (TAB, *(option for view in VIEWS.values() for option in view.options), *EXPORT_OPTIONS)
