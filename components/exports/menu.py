"""The Export menu, and the routes that write and open files."""

import dataclasses
from typing import Annotated, Any

import dash_mantine_components as dmc
import flask
from dash import html
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from bandit_core import storage

from ..address import Address
from ..forms.options import control
from ..forms.widgets import marks
from ..hosting.chores import Chores
from ..hosting.shelf import Shelf
from ..study import Study
from ..views import EXPORT_OPTIONS
from ..views.base import Panel
from .files import FORMATS
from .report import report

Range = tuple[FiniteFloat, FiniteFloat] | None


class Order(BaseModel):
    """The browser says what it shows. The server draws it afresh, never from a sent figure."""

    browser: Annotated[str, Field(max_length=64)]
    kind: str
    link: str
    x: Range = None  # where the user has zoomed
    y: Range = None


def layout() -> Any:
    def item(kind: str, label: str = "") -> Any:
        return dmc.MenuItem(label or FORMATS[kind].label, **marks(data_export=kind))

    items = [
        dmc.MenuLabel("This figure"),
        *map(item, ("svg", "png", "pdf")),
        item("copy-image", "Copy image"),
        dmc.MenuLabel("Its numbers"),
        *map(item, ("csv", "latex", "markdown", "caption")),
        dmc.MenuLabel("The experiment"),
        item("report", "HTML report"),
        item("copy-link", "Copy link"),
        *map(item, ("python", "json")),
        item("open", "Open experiment…"),
    ]
    # Mantine puts the ARIA attributes on a target's wrapper, so that is made the button.
    button: Any = {"component": "button", "type": "button", "className": "opener"}
    look: Any = {"position": "bottom-end", "shadow": "md", "returnFocus": True}
    menu = dmc.Menu(
        [dmc.MenuTarget("Export", boxWrapperProps=button), dmc.MenuDropdown(items)],
        width=220,
        transitionProps={"duration": 0},
        **look,
    )
    options = html.Div(list(map(control, EXPORT_OPTIONS)), className="image-settings")
    settings = dmc.Popover(
        [dmc.PopoverTarget("Image size", boxWrapperProps=button), dmc.PopoverDropdown(options)],
        keepMounted=True,
        trapFocus=True,
        **look,
    )
    return html.Div([settings, menu], className="export")


def register(server: flask.Flask, base: str, shelf: Shelf, chores: Chores) -> None:
    def panel_of(address: Address) -> Panel:
        """With the runs that have ended. An export starts no work."""
        return address.view(Study(address.experiment, shelf), address.values).panel()

    @server.post(f"{base}export")
    def export() -> flask.Response:
        try:
            order = Order.model_validate_json(flask.request.get_data())
        except ValidationError:
            flask.abort(400)
        if order.kind not in (*FORMATS, "report"):
            flask.abort(404)
        address = Address.from_link(order.link)
        with chores.turn(order.browser):
            if order.kind == "report":
                return _download(report(address, panel_of), "report.html", "text/html")
            kind = FORMATS[order.kind]
            is_experiment = order.kind == "json"  # so it can be saved whatever the tab's state
            panel = Panel() if is_experiment else _zoomed(panel_of(address), order)
            stem = "experiment" if is_experiment else address.values["tab"]
            return _download(kind.write(address, panel), stem + kind.suffix, kind.mimetype)

    @server.post(f"{base}open")
    def open_saved() -> dict[str, str]:
        """The link of a saved experiment. All of it is checked before the page changes."""
        return {"link": Address.from_keys(storage.read_file(flask.request.get_data())).link}


def _zoomed(panel: Panel, order: Order) -> Panel:
    for name, ends in (("x", order.x), ("y", order.y)):
        if panel.chart and ends and ends[0] != ends[1]:
            axis = getattr(panel.chart, name)
            if min(ends) > 0 or not axis.log:
                zoomed: Any = {name: dataclasses.replace(axis, range=ends)}
                panel.chart = dataclasses.replace(panel.chart, **zoomed)
    return panel


def _download(content: bytes | str, name: str, mimetype: str) -> flask.Response:
    disposition = {"Content-Disposition": f'attachment; filename="bandit-{name}"'}
    return flask.Response(content, mimetype=mimetype, headers=disposition)
