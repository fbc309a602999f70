"""Descriptions of servers whose games have the rules that casinos really offer."""

import json

import pytest

from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.betting import Betting
from tcpverify.game.cards import CARD_NUMBERS
from tcpverify.game.errors import InputError
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.sources.trial import FEW_ROUNDS, play_trial
from tcpverify.sources.trial_rounds import disagreements, games_of
from tests import games
from tests.engines.api.casino import Casino, described
from tests.engines.api.house import SPEC, do, started

TABLE = games.game("progressive-table")
BETS = {"ante": 500, "progressive": 100}
LINES = ("ante", "play", "ante_bonus", "pair_plus", "progressive")
PAID = ", ".join(f'{line} = "round.returned.{line}"' for line in LINES)
IN_CENTS = {"show_meter": int}


def declared(line):
    return ("format = 1\n", f"format = 1\n{line}\n")


def paying(more=""):
    return ('dealer = "round.dealer"\n', f'dealer = "round.dealer"\npayouts = {{ {PAID}{more} }}\n')


def in_whole_units(minor):
    return minor // 100


def trial(tmp_path, spec, edits=(), **habits):
    house = Casino(spec, **habits)
    with started(house, tmp_path, described(spec, *edits)) as engine:
        tried = play_trial(engine, spec, Betting.allowed(spec, engine.hello))
    assert len(tried) == sum(request.path == "/rounds" for request in house.requests)  # none was refused
    return tried


@pytest.fixture
def few_rounds(monkeypatch):
    monkeypatch.setattr("tcpverify.sources.trial.MOST_ROUNDS", FEW_ROUNDS)


@pytest.mark.parametrize("name", games.NAMES)
def test_what_init_writes_fits_an_honest_server_of_each_game(tmp_path, name):
    tried = trial(tmp_path, spec := games.game(name))
    assert disagreements(tried, games_of(spec)) == 0
    assert len(tried) < 2 * FEW_ROUNDS
    assert len(set(tried[0].bets.values())) == len(spec.wagers)


@pytest.mark.parametrize("name", ["unqualified-push", "fractions", "teen-patti", "three-card-brag", "pair-pushes"])
def test_a_server_of_the_usual_game_is_left_to_the_judge(tmp_path, few_rounds, name):
    spec = games.game(name)
    assert disagreements(trial(tmp_path, spec, engine=ReferenceEngine(SPEC)), games_of(spec))


class FreeProgressive(ReferenceEngine):
    def progressive(self, stake, player, outcome):
        return 0


def test_a_progressive_that_feeds_the_meter_is_not_taken_as_misnamed(tmp_path, few_rounds):
    assert disagreements(trial(tmp_path, TABLE, engine=FreeProgressive(TABLE)), games_of(TABLE)) > FEW_ROUNDS


@pytest.mark.parametrize(
    ("edits", "habits"),
    [
        ([declared('meter_format = "minor"')], IN_CENTS),
        ([], {"show_meter": in_whole_units}),
        ([], {"share": 0}),
        ([], {"share": 1}),
        ([declared('payout_format = "returned"'), paying(', envy = "round.envy"')], {}),
        ([('"10D"', '"rank_major"')], {"card": CARD_NUMBERS.get}),
        (
            [declared('card_fields = { rank = "r", suit = "of.s" }'), ('"10D"', '"Td"')],
            {"card": lambda card: {"r": card[0], "of": {"s": card[1]}}},
        ),
    ],
)
def test_a_right_description_of_a_progressive_is_not_blamed(tmp_path, edits, habits):
    tried = trial(tmp_path, TABLE, edits, **habits)
    assert disagreements(tried, games_of(TABLE)) == 0
    assert 1_000_000 <= tried[-1].meter < 1_010_000
    assert [each.player for each in tried if each.as_round().stacked] == ["9cTcJc", "8d8h8s"]


@pytest.mark.parametrize(
    ("edits", "habits", "says"),
    [
        ([], IN_CENTS, 'meter_format: .* minor units. Write meter_format = "minor"'),
        ([declared('meter_format = "minor"')], {}, 'Write meter_format = "decimal"'),
        ([declared('meter_format = "minor"')], {"show_meter": in_whole_units}, 'Write meter_format = "decimal"'),
        ([declared('meter_format = "minor"')], {"share": 0}, 'Write meter_format = "decimal"'),
        ([("jackpot.amount", "jackpot.amonut")], {}, "deal.meter: .* Did you mean amount"),
        ([("jackpot.amount", "jackpot")], {}, "deal.meter: .* not an amount of money"),
        ([("jackpot.amount", "wallet.balance")], {}, "play.meter: gives the wallet's balance"),
        ([('progressive = "', 'jackpot = "')], {}, "deal: .* ignore {progressive}"),
        ([paying(), declared('payout_format = { progressive = "returned" }')], {}, 'payout_format = "returned"'),
        ([('"10D"', '"Td"')], {}, "stack: the server answered the hook with .*422.* `card_format`"),
        (
            [
                (
                    'player = "{player_cards}", dealer = "{dealer_cards}" }\n',
                    'dealer = "{player_cards}", player = "{dealer_cards}" }\n',
                )
            ],
            {},
            "stack: the player was to get 9cTcJc, and the next deal gave Ah7d2s",
        ),
    ],
)
def test_a_mistake_about_the_progressive_is_named(tmp_path, few_rounds, edits, habits, says):
    with pytest.raises(ProtocolError, match=says):
        trial(tmp_path, TABLE, edits, **habits)


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        (('"{dealer_cards}"', '"{dealer_1}"'), "stack: never sends the dealer's hand"),
        (('{ round = "round.id"', '{ player_1 = "a", round = "round.id"'), "deal.keep.player_1: .* has a meaning"),
        (declared('card_fields = { rank = "[0]", suit = "[1]" }'), "card_fields: .* plain keys"),
        (("/rounds/{round}/play", "/rounds/{player_1}/play"), "{player_1} has no value here"),
    ],
)
def test_a_hook_that_cannot_be_sent_is_refused(tmp_path, edit, says):
    with pytest.raises(InputError, match=says):
        trial(tmp_path, TABLE, [edit])


def test_results_give_the_meter_and_envy_but_not_the_hooks_echo(tmp_path):
    def envious(request, reply):
        reply[1].get("round", {})["envy"] = "25.00"
        return reply

    house = Casino(TABLE, alter=envious)
    text = described(TABLE, declared('payout_format = "returned"'), paying(', envy = "round.envy"'))
    with started(house, tmp_path, text) as engine:
        assert "stack" in engine.hello.table.actions
        do(engine, "open", balance=10_000)
        assert do(engine, "stack", hands=("AsKsQs",), dealer="Td7c2h") == {}
        assert json.loads(house.requests[-1].body) == {"player": ["AS", "KS", "QS"], "dealer": ["10D", "7C", "2H"]}
        assert do(engine, "deal", bets=BETS)["meter"] == 1_000_020
        played = do(engine, "play")
    assert (played["meter"], played["seats"][0]["result"]["progressive"]) == (100_000, 1_000_020 - 100 + 2_500)
    assert json.loads(house.requests[-2].body)["bets"]["progressive"] == "1.00"
