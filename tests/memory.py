"""Engines in this process, and the judge on evidence made in memory."""

import random
from contextlib import contextmanager, nullcontext
from threading import Event
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from tcpverify.auditing.heading import heading, now
from tcpverify.auditing.log import audit_log
from tcpverify.auditing.run import Audit, run_audit
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import read_reply
from tcpverify.engines.transport import Output
from tcpverify.evidence import betting
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Purpose
from tcpverify.evidence.profiles import PROFILES
from tcpverify.game.cards import CARDS
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import SpecFile
from tcpverify.judge.review import Review
from tcpverify.judge.verdict import judge
from tcpverify.kits.tcpverify_kit import _Server
from tcpverify.oracle.hands import KIND, hand_index
from tcpverify.oracle.ranking import FLUSH, ranking
from tcpverify.selftest.serve import planted_adapter
from tcpverify.selftest.shuffling import KeyedRandom
from tcpverify.sources.logs.rounds.log import RoundLog
from tcpverify.sources.probing.prober import Prober

STUD = load_spec().spec
BRIEF = PROFILES["quick"]._replace(property_examples=4, table_rounds=300)
LIVE = BRIEF._replace(table_rounds=PROFILES["quick"].table_rounds)  # enough for the tests of the table's cards
_DEALER = KeyedRandom()  # shared by the starts of an engine, which must not repeat each other


class InMemory:
    """A transport to an adapter through the Python kit, or to anything else with its `reply`."""

    pid = None

    def __init__(self, adapter):
        self.server, self.output = adapter if hasattr(adapter, "reply") else _Server(adapter), Output()

    def exchange(self, request, timeout, longest):
        line = self.server.reply(request).encode()
        return read_reply(line), line

    def close(self):
        pass


def in_memory(make_adapter):
    return Target("command", ("memory",), lambda interrupt: InMemory(make_adapter()), 30)


@contextmanager
def fewer_hands():
    """Where the plan asks about all 22,100 hands, keeps every flush or better and one in twelve of the rest."""
    ask_all = Prober.ask_all

    def thinned(asked):
        player, dealer = asked.cards
        if asked.purpose not in (Purpose.EQUALS, Purpose.RANDOM) or len(player) != 22_100:
            return asked
        kept = (ranking().category[KIND[hand_index(player)]] >= FLUSH) | (np.arange(len(player)) % 12 == 0)
        return asked._replace(cards=(player[kept], dealer[kept]))

    with patch.object(
        Prober, "ask_all", lambda self, source, plan, stage: ask_all(self, source, [*map(thinned, plan)], stage)
    ):
        yield


@contextmanager
def fewer_stakes():
    """Keeps the usual, least and greatest stakes, two chips, and one in twelve of the others."""
    varied = Betting.varied

    def thinned(*args):
        stakes = varied(*args)
        return stakes[:3] + stakes[3::12]

    with patch.object(Betting, "varied", thinned), patch.object(betting, "_CHIPS", [100, 2500]):
        yield


@contextmanager
def no_foretelling():
    """Leaves out the search for a weak generator, which takes longer than the rest of most tests."""
    with patch("tcpverify.auditing.dealing.try_each_stream"), patch("tcpverify.auditing.decks.try_to_foretell"):
        yield


def audited(make_adapter, *only, **options):
    """A whole audit of an adapter in this process, on fewer hands and stakes than a real one."""
    return audited_at(in_memory(make_adapter), *only, **options)


def audited_at(target, *only, spec=STUD, profile=BRIEF, seed=1, every_stake=False, foretell=False, **more):
    """The same, for any target."""
    options = {"profile": profile, "only": only, "seed": seed, "jobs": 1, "progress": lambda *_: None}
    _DEALER.seed(seed)
    with (
        fewer_hands(),
        nullcontext() if every_stake else fewer_stakes(),
        nullcontext() if foretell else no_foretelling(),
    ):
        return run_audit(Audit(spec=SpecFile(spec, "memory", ""), target=target, **options, **more))


def planted_in_memory(planted, **options):
    arguments, spec = planted.command()[3:], planted.spec_file().spec
    return audited(lambda: planted_adapter(*arguments), *planted.areas, spec=spec, **options)


def offering(engine, *functions, **declared):
    """An adapter with only these of the engine's functions. It deals from a seed, so that a test is repeatable."""
    names = ("wagers", "stakes", "refusals", "table_seats", "table_actions", "table_bets", *functions)
    engine.shuffle = lambda: _DEALER.sample(CARDS, 52)
    return SimpleNamespace(**{name: getattr(engine, name, None) for name in names} | declared)


def logged(engine, folder, spec=STUD, rounds=4_000, **options):
    """The audit of a log of the engine's play. One hand in three is folded, whatever it holds."""
    dealer, rows = random.Random(1), [",".join(["round_id", "player", "dealer", *spec.wagers, "decision", "net"])]
    for number in range(rounds):
        cards, decision = dealer.sample(CARDS, 6), "play" if number % 3 else "fold"
        bets = {wager: dealer.choice([500, 700, 2500]) for wager in spec.wagers if number % 4 or wager == "ante"}
        net = engine.settle(cards[:3], cards[3:], bets, decision)["net"]
        amounts = [bets.get(wager, 0) for wager in spec.wagers]
        rows.append(",".join(map(str, [number, " ".join(cards[:3]), " ".join(cards[3:]), *amounts, decision, net])))
    (folder / "play.csv").write_text("\n".join(rows))
    log = RoundLog([str(folder / "play.csv")])
    return audit_log(log, SpecFile(spec, "memory", ""), folder, lambda *_: None, Event(), **options)


def judged(evidence):
    return judge(Review(evidence), heading(now(), "memory", evidence.areas))


def having(result, status):
    return {check.id for check in result.checks if check.status == status}


def check_of(result, check_id):
    return next(check for check in result.checks if check.id == check_id)
