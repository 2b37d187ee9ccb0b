"""Which fields of its arguments a rule reads. The loops keep up only those."""

import dis
import functools
import itertools
from typing import Any


@functools.cache
def may_read(function: Any, position: int, *fields: str) -> bool:
    """False only if each use of that argument is plainly `argument.some_other_field`."""
    code = function.__code__
    if position >= code.co_argcount:
        return True
    name = code.co_varnames[position]
    for use, then in itertools.pairwise(dis.get_instructions(code)):
        # From Python 3.13 one instruction may load two names, and the attribute is the second's.
        *earlier, last = (
            use.argval if isinstance(use.argval, tuple) and use.argval else [use.argval]
        )
        is_other_field = (
            then.opname == "LOAD_ATTR" and then.argval not in fields and then.argval[0] != "_"
        )
        if name in earlier or (last == name and not is_other_field):
            return True
    return False
