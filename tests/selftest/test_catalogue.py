import pickle
from importlib import import_module
from pkgutil import walk_packages

import pytest

import tcpverify
from tcpverify.checks.base import Check
from tcpverify.checks.registry import all_checks
from tcpverify.evidence.profiles import PROFILES
from tcpverify.selftest.catalogue.index import ENTRIES
from tcpverify.selftest.run import choose, try_entry


@pytest.mark.parametrize("entry", choose((), "quick"), ids=lambda entry: entry.name)
def test_the_quick_profile_judges_it_rightly(entry):
    trial = try_entry(entry)
    assert trial.as_expected, trial.detail
    if entry.one_finding:
        assert trial.findings == (entry.catcher,)


def test_every_check_catches_a_fault_and_every_catcher_is_a_check():
    assert {entry.catcher for entry in ENTRIES} - {None} == {check.id for check in all_checks()}


def test_the_registry_holds_every_check_in_the_package():
    found = set()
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
