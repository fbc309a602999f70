import os
from functools import cache

import pytest

from tests.generators.dealers import COMMANDS, Dealer
from tests.tools import WINDOWS


@pytest.fixture(scope="session")
def dealer(tmp_path_factory):
    """Gives a runtime's dealer, which is started when it is first asked for."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ and not WINDOWS else base) / "dealers"
    folder.mkdir(exist_ok=True)
    started = []

    @cache
    def start(runtime):
        started.append(Dealer(COMMANDS[runtime](folder)))
        return started[-1]

    yield start
    for each in started:
        each.process.communicate()
