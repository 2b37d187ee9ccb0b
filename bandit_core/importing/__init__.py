"""Arms from people's own files. See docs/importing.md.

The table libraries are imported where they are called, so that `import bandit_core` stays quick.
"""

from .errors import AmbiguousError, ImportingWarning, ReadingError
from .plan import LAYOUTS, ROLES
from .reading import Reading, interpret, read_arms
from .sheet import Sheet, load_sheet
