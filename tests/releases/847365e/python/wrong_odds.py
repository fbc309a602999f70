"""Pair Plus pays 4 to 1 on a flush and 5 to 1 on a straight, not 3 and 6. There is no live table."""

import table
from adapter import *

del open_table
table.PAIR_PLUS.update({table.Kind.FLUSH: 4, table.Kind.STRAIGHT: 5})
