import csv
import gzip
import json
import sys
from decimal import Decimal

import pytest

from tcpverify.auditing.simulate import Departures, simulate
from tcpverify.cli.simulate import _save
from tcpverify.engines.messages import ProtocolError
from tcpverify.game.cards import any_other_hand
from tcpverify.game.errors import InputError
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.game.wagers import WAGERS, Bet
from tcpverify.oracle.settle import Game
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import TableEngine
from tests import games
from tests.brief import run
from tests.memory import STUD, in_memory, offering
from tests.tools import tcpverify

ADAPTER = """
import json, sys
ops, dealt, settlement, dies_at = json.loads(sys.argv[1])
for line in sys.stdin:
    asked = json.loads(line)
    if asked["id"] == dies_at:
        sys.exit(1)
    if asked["op"] == "hello":
        reply = {"protocol": 1, "ops": ops, "stakes": {"min": 1000, "max": 4000, "step": 1000}}
    elif asked["op"] == "rounds":
        reply = {"results": [dealt] * asked["count"]}
    else:
        assert all(len({(a + b)[i : i + 2] for i in range(0, 12, 2)}) == 6 for a, b in asked["cases"])
        reply = {"results": [settlement] * len(asked["cases"])}
    print(json.dumps({"id": asked["id"], **reply}), flush=True)
"""
RANKER = ReferenceEngine(STUD)
DEAL = {"player": "2c2d9s", "dealer": "AsKd4c"}


def scripted(dealt, *args, ops=("rounds",), settlement=None, dies_at=None):
    script = json.dumps([ops, dealt, settlement, dies_at])
    return run("simulate", "--rounds", 60, *args, "--", sys.executable, "-c", ADAPTER, script)


def by_the_book(hand):
    """Q-6-4 or better, by the reference engine's ranking."""
    return "play" if RANKER.strength(hand.split()) >= RANKER.strength(["Qc", "6d", "4h"]) else "fold"


def rows(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize("side_bet", ["", "six_card_bonus"])
def test_the_reference_log_is_varied_and_settles_as_the_oracle_does(side_bet):
    name = "six-card-royal" if side_bet else DEFAULT_SPEC
    done = tcpverify("simulate", "--rounds", 1003, "--spec", name)
    assert done.returncode == 0
    assert "Every decision was best play." in done.stderr
    log, game = rows(done.stdout), Game.of(load_spec(name).spec)
    assert list(log[0]) == f"round_id player dealer ante pair_plus {side_bet} decision net".split()
    assert [int(row["round_id"]) for row in log] == list(range(1, 1004))
    assert {row["decision"] for row in log} == {"play", "fold", ""}
    assert len({row[side_bet or "pair_plus"] for row in log}) == 4
    for row in log:
        terms = Bet.of({wager: int(Decimal(row.get(wager, 0)) * 100) for wager in WAGERS}, row["decision"])
        lines = game.settle_one(row["player"].replace(" ", ""), row["dealer"].replace(" ", ""), terms)
        assert Decimal(row["net"]) * 100 == sum(lines.values())
        assert row["decision"] in ("", by_the_book(row["player"]))


def played_by(make_adapter, spec=STUD, rounds=300):
    departures = Departures()
    with in_memory(make_adapter).start() as engine:
        return rows("".join(simulate(engine, spec, rounds, lambda *_: None, departures))), departures


class Shoe(ReferenceEngine):
    """Keeps every deal."""

    def __init__(self, spec):
        super().__init__(spec)
        self.deals = []

    def deal(self):
        self.deals.append(super().deal())
        return self.deals[-1]


def chipless(engine, *shown):
    """An adapter of `deal` and `decide` that shows the balance, the result or both, only as a round ends."""
    wallet = [10**7]

    def end(round, decision):
        result = engine.settle(*round, decision)
        wallet[0] += result["net"]
        said = {"balance": wallet[0], "result": result}
        return {"dealer": None if decision == "fold" else round[1]} | {key: said[key] for key in shown}

    def deal(bets):
        round = (*engine.deal(), bets)
        return {"round": round, "player": round[0]} | ({} if bets["ante"] else end(round, None))

    return offering(engine, deal=deal, decide=end)


@pytest.mark.parametrize(
    ("spec", "adapter"),
    [
        (STUD, lambda spec: offering(TableEngine(spec), "play_round", "settle")),
        (STUD, lambda spec: offering(TableEngine(spec), "play_round", "open_table")),
        (load_spec("six-card-royal").spec, lambda spec: offering(TableEngine(spec), "open_table", "settle")),
        (STUD, lambda spec: chipless(ReferenceEngine(spec), "balance")),
        (STUD, lambda spec: chipless(ReferenceEngine(spec), "result")),
    ],
)
def test_every_engine_that_can_be_played_well_is(spec, adapter):
    log, departures = played_by(lambda: adapter(spec), spec)
    assert (len(log), departures) == (300, Departures())
    game = Game.of(spec)
    for row in log:
        assert row["decision"] == ("" if row["ante"] == "0.00" else by_the_book(row["player"]))
        terms = Bet.of({wager: int(Decimal(row.get(wager, 0)) * 100) for wager in WAGERS}, row["decision"])
        player = row["player"].replace(" ", "")
        lines = game.settle_one(player, row["dealer"].replace(" ", "") or any_other_hand(player), terms)
        assert Decimal(row["net"]) * 100 == sum(lines.values())


@pytest.mark.parametrize("functions", [["play_round", "settle"], ["play_round"]])
def test_the_log_holds_every_deal_in_order(functions):
    engine = Shoe(STUD)
    log, departures = played_by(lambda: offering(engine, *functions))
    assert [(row["player"].split(), row["dealer"].split()) for row in log] == engine.deals
    wrong = [row["decision"] for row in log if row["decision"] not in ("", by_the_book(row["player"]))]
    assert wrong == ["play"] * departures.blind_plays
    assert bool(wrong) == ("settle" not in functions)


def test_a_table_that_hides_its_pay_or_refuses_gives_no_log():
    with pytest.raises(ProtocolError, match="to show its pay"):
        played_by(lambda: chipless(ReferenceEngine(STUD)))
    with pytest.raises(ProtocolError, match="refused `deal`"):
        played_by(
            lambda: offering(ReferenceEngine(STUD), deal=lambda bets: False, decide=lambda round, decision: False)
        )


def test_decisions_that_were_not_best_play_are_counted():
    blind = scripted({"player": "2c5d9s", "dealer": "AsKd4c", "result": {"net": 0}})
    assert f"Played where best play folds: {blind.stdout.count(',play,')}, since" in blind.stderr
    own = scripted({**DEAL, "decision": "fold", "result": {"net": 0}})
    assert f"Folded by the engine itself where best play plays: {own.stdout.count(',fold,')}." in own.stderr


@pytest.mark.parametrize(
    ("result", "net"), [({"ante": 1, "net": 123456}, "1234.56"), ({"ante": -7, "play": 2}, "-0.05")]
)
def test_net_is_the_engines_own_and_stakes_are_those_it_takes(result, net):
    log = rows(scripted({**DEAL, "result": result}).stdout)
    assert {row["net"] for row in log} == {net}
    assert {row["ante"] for row in log} == {"0.00", "10.00", "20.00", "40.00"}


def test_a_hidden_fold_with_no_result_is_asked_through_settle():
    log = rows(
        scripted({"player": "2c2d9s", "decision": "fold"}, ops=("rounds", "settle"), settlement={"net": 9}).stdout
    )
    assert {(row["dealer"], row["decision"], row["net"]) for row in log} == {("", "fold", "0.09"), ("", "", "0.09")}


@pytest.mark.parametrize(
    ("dealt", "script", "code", "said"),
    [
        (DEAL, {"ops": ["settle"]}, 2, "does not offer `rounds`"),
        (DEAL, {}, 2, "no net win to log"),
        ({**DEAL, "dealer": "2cKd4c", "result": {"net": 0}}, {}, 3, "two of clubs comes twice"),
        ({**DEAL, "result": {"net": 0.5}}, {}, 3, "cannot be paid"),
        ({**DEAL, "result": {"net": 0}}, {"dies_at": 30}, 3, "No log was written"),
    ],
)
def test_a_log_that_cannot_be_finished_leaves_no_file(tmp_path, dealt, script, code, said):
    done = scripted(dealt, "--out", tmp_path / "log.csv", **script)
    assert (done.returncode, said in done.stderr) == (code, True), done.stderr
    assert not list(tmp_path.iterdir())


def test_gzip_is_written_by_name_and_never_overwritten(tmp_path):
    out = tmp_path / "log.csv.gz"
    assert tcpverify("simulate", "--rounds", 5, "--out", out).returncode == 0
    written = out.read_bytes()
    assert len(rows(gzip.decompress(written).decode())) == 5
    again = tcpverify("simulate", "--out", out)
    assert (again.returncode, "overwrites nothing" in again.stderr) == (2, True)
    assert (list(tmp_path.iterdir()), out.read_bytes()) == ([out], written)


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_file_made_meanwhile_is_kept(tmp_path, monkeypatch, hard_links):
    def no_links(*_):
        raise PermissionError

    def texts():
        yield "ours"
        (tmp_path / "taken.csv").write_text("theirs")

    if not hard_links:
        monkeypatch.setattr("os.link", no_links)
    with pytest.raises(InputError, match="overwrites nothing"):
        _save(texts(), tmp_path / "taken.csv")
    _save(["ours"], tmp_path / "free.csv")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"taken.csv": "theirs", "free.csv": "ours"}


def test_a_missing_folder_is_named(tmp_path):
    done = tcpverify("simulate", "--out", tmp_path / "nowhere" / "log.csv")
    assert (done.returncode, "Cannot write" in done.stderr) == (2, True)


class StackedTable(TableEngine):
    """Every tenth deck gives the first seat the jackpot."""

    decks = 0

    def shuffle(self):
        self.decks += 1
        royal = ["As", "Ks", "Qs"] if self.decks % 10 == 0 else []
        return [card for card in super().shuffle() if card not in royal] + royal


def test_a_progressives_log_has_a_growing_meter_and_envy():
    spec = load_spec("progressive-table").spec
    log, _ = played_by(lambda: StackedTable(spec), spec, rounds=200)
    game, meter, rounds, envied = Game.of(spec), 1_000_000, {}, 0
    meter += 20 * bool(Decimal(log[0]["progressive"]))  # the first seat's bet was tried in a round that is not logged
    for row in log:
        rounds.setdefault(row["round_id"], []).append(row)
    for seats in rounds.values():
        bettors = [row for row in seats if Decimal(row["progressive"])]
        meter += 20 * len(bettors)
        hands = [sorted(row["player"].split()) for row in bettors]
        royals = [hand[0][1] for hand in hands if hand == [rank + hand[0][1] for rank in "AKQ"]]
        for row, hand in zip(bettors, hands, strict=True):
            bet = Bet.of({wager: int(Decimal(row[wager]) * 100) for wager in spec.wagers}, row["decision"]).at(meter)
            own = game.settle_one("".join(hand), row["dealer"].replace(" ", "") or any_other_hand("".join(hand)), bet)
            envy = sum(10_000 if suit == "s" else 2_500 for suit in royals if hand != [rank + suit for rank in "AKQ"])
            assert (Decimal(bettors[0]["meter"]) * 100, Decimal(row["net"]) * 100) == (meter, sum(own.values()) + envy)
            envied += envy > 0
        meter = 100_000 if "s" in royals else meter
    assert envied


def test_an_engine_that_decides_for_the_player_is_logged_as_it_decides():
    spec = games.variant(table={"strategy": "K"})
    log, departures = played_by(lambda: ReferenceEngine(games.variant(table={"strategy": "always"})), spec)
    assert {row["decision"] for row in log} == {"play", ""}
    assert (departures.engines_plays > 0, departures.blind_plays) == (True, 0)
