import pickle
import re
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from importlib import import_module
from pkgutil import walk_packages
from unittest.mock import patch

import pytest

import tcpverify
from tcpverify.evidence.profiles import PROFILES
from tcpverify.judge.checks import payouts
from tcpverify.judge.checks.base import Check
from tcpverify.judge.checks.registry import all_checks
from tcpverify.selftest.catalogue import live_play, progressive_table, rewound
from tcpverify.selftest.catalogue.index import ENTRIES
from tcpverify.selftest.planted import Planted
from tcpverify.selftest.run import choose, try_entry
from tests.memory import BRIEF, LIVE, fewer_hands, fewer_stakes, no_foretelling, planted_in_memory

QUICK = choose((), "quick")
# These stop their process, or need every hand to be asked.
NEED_THE_REAL_THING = {"three-aces-kill", "naming-wears-out", "tires-early", "straight-pays-five", "reference"}
NEED_THE_REAL_THING |= {"no-flush-in-clubs", "split-pair-missed"}
NEED_LONG_PLAY = {entry.name for entry in live_play.shelf.entries} | {"sends-tokens"}
NEED_LONG_PLAY |= {entry.name for entry in QUICK if entry.catcher in ("table.hidden-dealer", "table.whole-deck")}
_BY_CATCHER = {entry.catcher: entry.name for entry in QUICK[::-1]} | {
    e.catcher: e.name for e in QUICK if e.name in NEED_THE_REAL_THING
}
END_TO_END = {*_BY_CATCHER.values(), *NEED_THE_REAL_THING}
END_TO_END |= {entry.name for entry in (*rewound.shelf.entries, *rewound.correct.entries)}  # no kit rewinds in memory
# tests/table plays these only the sessions made for them, which takes a fraction of the time.
PLAYED_APART = {entry.name for entry in progressive_table.shelf.entries} - END_TO_END


@pytest.mark.parametrize(
    "entry", [each for each in QUICK if each.name not in PLAYED_APART], ids=lambda entry: entry.name
)
def test_it_is_judged_rightly(entry):
    """One entry a check is audited in a process of its own, and the rest in memory. Most meet fewer cases."""
    every_stake = entry.catcher in ("payouts.stakes", "payouts.cap", "payouts.whole-units")
    profile = LIVE if entry.name in NEED_LONG_PLAY else BRIEF
    if type(entry.produce) is Planted and entry.name not in END_TO_END:
        in_memory = partial(planted_in_memory, entry.produce, every_stake=every_stake, profile=profile, foretell=True)
        entry = replace(entry, produce=lambda profile: in_memory())
    with ExitStack() as fewer:
        if entry.catcher != "shuffle.predictable" and entry.name not in ("reference", "fair-file"):
            fewer.enter_context(no_foretelling())
        if entry.name in END_TO_END - NEED_THE_REAL_THING:
            fewer.enter_context(fewer_hands())
            fewer.enter_context(patch.dict(PROFILES, quick=profile))
            fewer.enter_context(nullcontext() if every_stake else fewer_stakes())
        trial = try_entry(entry)
    assert trial.as_expected, trial.detail
    if entry.one_finding:
        assert trial.findings == (entry.catcher,)


def test_every_check_catches_a_fault_and_every_catcher_is_a_check():
    assert {entry.catcher for entry in ENTRIES} - {None} == {check.id for check in all_checks()}


def test_the_registry_holds_every_check_in_the_package():
    found = {(check.id, check.rule) for check in payouts.checks()}
    for module in walk_packages(tcpverify.__path__, "tcpverify."):
        if not re.search(r"__main__|\.child\.|\.windows_", module.name):  # these load on one platform only
            for value in vars(import_module(module.name)).values():
                among = value if isinstance(value, tuple | list) else [value]
                found |= {(each.id, each.rule) for each in among if isinstance(each, Check)}
    assert sorted(found) == sorted((check.id, check.rule) for check in all_checks())


def test_the_catalogue_is_large_and_well_formed():
    assert sum(entry.catcher is not None for entry in ENTRIES) >= 60
    assert len({entry.name for entry in ENTRIES}) == len(ENTRIES)
    assert {entry.profile for entry in ENTRIES} == set(PROFILES)
    assert pickle.loads(pickle.dumps(ENTRIES)) == ENTRIES
