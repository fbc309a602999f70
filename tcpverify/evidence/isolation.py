"""Runs Hypothesis inside the product: quietly, by the seed alone, and leaving no files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, configuration, settings
from hypothesis.internal.conjecture import providers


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
def isolated_hypothesis() -> Iterator[None]:
    """Keeps Hypothesis from writing to the user's folder, and from mining loaded modules for
    constants, which would make a seed's cases depend on what happens to be imported."""
    mine = getattr(providers, "_get_local_constants", None)
    home = getattr(configuration, "__hypothesis_home_directory", None)
    with tempfile.TemporaryDirectory() as folder:
        configuration.set_hypothesis_home_dir(Path(folder))
        if mine:
            empty = providers.Constants()  # type: ignore[attr-defined]
            providers._get_local_constants = lambda: empty
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(home)
            if mine:
                providers._get_local_constants = mine
