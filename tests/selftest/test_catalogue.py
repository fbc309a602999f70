import pickle
from dataclasses import replace
from importlib import import_module
from pkgutil import walk_packages

import pytest

import tcpverify
from tcpverify.evidence.profiles import PROFILES
from tcpverify.judge.checks import payouts
from tcpverify.judge.checks.base import Check
from tcpverify.judge.checks.registry import all_checks
from tcpverify.selftest.catalogue.index import ENTRIES
from tcpverify.selftest.planted import Planted
from tcpverify.selftest.run import choose, try_entry
from tests.memory import planted_in_memory

QUICK = choose((), "quick")
# These stop their process, or need every hand to be asked.
NEED_THE_REAL_THING = {"three-aces-kill", "naming-wears-out", "tires-early", "straight-pays-five", "reference"}
NEED_THE_REAL_THING |= {"no-flush-in-clubs", "split-pair-missed"}
_BY_CATCHER = {entry.catcher: entry.name for entry in QUICK[::-1]} | {
    e.catcher: e.name for e in QUICK if e.name in NEED_THE_REAL_THING
}
END_TO_END = {*_BY_CATCHER.values(), *NEED_THE_REAL_THING}


@pytest.mark.parametrize("entry", QUICK, ids=lambda entry: entry.name)
def test_it_is_judged_rightly(entry):
    """One entry a check goes through the whole quick audit of a process. The rest are observed in memory."""
    if isinstance(entry.produce, Planted) and entry.name not in END_TO_END:
        entry = replace(entry, produce=lambda profile, planted=entry.produce: planted_in_memory(planted))
    trial = try_entry(entry)
    assert trial.as_expected, trial.detail
    if entry.one_finding:
        assert trial.findings == (entry.catcher,)


def test_every_check_catches_a_fault_and_every_catcher_is_a_check():
    assert {entry.catcher for entry in ENTRIES} - {None} == {check.id for check in all_checks()}


def test_the_registry_holds_every_check_in_the_package():
    found = {(check.id, check.rule) for check in payouts.checks()}
    for module in walk_packages(tcpverify.__path__, "tcpverify."):
        if not module.name.endswith("__main__"):
            for value in vars(import_module(module.name)).values():
                among = value if isinstance(value, tuple | list) else [value]
                found |= {(each.id, each.rule) for each in among if isinstance(each, Check)}
    assert sorted(found) == sorted((check.id, check.rule) for check in all_checks())


def test_the_catalogue_is_large_and_well_formed():
    assert sum(entry.catcher is not None for entry in ENTRIES) >= 60
    assert len({entry.name for entry in ENTRIES}) == len(ENTRIES)
    assert {entry.profile for entry in ENTRIES} == set(PROFILES)
    assert pickle.loads(pickle.dumps(ENTRIES)) == ENTRIES
