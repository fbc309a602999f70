"""A program on three pipes, which does not outlive us, and nor does anything that it starts.

Each platform's module has the same names. No call on a `Child` waits longer than it is told to.
"""

import sys

if sys.platform == "win32":
    from tcpverify.engines.child.windows import TOLD_TO_STOP, Child, ending, find_program
else:
    from tcpverify.engines.child.posix import TOLD_TO_STOP, Child, ending, find_program

__all__ = ["TOLD_TO_STOP", "Child", "ending", "find_program"]
