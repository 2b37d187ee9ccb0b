"""The sheets of an xlsx, xls or ods workbook, as the text that copying their cells would give."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from ..common import limits
from ..common.errors import InputError
from .delimited import MAX_CELLS

ZIP, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how the files start
UNPACKED_BYTES = 5 * limits.FILE_BYTES
_TOO_LARGE = "A sheet spans too many cells. Clear the cells far from its table, or split it."


def unpacked_size(content: bytes) -> int:
    """The size that a file declares once unpacked, which is a measure of the work to read it."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return len(content)


def sheet_texts(content: bytes) -> Iterator[tuple[str, str]]:
    """The name and the text of each visible sheet, read only when it is asked for."""
    import python_calamine as calamine

    if (size := unpacked_size(content)) > UNPACKED_BYTES:
        raise InputError(
            f"This workbook unpacks to {size / 1e6:,.0f} MB, and the limit is "
            f"{UNPACKED_BYTES / 1e6:.0f} MB. Save its table as CSV."
        )
    try:
        parts = {}
        if content.startswith(ZIP):  # reading a member checks that it is no larger than it declares
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                parts = {name: archive.read(name) for name in archive.namelist()}
        percents = _percentages(parts)
        if any(_span(part) > MAX_CELLS for part in parts.values()):
            raise OverflowError("Cell limit")  # before calamine makes room for every cell
        book = calamine.load_workbook(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
                    raise OverflowError("Cell limit")
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                columns = [_texts(column, percents) for column in zip(*rows, strict=True)]
                text = io.StringIO()
                csv.writer(text, "excel-tab").writerows(zip(*columns, strict=True))
                yield about.name, text.getvalue()
    except calamine.PasswordError:
        raise InputError("This workbook has a password: save it again without one.") from None
    except Exception as error:  # a damaged archive can fail anywhere inside the libraries
        if "limit" in str(error):
            raise InputError(_TOO_LARGE) from None
        raise InputError("This file is damaged, or is no xlsx, xls or ods workbook.") from error


def _span(part: bytes) -> int:
    """The cells from A1 to the last filled one, in an xlsx sheet that is wider than column Z."""
    columns = set(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', part))
    width = max((sum((x - 64) * 26**n for n, x in enumerate(c[::-1])) for c in columns), default=0)
    last = re.match(rb'<c r="[A-Z]+(\d+)', part[part.rfind(b'<c r="', 0, part.rfind(b"</c>")) :])
    return width * int(last[1]) if last else 0


def _percentages(parts: dict[str, bytes]) -> dict[float, str]:
    """The numbers that are shown with a % sign, as shown: calamine does not give cells' formats."""
    found = re.findall(rb'"percentage" office:value="([^"]+)', parts.get("content.xml", b""))
    shown = {float(value): f"{100 * float(value):.15g}%" for value in found}
    styles = ElementTree.fromstring(parts.get("xl/styles.xml", b"<none/>"))
    codes = {f.get("numFmtId"): f.get("formatCode", "") for f in styles.iterfind("*/{*}numFmt")}
    codes = {"9": "0%", "10": "0.00%"} | codes
    formats = (codes.get(xf.get("numFmtId"), "") for xf in styles.iterfind("{*}cellXfs/{*}xf"))
    # A quoted or escaped sign is shown without multiplying the number.
    factors = {n: 1 if re.search(r'%"|\\%', f) else 100 for n, f in enumerate(formats) if "%" in f}
    cell = rb' s="(\d+)"(?: t="n")?>(?:<f[^<]*+(?:</f>)?)?<v>([^<]+)'
    for part in parts.values() if factors else ():
        for style, value in (found.groups() for found in re.finditer(cell, part)):
            if factor := factors.get(int(style)):
                shown[float(value)] = f"{factor * float(value):.15g}%"
    return shown


def _texts(column: Sequence[Any], percents: dict[float, str]) -> list[str]:
    if percents and {x in percents for x in column if type(x) is float and x % 1} != {True}:
        percents = {}  # a 1 or a 0.5 in this column is not the 100% or the 50% of another

    def text(cell: Any) -> str:
        if type(cell) is not float:
            return str(getattr(cell, "value", cell))  # an error, such as #N/A, has a value
        digits = percents.get(cell) or repr(cell).removesuffix(".0")
        return digits + "0" * (digits[-4:-3] == "." and digits[-1] != "%")  # 1.1250 is not 1,125

    return [text(cell) for cell in column]
