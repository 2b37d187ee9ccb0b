"""Arms from people's own files, read unasked only where one reading makes sense.

`files` makes a `Sheet`. `shape` finds which way it runs, `naming` the column of arms, `totals` the
rows that are none, and `recognition` the other columns' roles. `layouts` then lists the rewards,
and `laws` makes arms of them. Any step may ask a question, whose choices `reading` tries out.
"""

from .errors import AmbiguousError, Choice, ImportingWarning, ReadingError
from .files import load_sheet
from .plan import LAYOUTS, ROLES
from .reading import Reading, interpret, read_arms
from .sheet import Sheet
