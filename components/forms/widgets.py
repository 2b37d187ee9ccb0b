"""Small pieces that several forms use."""

import json
from collections.abc import Mapping
from typing import Any

from dash import html


def marks(**attributes: Any) -> dict[str, Any]:
    """Attributes whose names have hyphens."""
    return {name.replace("_", "-"): value for name, value in attributes.items()}


def select(groups: Mapping[str, Mapping[str, str]], value: str, label: str, **more: Any) -> Any:
    """The browser's own drop-down list: groups of values and labels, where "" is no group.

    assets/base.js fills it in. As Dash components, the options of 40 rows would take seconds.
    """
    choices = [[group, list(items.items())] for group, items in groups.items()]
    return html.Select(**marks(data_choices=json.dumps([choices, value]), aria_label=label, **more))
