"""What the audit makes of deals under rewinding. The selftest's planted faults show the whole audit."""

import json
import random
import shutil
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import EngineFault
from tcpverify.evidence.predictions import Predictions, Proof
from tcpverify.evidence.record import Evidence
from tcpverify.game.cards import CARDS
from tcpverify.judge.rewound import GLIMPSED, LEARNT, name_next, periods_of, whereabouts
from tcpverify.judge.table.model import TableModel
from tcpverify.kits import tcpverify_kit
from tcpverify.sources.dealing.rewound import Decks, Rounds
from tcpverify.sources.rewinding import try_rewinding
from tcpverify.sources.table.rewound import TableRounds
from tests.memory import BRIEF, STUD, audited, check_of, in_memory
from tests.tools import ROOT, need

SECURE, WEAK, OTHER = random.SystemRandom(), random.Random(), random.Random()
PYTHON, NUMPY = "Python's random module", "NumPy's random module"


@pytest.fixture(autouse=True)
def only_two_generators(monkeypatch):
    """The kit's own search would reach all of pytest's, so WEAK and OTHER stand for the two kinds."""
    for name, generator in {"random": WEAK, "numpy.random": OTHER}.items():
        monkeypatch.setitem(tcpverify_kit._GENERATORS, name, lambda seed, g=generator: [putting_back(g, seed)])


def putting_back(generator, seed):
    state = (generator if seed is None else random.Random(seed)).getstate()
    return lambda: generator.setstate(state)


def kit(**functions):
    return tcpverify_kit._Server(SimpleNamespace(wagers=["ante"], **functions), rewinds=True)


def tried(target, op):
    found = Predictions()
    with target.start() as engine:
        evidence = Evidence(spec=STUD, areas=("shuffle",), profile=BRIEF)
        evidence.hello = engine.hello
        if op == "table":
            dealer = TableRounds(engine, TableModel(STUD, evidence.betting, engine.hello.table, evidence.game))
        else:
            dealer = Decks(engine) if op == "shuffle" else Rounds(engine, evidence.betting)
        try_rewinding([dealer], found)
    assert not target.problems
    return found


def shuffled_by(shuffle):
    return tried(in_memory(lambda: kit(shuffle=shuffle)), "shuffle")


@pytest.mark.parametrize(("width", "in_order"), [(52, True), (6, True), (6, False), (3, False)])
def test_any_permutation_applied_again_and_again_is_named_and_fair_cards_are_not(width, in_order):
    rng = np.random.default_rng(0)
    for step in [np.arange(52), np.roll(np.arange(52), 1), *(rng.permutation(52) for _ in range(20))]:
        decks = [rng.permutation(52)]
        while len(decks) < LEARNT + 50:
            decks.append(decks[-1][step])
        seen = whereabouts(np.array(decks)[:, :width], in_order=in_order)
        assert np.array_equal(name_next(seen[:LEARNT]), seen[LEARNT:])
    fair = rng.permuted(np.tile(np.arange(52), (GLIMPSED, 1)), axis=1)
    assert periods_of(whereabouts(fair[:, :width], in_order=in_order)) is None


@pytest.mark.parametrize(
    ("generators", "named", "them"),
    [([WEAK], PYTHON, "it"), ([OTHER], NUMPY, "it"), ([WEAK, OTHER], f"{PYTHON} and {NUMPY}", "them")],
)
def test_the_proof_names_the_generator_at_fault(generators, named, them):
    ahead = [list(CARDS)]

    def shuffle():
        ahead.append(sorted(CARDS, key=lambda card: sum(each.random() for each in generators)))
        return ahead.pop(0)

    feat = f"With {them} put back to an earlier state, we named the next 50 shuffles before they were dealt."
    assert shuffled_by(shuffle).proofs == [Proof(named, feat, "secrets.SystemRandom", by_rewinding=True)]


def test_deals_that_another_thread_spoils_do_not_hide_the_generator():
    made = count()
    found = shuffled_by(lambda: (WEAK if next(made) % 5 else SECURE).sample(CARDS, 52))
    assert "we named 40 of the next 50 shuffles" in found.proofs[0].feat


def test_a_pattern_that_does_not_go_on_is_no_proof():
    made = count()
    found = shuffled_by(lambda: (WEAK if next(made) < 1 + 108 + 11 else SECURE).sample(CARDS, 52))
    assert (found.proofs, found.untried, found.cases) == ([], [], 158)
    assert found.tried == [f"The cards did not repeat when we put back {PYTHON} and {NUMPY} (if it was loaded)."]


@pytest.mark.parametrize("decks_a_second", [200, 300, 10**6])
def test_cards_that_repeat_by_themselves_are_not_blamed_on_the_generator(decks_a_second):
    made = count()
    found = shuffled_by(lambda: random.Random(next(made) // decks_a_second).sample(CARDS, 52))
    assert (found.proofs, found.tried) == ([], [])
    assert found.untried == [
        "Putting the generator back settled nothing about the shuffles. They repeat even when it is left alone."
    ]


@pytest.mark.parametrize("op", ["shuffle", "rounds"])
def test_secure_cards_that_are_stored_under_a_weak_id_do_not_fail_though_no_result_shows_it(op):
    def adapter():
        stored = {}

        def shuffle():
            return stored.setdefault(WEAK.random(), SECURE.sample(CARDS, 52))

        return kit(shuffle=shuffle, play_round=lambda *_: {"player": (deck := shuffle())[:3], "dealer": deck[3:6]})

    found = tried(in_memory(adapter), op)
    assert (found.proofs, found.tried) == ([], [])
    assert found.untried[0].endswith("The game seemed to answer with an earlier deal.")


@pytest.mark.parametrize("op", ["rounds", "table"])
def test_a_secure_game_that_answers_a_repeated_id_with_the_stored_round_does_not_fail(op):
    stored, balances = {}, count(10**6, -100)

    def deal(bets, decision=None):
        cards = SECURE.sample(CARDS, 6)
        return stored.setdefault(WEAK.random(), {"player": cards[:3], "dealer": cards[3:], "result": -bets["ante"]})

    def decide(dealt, decision):
        return {"dealer": dealt["dealer"], "balance": stored.setdefault(id(dealt), next(balances))}

    def deal_first(bets):
        return {"round": (dealt := deal(bets)), "player": dealt["player"]}

    functions = {"play_round": deal} if op == "rounds" else {"deal": deal_first, "decide": decide}
    found = tried(in_memory(lambda: kit(**functions)), op)
    assert (found.proofs, found.tried) == ([], [])
    assert found.untried[0].endswith("The game seemed to answer with an earlier deal.")


@pytest.mark.parametrize("offered", [None, "random", 7, ["<b>rand</b>", {}], {"random": True}])
def test_an_offer_that_we_do_not_know_is_passed_over(offered):
    server = kit(shuffle=lambda: WEAK.sample(CARDS, 52))
    server._hello["rewinds"] = offered
    assert tried(in_memory(lambda: server), "shuffle") == Predictions()


def test_nothing_that_goes_wrong_under_rewinding_reaches_the_rest_of_the_audit():
    ids = set()

    def play_round(bets, decision):
        if (name := WEAK.random()) in ids:
            raise KeyError("round id taken")
        ids.add(name)
        cards = SECURE.sample(CARDS, 6)
        return {"player": cards[:3], "dealer": cards[3:]}

    def engine(*, rewinds):
        server = kit(shuffle=lambda: SECURE.sample(CARDS, 52), play_round=play_round)
        server._hello["rewinds"] = ["random"] * rewinds

        def reply(line):
            if (request := json.loads(line)).get("rewind") and request["op"] == "shuffle":
                raise EngineFault("The engine died.")
            return server.reply(line)

        return SimpleNamespace(reply=reply)

    profile = BRIEF._replace(decks=1_000)
    plain, rewound = (audited(lambda on=on: engine(rewinds=on), "shuffle", profile=profile) for on in (False, True))
    assert (rewound.verdict, rewound.problems, rewound.findings) == (plain.verdict, plain.problems, [])
    assert rewound.shuffle.attempts[0].samples == plain.shuffle.attempts[0].samples
    detail = check_of(rewound, "shuffle.predictable").detail
    assert "settled nothing about the shuffles. The engine died." in detail
    error = "A case of `rounds` ended in an error: KeyError: 'round id taken'."
    assert f"settled nothing about the rounds. {error}" in detail


def test_an_engine_that_hangs_is_asked_no_more():
    server, asked, found = kit(shuffle=lambda: CARDS), [], Predictions()

    def reply(line):
        asked.append(request := json.loads(line))
        if "rewind" in request:
            raise EngineFault("No reply came.", hung=True)
        return server.reply(line)

    with in_memory(lambda: SimpleNamespace(reply=reply)).start() as engine:
        try_rewinding([Decks(engine), Decks(engine)], found)
    assert ["rewind" in request for request in asked] == [False, False, True]
    assert [each.split(" about the ")[1] for each in found.untried] == [
        "shuffles. No reply came.",
    ] * 2


def test_an_async_game_with_no_chips_is_caught_in_node(tmp_path):
    shutil.copy(ROOT / "tcpverify" / "kits" / "tcpverify_kit.cjs", tmp_path)
    (tmp_path / "adapter.cjs").write_text(f"""
        const {{ serve }} = require("./tcpverify_kit.cjs");
        const deck = {json.dumps(CARDS)};
        let balance = 1e9;
        serve({{
          wagers: ["ante"],
          async deal() {{
            for (let place = 51; place > 0; place--) {{
              const other = Math.floor((await Math.random()) * (place + 1));
              [deck[place], deck[other]] = [deck[other], deck[place]];
            }}
            return {{ round: deck.slice(3, 6), player: deck.slice(0, 3).sort() }};
          }},
          decide: async (dealer) => ({{ dealer, balance: (balance -= 100) }}),
        }});""")
    found = tried(find_engine([need("node"), str(tmp_path / "adapter.cjs")], ""), "table")
    feat = "With it put back to an earlier state, we named the next 50 rounds at the table before they were dealt."
    assert found.proofs == [Proof("JavaScript's Math.random", feat, "crypto.randomInt", by_rewinding=True)]
