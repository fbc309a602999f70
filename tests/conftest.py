import gc
import os

# As the command line does, since many tests audit in this process.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(100_000)


def pytest_collection_finish():
    gc.freeze()
