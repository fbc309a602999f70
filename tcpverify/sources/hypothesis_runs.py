"""Runs Hypothesis inside the product: quietly, by the seed alone, and leaving no files."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import Flaky

# Hypothesis likes to draw constants that it finds in loaded modules, which would make a seed's cases depend on what
# happens to be imported. None lies this far out.
_OFFSET = 7 * 10**17 + 7 * 10**12
_PACKAGE = Path(__file__).parents[1]


class Falsified(Exception):
    """Tells Hypothesis that an example failed, so that it looks for a simpler one."""


@lru_cache(256)
def _integers(count: int) -> st.SearchStrategy[int]:
    return st.integers(_OFFSET, _OFFSET + count - 1)


def numbers(data: st.DataObject) -> Callable[[int], int]:
    """A function that draws a whole number below the count given. Its draws shrink toward 0."""
    return lambda count: data.draw(_integers(count)) - _OFFSET


def quiet_settings(examples: int, **more: Any) -> settings:
    return settings(
        settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        print_blob=False,
        report_multiple_bugs=False,
        verbosity=Verbosity.quiet,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        **more,
    )


@contextmanager
def searching() -> Iterator[None]:
    """Keeps Hypothesis's files out of the user's folder, and its failure in: the caller has recorded what failed."""
    # What it finds in a checkout's modules is kept beside their bytecode, as finding it again takes a second.
    kept = _PACKAGE / "__pycache__" / "hypothesis" if (_PACKAGE.parent / "pyproject.toml").is_file() else None
    with ExitStack() as stack, suppress(Falsified, Flaky):
        folder = os.devnull  # the files are only a cache, so a full temporary folder need not stop an audit
        with suppress(OSError):
            folder = stack.enter_context(tempfile.TemporaryDirectory())
        set_hypothesis_home_dir(kept or folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
