"""Each law breaks on an engine that breaks it, with no help from the oracle, and holds on a correct one."""

import re
from pathlib import Path

import pytest

import tcpverify
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.profiles import PROFILES
from tcpverify.evidence.record import Evidence
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.judge.laws import LAWS
from tcpverify.judge.tally import Tally
from tcpverify.oracle.settle import Game
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.report.page import draw_page
from tcpverify.selftest.planted import Edited
from tcpverify.selftest.run import choose
from tcpverify.sources.probing import properties
from tcpverify.sources.probing.prober import Prober
from tcpverify.sources.table import play
from tests.memory import STUD, audited, having, in_memory, offering, planted_in_memory


def tried(engine, *names, spec=STUD, seed=1, profile=PROFILES["quick"]):
    with in_memory(lambda: engine).start() as running, pytest.MonkeyPatch.context() as patch:
        patch.setattr(properties, "LAWS", [law for law in LAWS if law.name in names or not names])
        evidence = Evidence(spec=spec, areas=("hands", "payouts"), hello=running.hello, profile=profile)
        return list(properties.try_laws(Prober(Supervisor(running), Tally(spec)), evidence, Game.of(spec), seed))


class FirstAlwaysWins(ReferenceEngine):
    def order(self, first, second):
        return 1


class Circular(ReferenceEngine):
    def order(self, first, second):
        step = (first.strength[0] - second.strength[0]) % 3
        return (super().order(first, second), 1, -1)[step]


class SpadesAreTrumps(ReferenceEngine):
    def strength(self, cards):
        return (sum(card[1] == "s" for card in cards), *super().strength(cards))


class FirstCardDecides(ReferenceEngine):
    minds_card_order = True

    def strength(self, cards):
        return (ord(cards[0][0]), *super().strength(cards))


class SuitsBreakTies(ReferenceEngine):
    def strength(self, cards):
        return (*super().strength(cards), *sorted(cards))


class RoundsToTens(ReferenceEngine):
    def side_bet(self, wager, stake, line):
        return super().side_bet(wager, stake, line) // 10 * 10


class LostBesideAnAnte(ReferenceEngine):
    def pair_plus(self, stake, player, outcome):
        return -stake if outcome else super().pair_plus(stake, player, outcome)


class Stacks(ReferenceEngine):
    def odds(self, table, line):
        extra = {"straight_flush": "straight", "three_of_a_kind": "pair"}.get(line)
        return super().odds(table, line) and super().odds(table, line) + (super().odds(table, extra) or 0)


BREAKERS = {
    "total": FirstAlwaysWins,
    "transitive": Circular,
    "blind-to-suits": SpadesAreTrumps,
    "blind-to-card-order": FirstCardDecides,
    "equal-hands-tie": SuitsBreakTies,
    "ties": SuitsBreakTies,
    "linear": RoundsToTens,
    "additive": LostBesideAnAnte,
    "one-prize": Stacks,
}


@pytest.mark.parametrize("name", [law.name for law in LAWS])
def test_a_law_can_fail(name):
    [law] = tried(BREAKERS[name](STUD), name)
    assert (law.status, bool(law.shown)) == ("fail", True)


@pytest.mark.parametrize("name", built_in_specs())
def test_every_law_holds_in_a_correct_game(name):
    spec = load_spec(name).spec
    laws = tried(ReferenceEngine(spec), spec=spec)
    assert [(law.name, law.status) for law in laws if law.status != "pass" or not law.examples] == []


def test_laws_need_no_oracle():
    """A game that is consistent keeps every law, though it is not the game that was printed."""
    other = ReferenceEngine(Edited(rules={"ace_low_straight": "none"}, pays={"pair_plus": {"flush": 4}}).load())
    assert {law.status for law in tried(other)} == {"pass"}


def test_the_seed_alone_chooses_the_examples():
    first, again, other = (tried(ReferenceEngine(STUD), "linear", "total", seed=seed) for seed in (5, 5, 6))
    assert first == again != other


def test_the_report_lists_each_law_with_its_examples():
    result = audited(lambda: offering(ReferenceEngine(STUD), "compare", "settle"), "hands", "payouts")
    page = draw_page(result).replace("&#39;", "'")
    assert [law.name for law in result.laws if law.statement in page and law.shown] == [law.name for law in LAWS]


@pytest.mark.parametrize("name", ["comparison-remembered", "settlement-remembered"])
def test_a_fault_that_only_a_law_catches(name, monkeypatch):
    [entry] = choose((name,), "quick")
    assert entry.catcher in having(planted_in_memory(entry.produce), "fail")
    monkeypatch.setattr(properties, "LAWS", ())
    assert planted_in_memory(entry.produce).verdict == "pass"


def test_a_fault_that_only_the_state_machine_catches(monkeypatch):
    [entry] = choose(("clear-after-a-refusal",), "quick")
    profile = PROFILES["quick"]
    assert planted_in_memory(entry.produce, profile=profile).findings[0].check == entry.catcher
    monkeypatch.setattr(play, "explore", lambda *_, **__: None)
    assert planted_in_memory(entry.produce, profile=profile).verdict == "pass"


def test_only_public_modules_of_hypothesis_are_used():
    source = "".join(path.read_text() for path in Path(tcpverify.__file__).parent.rglob("*.py"))
    public = {"", ".configuration", ".errors", ".stateful"}
    assert set(re.findall(r"(?:from|import) hypothesis([.\w]*)", source)) == public
