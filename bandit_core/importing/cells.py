"""What the text of one cell means."""

import re
import unicodedata
from collections.abc import Iterable

from ..common.errors import InputError
from ..params.numerals import parse_number

NOTHING = {"", "-", "--", "–", "—", "null", "none", "\\n"}  # which some exports write for 0
MISSING = NOTHING | {"?", ".", "na", "n/a", "n.a.", "<na>", "nan", "#n/a", "#nv"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
MISSING_CODE = re.compile(r"-1|-?(9|9{2,}(\.9+)?|9+[78]|8{3,}|7{3,})")  # as surveys mark no answer
ROUNDED = re.compile(r"([$€£]?\d[\d.,]*) ?([kKmMB]|bn)")  # as dashboards show 12.4K
DATE = re.compile(
    r"\d{1,4}([-/.])\w{1,3}\1\d{2,4}(?!\d)|\d\d?:\d\d|(\d\d? )?\w+\.? (\d\d?, )?20\d\d$"
    r"|20\d\d-\d\d$|(\w+, )?(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) \d\d?\b"
)
_MONEY = r"(?:us|r|ca|a)?\$|[€£¥₹₽₩]|usd|eur|gbp|chf|cad|aud|kr|zł"
_UNIT = re.compile(rf"({_MONEY}) ?(?=[\d.-])|(?<=\d) ?({_MONEY}|ms|s|sec|min|h|pt|kg|g|star)s?$")
_BARE = re.compile(r"-?\d+(?:\.\d+)?")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")


def clean(text: str) -> str:
    """Without the differences that cannot be seen. A ruled line counts as an empty cell."""
    text = unicodedata.normalize("NFC", " ".join(text.strip("\ufeff\u200b").split()))
    return "" if "--" in text and len(text) > 2 and not text.strip("-:+") else text


def is_missing(text: str) -> bool:
    return text.lower() in MISSING


def is_nothing(text: str) -> bool:
    return text.lower() in NOTHING


def is_gap(word: str) -> bool:
    """Among words, "None" may be an arm or an outcome."""
    return is_missing(word) and word.lower() != "none"


def fold(word: str) -> str:
    """The same for all the ways in which people type one word."""
    return unicodedata.normalize("NFKC", word).casefold().rstrip(".")


def counts_up(texts: list[str]) -> bool:
    texts = [text.removesuffix(".") for text in texts]
    return texts in ([str(start + n) for n in range(len(texts))] for start in (0, 1))


def split_unit(text: str) -> tuple[str, str]:
    """'$5.00' as ('5.00', '$'). Brackets are an accountant's minus sign."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\N{MINUS SIGN}", "-")
    text = f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text
    unit = _UNIT.search(text)
    return (text.replace(unit[0], "", 1), unit[1] or unit[2]) if unit else (text, "")


def unclear_mark(text: str) -> str | None:
    """The mark of 1,234 or 1.234, which could set off decimals or thousands."""
    found = _EITHER_WAY.fullmatch(split_unit(text)[0])
    return found[1] if found else None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that these cells prove, if they agree on one."""
    proved = set()
    for text in set(texts):
        marks = re.findall("[.,]", text)
        if marks and not unclear_mark(text) and to_number(text) is not None:
            repeated = marks.count(marks[-1]) > 1  # so it sets off thousands
            proved.add({".": ",", ",": "."}[marks[-1]] if repeated else marks[-1])
    return proved.pop() if len(proved) == 1 else None


def to_number(text: str, decimal: str = ".") -> float | None:
    """The number in a cleaned cell. `decimal` settles only what it leaves unclear: "" in counts."""
    if decimal == "." and _BARE.fullmatch(text):  # most cells, and ten times faster
        return float(text)
    if len(text) > 60:
        return None
    if (rounded := ROUNDED.fullmatch(text)) and (not decimal or rounded[2] in "kKM"):  # 2m: metres?
        factor = to_number(rounded[1], decimal or ".")
        return factor and round(factor * {"k": 1e3, "m": 1e6, "b": 1e9}[rounded[2][0].lower()], 6)
    digits = split_unit(text)[0]
    if unclear := _EITHER_WAY.fullmatch(digits):
        digits = digits.replace(unclear[1], "." if unclear[1] == decimal else "")
    elif digits.endswith("%") and "." not in digits:
        digits = digits.replace(",", ".")
    try:
        return parse_number(digits, whole=digits.count(".") > 1)
    except InputError:
        return None
