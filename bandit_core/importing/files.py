"""From a file's bytes, or pasted cells, to a sheet. Nothing is written to disk."""

import re
from dataclasses import replace

import numpy as np

from ..common import limits
from ..common.errors import InputError
from .column import Column
from .delimited import read_sheet
from .errors import listing
from .naming import LIKELY, lists_measures, rank
from .sheet import Sheet, distinct
from .text import separated
from .vocabulary import REWARDS, is_series
from .workbook import XLS, ZIP, sheet_texts

_NOT_A_TABLE = "This file is not a table: it should be CSV, TSV, text, xlsx, xls or ods."
_DOCUMENT = re.compile(r'(?i)\s*(<[!?]|<html|<svg|(\[\s*)?\{\s*["}]|%PDF|\{\\rtf)')


def load_sheet(content: bytes | str) -> Sheet:
    """Decode the bytes of a text file or a workbook, or cells pasted from a spreadsheet."""
    import chardet  # here, like the table libraries, so that `import bandit_core` stays quick

    if len(content) > limits.FILE_BYTES:
        raise InputError(f"This file is past the limit of {limits.FILE_BYTES / 1e6:.0f} MB.")
    if isinstance(content, bytes):
        if content.startswith((ZIP, XLS)):
            return replace(_from_workbook(content), hides_percents=content.startswith(XLS))
        # A table has too few words to tell rare encodings from the ones that spreadsheets write.
        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(content, encoding_era=era, max_bytes=limits.FILE_BYTES)
        if not found["encoding"]:
            raise InputError(_NOT_A_TABLE)
        content = content.decode(found["encoding"], errors="replace")
    text = content.replace("\r\n", "\n").replace("\r", "\n") if "\r" in content else content
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if not text or text.isspace():
        raise InputError("This file is empty.")
    if _DOCUMENT.match(text) or "\0" in text:  # pandas would silently cut a cell short at a NUL
        raise InputError(_NOT_A_TABLE)
    return read_sheet(*separated(text))


def _from_workbook(content: bytes) -> Sheet:
    """The first sheet that holds numbers, with those like it if none has a column of arms."""
    sheets, failure = {}, InputError("This workbook has no visible sheet.")
    for name, text in sheet_texts(content):
        try:
            sheets[name] = read_sheet(text, "\t")
        except InputError as error:  # a cover page may come first
            if not sheets and "limit" in str(failure := error):
                raise
    if not sheets:
        raise failure
    # A title with a year in it, or a page of notes, is not the table if another sheet holds one.
    title = max(sheets, key=lambda n: min(2, sum(len(c.numbers) for c in sheets[n].columns)))
    sheet = sheets[title]
    measures = [c for c in sheet.columns if c.is_numeric or c.meaning in REWARDS]
    shared = [column.name for column in measures if not column.is_index]
    alike = {n: x for n, x in sheets.items() if all(map(x.find, shared)) and _is_one_arm(x)}
    if len(alike) > 1 and title in alike and shared:
        sheet = _joined(sheet, alike)
        sheet.remarks.note(f"The sheets {listing(alike)} have one header: each is an arm.", False)
    else:
        alike = {title: sheet}
    if others := [name for name in sheets if name not in alike and sheets[name].numeric]:
        advice = "For another sheet, paste its cells or save it as a file of its own."
        sheet.remarks.note(f"Read {listing(alike)}, and not {listing(others, 'or')}. {advice}")
    return sheet


def _is_one_arm(sheet: Sheet) -> bool:
    """Whether it has a header, but neither a column of arms, a column an arm, nor a bare list."""
    is_headed = sheet.header or any(c.is_binary or lists_measures(sheet, c) for c in sheet.columns)
    is_list = all(column.meaning in ("mean", "probability", "detail") for column in sheet.columns)
    has_arms = is_list or is_series([c.name for c in sheet.numeric if not c.is_index])
    return bool(is_headed) and not has_arms and all(rank(sheet, c) < LIKELY for c in sheet.columns)


def _joined(first: Sheet, sheets: dict[str, Sheet]) -> Sheet:
    """One below the other, with a column that names each row's sheet."""
    parts, arm = sheets.values(), distinct([*first.names, "Sheet"])[-1]
    cells = {arm: [title for title, part in sheets.items() for _ in part.rows]}
    for name in (name for name in first.names if all(part.find(name) for part in parts)):
        cells[name] = [text for part in parts for text in part[name].texts()]
    columns = [Column(name, np.array(texts, object)) for name, texts in cells.items()]
    return replace(first, columns=columns, rows=np.concatenate([p.rows for p in parts]), arm=arm)
