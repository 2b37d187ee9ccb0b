"""The public calls: from a sheet or a file to arms, or to a question with its choices."""

import copy
import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError

from ..arms.base import Arm
from ..common import limits
from ..common.errors import InputError, quote
from .errors import AmbiguousError, Choice, ImportingWarning, ReadingError, Remarks
from .files import load_sheet
from .laws import Sample, make_arms, tally
from .layouts import observe
from .plan import ROLES, Options, Plan
from .recognition import recognise
from .shape import arrange
from .sheet import Sheet

_MOST_CHOICES = 12


@dataclass
class Reading(Remarks):
    """The arms of a sheet, how they were found, and the remarks on that."""

    layout: str  # a key of LAYOUTS
    columns: list[str]  # every name that can be chosen; of the rows, if the table is transposed
    chosen: dict[str, str]  # from role to column
    arms: list[Arm]
    sizes: list[int | None]  # None where the file does not say


def interpret(sheet: Sheet, /, **options: Any) -> Reading:
    """Read a sheet as arms, with the options of `read_arms`, or raise a `ReadingError`."""
    plan = _plan(sheet, options)
    try:
        samples = _samples(plan)
        arms = make_arms(samples, plan)
    except InputError as error:
        failure = _explained(sheet, options, error)
        failure.columns, failure.chosen = _columns(sheet, plan)
        raise failure from None
    if len(arms) == 1 < len(sheet.rows) and not any(options.values()):
        plan.note("Only one arm was found: if there are more, choose the layout.")
    layout, sizes = "transposed" if plan.sideways else str(plan.layout), [s.size for s in samples]
    remarks = {name: getattr(plan, name) for name in vars(sheet.remarks)}
    return Reading(layout, *_columns(sheet, plan), arms, sizes, **remarks)


def _plan(sheet: Sheet, given: dict[str, Any]) -> Plan:
    given = {name: value for name, value in given.items() if value is not None and value != ""}
    roles = {role: str(given.pop(role)) for role in ROLES["transposed"] if role in given}
    try:
        options = Options(**given)
    except ValidationError as error:
        name, cause = str(error.errors()[0]["loc"][0]), error.errors()[0]["msg"]
        failure = ReadingError(f"{name} cannot be {quote(given[name])}. {cause}.", name)
        failure.columns = sheet.names
        raise failure from None
    roles = {r: name for r, name in roles.items() if r in ROLES[options.layout or "transposed"]}
    layout = None if options.layout == "transposed" else options.layout
    return Plan(sheet, options, roles, layout, **copy.deepcopy(vars(sheet.remarks)))


def _samples(plan: Plan) -> list[Sample]:
    arrange(plan)
    recognise(plan)
    return tally(plan, observe(plan))


def _columns(sheet: Sheet, plan: Plan) -> tuple[list[str], dict[str, str]]:
    """The names that the user can choose from, and the one in each role."""
    names = plan.sheet.names if plan.sideways else sheet.names
    return names, {role: name for role, name in plan.roles.items() if name in names}


def _explained(sheet: Sheet, options: dict[str, Any], error: InputError) -> ReadingError:
    """A question gets what each choice would give. If none gives arms, it is a plain refusal."""
    choices: list[Choice] = []
    causes = []
    for choice in error.choices if isinstance(error, AmbiguousError) else ():
        try:
            samples = _samples(_plan(sheet, options | choice.options))
            means = [f"{s.mean:.4g}" + f" ({s.name[:30]})" * bool(s.name) for s in samples[:4]]
            more = f" and {len(samples) - 4:,} more" * (len(samples) > 4)
            choices.append(choice._replace(outcome=f"the means {', '.join(means)}{more}"))
        except AmbiguousError as further:
            choices.append(choice._replace(outcome=f"another question: {further.question}"))
        except InputError as refusal:
            causes.append(str(refusal))
        if len(choices) == _MOST_CHOICES:
            break
    if choices:
        return AmbiguousError(error.args[0], str(error.field), choices)
    if causes and error.field not in ("arm", "layout", "top"):
        return ReadingError(causes[0], error.field)
    return ReadingError(" ".join([error.args[0], *causes[:1]]), error.field)


def read_arms(path: str | os.PathLike[str] | BinaryIO, **options: Any) -> list[Arm]:
    """Read the arms of a CSV, TSV, text, xlsx, xls or ods file, in the file's order.

    `path` may also be a file that is open in binary mode. The options `arm`, `reward`, `trials`,
    `successes` and `failures` name columns, `layout` is a key of `importing.LAYOUTS`, and `top`
    keeps only that many of the most sampled arms. If several readings make sense, an
    `AmbiguousError` lists the options for each. One `ImportingWarning` tells of rows that were
    skipped, laws that were binned and anything that was assumed. See docs/importing.md.
    """
    enough = limits.FILE_BYTES + 1  # to see that a file is too large, without reading it all
    if isinstance(path, str | os.PathLike):
        with Path(path).open("rb") as file:
            content = file.read(enough)
    elif hasattr(path, "read"):
        content = path.read(enough)
    else:
        raise InputError(f"path must be a path or an open file, not {quote(path)}", "path")
    reading = interpret(load_sheet(content), **options)
    if reading.warnings:
        warnings.warn(" ".join(reading.warnings), ImportingWarning, stacklevel=2)
    return reading.arms
