"""What the dialog shows for a file: its arms, a question with its choices, or a refusal."""

import threading
from typing import Any, NamedTuple

from bandit_core import importing
from bandit_core.analysis.results import rounded
from bandit_core.analysis.tables import Table
from bandit_core.common.errors import InputError
from bandit_core.importing.totals import TOTALS
from bandit_core.io import notation

from .comparison import comparison_keys

KEPT_SECONDS = 600
MOST_SHEETS = 64
MOST_CELLS = 5 * 10**6  # in all the sheets that are kept. The newest is kept whatever its size.
_MOST_SHOWN = 200


class Request(NamedTuple):
    key: str
    content: bytes | None  # None, if it was sent before
    is_pasted: bool
    options: dict[str, Any]


class Previews:
    """Keeps the latest sheets in memory, so that another choice of columns parses nothing."""

    def __init__(self) -> None:
        self._sheets: dict[str, tuple[importing.Sheet, threading.Timer]] = {}
        self._lock = threading.Lock()

    def preview(self, request: Request) -> dict[str, Any]:
        key, content, is_pasted, options = request
        reply: dict[str, Any] = {"key": key, "layouts": importing.LAYOUTS, "roles": importing.ROLES}
        try:
            sheet = self._forget(key)
            if sheet is None:
                if content is None:
                    return {"forgotten": True}
                sheet = importing.load_sheet(
                    content.decode(errors="replace") if is_pasted else content
                )
            self._keep(key, sheet)
            return reply | _arms(importing.interpret(sheet, **options))
        except importing.ReadingError as error:
            reply |= {"columns": error.columns, "chosen": error.chosen}
            if isinstance(error, importing.AmbiguousError):
                choices = [choice._asdict() for choice in error.choices]
                return reply | {"question": error.question, "choices": choices}
            return reply | {"fault": str(error)}
        except InputError as error:
            return {"fault": str(error)}

    def _keep(self, key: str, sheet: importing.Sheet) -> None:
        timer = threading.Timer(KEPT_SECONDS, self._forget, [key])
        timer.daemon = True
        with self._lock:
            self._sheets[key] = (sheet, timer)
            newest_first = [(name, kept) for name, (kept, _) in reversed(self._sheets.items())]
        timer.start()
        cells = 0
        for age, (name, kept) in enumerate(newest_first):
            cells += len(kept.rows) * len(kept.columns)
            if age and (age >= MOST_SHEETS or cells > MOST_CELLS):
                self._forget(name)

    def _forget(self, key: str) -> importing.Sheet | None:
        with self._lock:
            sheet, timer = self._sheets.pop(key, (None, None))
        if timer:
            timer.cancel()
        return sheet


def _arms(reading: importing.Reading) -> dict[str, Any]:
    shown = enumerate(zip(reading.arms[:_MOST_SHOWN], reading.sizes, strict=False), 1)
    rows = [
        [str(n), arm.name or "", arm.title, rounded(arm.mean, 5), f"{size:,}" if size else ""]
        for n, (arm, size) in shown
    ]
    sentences = [*reading.notes, *reading.skipped]
    if len(reading.arms) > _MOST_SHOWN:
        sentences.append(f"The first {_MOST_SHOWN} arms are shown.")
    return {
        "columns": reading.columns,
        "chosen": reading.chosen | {"layout": reading.layout},
        "count": len(reading.arms),
        "arms": notation.spell_list(reading.arms, "\n"),
        "comparison": comparison_keys(reading),
        "table": Table(["#", "Name", "Law", "Mean", "Sample size"], rows, "rllrr").html(),
        "remarks": [
            {"text": text, "warns": text in reading.warnings, "totals": TOTALS in text}
            for text in sentences
        ],
    }
