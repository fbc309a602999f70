"""A mistake in a description is named, and a fault of the game is not taken for one."""

import pytest

from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.betting import Betting
from tcpverify.game.cards import CARD_NUMBERS
from tcpverify.game.errors import InputError
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.sources.trial import FEW_ROUNDS, try_out
from tcpverify.sources.trial_rounds import count_wrong, games_of
from tests.engines.api.house import SPEC, House, edited, started

LINES = ("ante", "play", "ante_bonus", "pair_plus")
NO_BALANCE = ('balance = "wallet.balance"\n', "")
RETURNED = ("[open]", 'payout_format = "returned"\n[open]')
SUM = "sum(round.returned.[ante, play, pair_plus] | [?@ != null])"
NUMBERS = {"card": CARD_NUMBERS.get}
SWAPPED_WAGERS = ('ante = "{ante}", pairPlus = "{pair_plus}"', 'ante = "{pair_plus}", pairPlus = "{ante}"')


def payouts(*lines):
    table = ", ".join(f'{line} = "round.returned.{line}"' for line in lines)
    return ('dealer = "round.dealer"', f'dealer = "round.dealer"\npayouts = {{ {table} }}')


def total(expression):
    return ('dealer = "round.dealer"', f'dealer = "round.dealer"\npayouts = "{expression}"')


def at_the_end(path):
    return ('dealer"\nbalance = "wallet.balance"', f'dealer"\nbalance = "{path}"')


def in_cents(request, reply):
    if wallet := reply[1].get("wallet"):
        wallet["balance"] = int(wallet["balance"]) * 100
    return reply


def trial(tmp_path, edits=(), **habits):
    with started(House(**habits), tmp_path, edited(*edits)) as engine:
        return try_out(engine, SPEC, Betting.allowed(SPEC, engine.hello))


@pytest.mark.parametrize(
    ("edits", "habits"),
    [
        ([], {}),
        ([], {"debits_late": True, "hand": "".join}),
        ([('token" }\nbalance = "wallet.balance"', 'token" }')], {"hand": " ".join}),
        ([NO_BALANCE, RETURNED, payouts(*LINES)], {}),
        ([('"decimal"', '{ sent = "decimal", read = "minor" }')], {"alter": in_cents}),
    ],
)
def test_an_honest_server_needs_few_rounds(tmp_path, edits, habits):
    rounds = trial(tmp_path, edits, **habits)
    assert FEW_ROUNDS <= sum(each.moved is not None for each in rounds) <= len(rounds) < 2 * FEW_ROUNDS
    assert count_wrong(rounds, games_of(SPEC)) == 0


@pytest.mark.parametrize(
    ("edits", "habits", "says"),
    [
        (
            [("round.hand", "round.hands")],
            {},
            "deal.player: .* `round` has the keys: id, hand, dealer. Did you mean hand",
        ),
        ([("session.token", "token")], {}, "open.keep.token: .* The reply has the keys: session, wallet"),
        ([("/fold", "/fould")], {}, "fold: the server answered POST /rounds/{round}/fould with 404"),
        ([("X-Session", "X-Token")], {}, "deal: the server answered POST /rounds with 401"),
        ([("min = 100,", "min = 2000000,"), ("50000", "9000000")], {}, "deal: .* lawful deal .* 422"),
        ([], NUMBERS, "deal.player: .* cannot be read as a hand. Check card_format"),
        ([at_the_end("round.id")], {}, "play.balance: .* not an amount of money"),
        ([('"10D"', '"suit_major"')], NUMBERS, 'card_format: .* "rank_major"'),
        ([("round.dealer", "round.hand")], {}, "play.dealer: gives the same cards"),
        ([("/play", "/x"), ("/fold", "/play"), ("/x", "/fold")], {}, r"play.dealer: .* \[fold\] are not swapped"),
        ([SWAPPED_WAGERS], {}, "deal: .* {ante} and {pair_plus} being swapped"),
        ([("pairPlus", "pairplus")], {}, "deal: .* ignore {pair_plus}"),
        ([], {"alter": in_cents}, "money_format: every amount is 100 times"),
        ([SWAPPED_WAGERS], {"alter": in_cents}, "being swapped.* 100 times"),
        ([NO_BALANCE, payouts(*LINES)], {}, 'payout_format = "returned"'),
        ([RETURNED, payouts("ante", "play", "pair_plus")], {}, "play.payouts.ante_bonus: missing"),
        ([RETURNED, payouts(*LINES), (".ante_bonus", ".bonus")], {}, "play.payouts.ante_bonus: .* matches nothing"),
        ([NO_BALANCE, total("sum(values(round.returned))")], {}, 'payout_format = "returned". Write'),
        ([NO_BALANCE, RETURNED, total(SUM)], {}, r"play.payouts: the sum seems to leave out what the Ante Bonus"),
        ([RETURNED, payouts(*LINES), ("returned.pair_plus", "net")], {}, "play.payouts: the wallet moves as"),
        ([at_the_end("wallet.limit")], {}, "play.balance: never changes"),
        ([at_the_end("round.net")], {}, "play.balance: is the round's win"),
        ([at_the_end("wallet.before")], {}, "play.balance: is the wallet before the round is paid"),
        (
            [('token" }\nbalance = "wallet.balance"', 'token" }\nbalance = "`5`"')],
            {},
            "open.balance: is not the wallet",
        ),
        ([('hand"\nbalance = "wallet.balance"', 'hand"\nbalance = "wallet.limit || `5`"')], {}, "deal.balance"),
        ([("[open]", "[limits]\ntotal_stake = 1000\n[open]")], {}, "limits.total_stake: is too low"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, monkeypatch, edits, habits, says):
    if not any(slow in says for slow in ("ante_bonus", "Ante Bonus", "open.balance")):  # the others show in most rounds
        monkeypatch.setattr("tcpverify.sources.trial.MOST_ROUNDS", FEW_ROUNDS)
    with pytest.raises(ProtocolError, match=says):
        trial(tmp_path, edits, **habits)


class ShortPair(ReferenceEngine):
    def odds(self, table, line):
        return 0 if (table, line) == ("pair_plus", "pair") else super().odds(table, line)


class FreePlayBet(ReferenceEngine):
    def debit(self, bets, decision):
        return sum(bets.values())


class WorseHandWins(ReferenceEngine):
    def order(self, first, second):
        return -super().order(first, second)


@pytest.mark.parametrize("engine", [ShortPair, FreePlayBet, WorseHandWins])
def test_a_fault_of_the_game_is_left_to_the_judge(tmp_path, engine):
    rounds = trial(tmp_path, engine=engine(SPEC))
    assert count_wrong(rounds, games_of(SPEC)) > 10


def test_two_lines_on_one_path_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"play\.payouts\.pair_plus: is the same as ante_bonus"):
        trial(tmp_path, [payouts(*LINES), ("returned.ante_bonus", "returned.pair_plus")])
