"""Whole audits of a server with a progressive, and limits of its own on each spot."""

from tcpverify import audit
from tests import games
from tests.engines.api.casino import Casino, described
from tests.engines.api.house import serving
from tests.memory import having

NAME = "progressive-table"
TABLE = games.game(NAME)
CHECKS = {"table.limits", "table.refusals", "table.meter", "table.jackpot"}


def audited(house, folder, monkeypatch):
    monkeypatch.setattr("tcpverify.sources.table.hostile_client._PRYING_ROUNDS", 10)
    monkeypatch.setattr("tcpverify.sources.table.play.most_rounds_to_run_down", lambda _: 20)
    with serving(house, folder, described(TABLE)) as file:
        return audit(api=file, spec=NAME, profile="quick", rounds=60)


def test_an_honest_server_passes_the_checks_that_few_rounds_can_settle(tmp_path, monkeypatch):
    result = audited(Casino(TABLE), tmp_path, monkeypatch)
    assert (result.findings, result.problems) == ([], [])
    assert having(result, "pass") >= CHECKS


def test_each_fault_fails_its_own_check(tmp_path, monkeypatch):
    house = Casino(TABLE, share=0, withheld=100)
    house.rules["pair_plus"] = house.rules["ante"]
    house.rules["progressive"] = house.rules["progressive"]._replace(needs=())
    said = {finding.check: finding.sentence for finding in audited(house, tmp_path, monkeypatch).findings}
    assert said.keys() == CHECKS, said
    assert "Pair Plus, whose maximum is 100.00" in said["table.limits"]
    assert "lacks its Ante or Pair Plus (Progressive)" in said["table.refusals"]
    assert "stood still" in said["table.meter"]
    assert "for a jackpot whose meter stood at" in said["table.jackpot"]
