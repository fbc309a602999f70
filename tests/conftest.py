import gc
import os
import sys

import pytest

from tests.posix_only import POSIX_ONLY

# As the command line does, since many tests audit in this process.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: "under_wine" not in item.nodeid)  # the longest, which would end the run by itself
    for reason, names in POSIX_ONLY.items() if sys.platform == "win32" else ():
        for item in items:
            if any(name in item.nodeid for name in names):
                item.add_marker(pytest.mark.skip(reason=f"POSIX only: {reason}"))


def pytest_collection_finish():
    gc.freeze()
