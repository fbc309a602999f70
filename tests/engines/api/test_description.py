"""Mistakes that a description shows by itself, and the ways of writing cards and money."""

from decimal import Decimal
from fractions import Fraction

import pytest

from tcpverify.engines.api.description import read_description
from tcpverify.engines.api.expressions import Expression, Misfit
from tcpverify.engines.api.launch import api_target
from tcpverify.engines.api.reading import read_payouts
from tcpverify.engines.transport import Certificates
from tcpverify.game.errors import InputError
from tcpverify.game.values import Value
from tests.engines.api.house import edited


def written(tmp_path, *edits):
    (file := tmp_path / "api.toml").write_text(edited(*edits).replace("URL", "http://127.0.0.1:1"))
    return file


def declaring(tmp_path, line):
    key = line.split()[0]
    old = [(f"{key} = ", f"# {key} = ")] if key in ("card_format", "money_format") else []
    return read_description(written(tmp_path, *old, ("[open]", f"{line}\n[open]")))


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("format = 1", "format = 2", "format: .* Upgrade"),
        ("card_format", "cards_format", "cards_format: unknown key. Did you mean card_format"),
        ('"10D"', '"ten"', "card_format is 'ten'"),
        ("URL", "ftp://me:hunter2@x", "url: cannot be read"),
        ("round.hand", "$.round.hand", "deal.player: .* not a JMESPath"),
        ("round.hand", "frist(round.hand)", "deal.player: JMESPath has no function frist"),
        ("{round}/play", "{ruond}/play", "play.post: {ruond} has no value here. Did you mean round"),
        ('"/rounds"', '"/rounds/{round}"', r"deal.post: {round} is used before it is kept, which is in \[deal\]"),
        ('"/sessions"', '"/sessions/{ante}"', "open.post: {ante} has no value here"),
        ('"{ante}"', '"{ ante }"', "deal.json.bets.ante: has a brace .* {{ and }}"),
        (', pairPlus = "{pair_plus}"', "", "deal: never sends {pair_plus}"),
        ('"{token}"', '"{env:NO_SUCH_VARIABLE}"', "X-Session: the environment variable NO_SUCH_VARIABLE is not set"),
        ("/fold", "/play", r"fold: sends the same request as \[play\]"),
        ('dealer"\nbalance = "wallet.balance"', 'dealer"', "play: does not show what was paid"),
        ('dealer"\nbalance', 'dealer"\npayouts.ante', "play.payouts.pair_plus: missing"),
        ('"/rounds"', '"http://127.0.0.1:2/rounds"', "deal.post: must be a path"),
        ('"/rounds"', '"//127.0.0.1:2/rounds"', "deal.post: must be a path"),
        ('"/rounds"', '"{token}"', "deal.post: must be a path"),
        ('"/rounds"', '"/a/%2e%2E/rounds"', "deal.post: may hold no"),
        ('post = "/rounds"', 'post = "/rounds"\nget = "/rounds"', "deal: needs just one of"),
        ("X-Session", "Host", "deal.headers.Host: is set by the audit"),
        ("{ token =", "{ ante =", "open.keep.ante: {ante} has a meaning already"),
        ("[fold]", '[play.poll]\nget = "/r"\n[fold]', "play.poll.until: missing"),
        ("[open]", "[limits]\nsessions = 2\n[top_up]", "used before it is kept"),
        ("min = 100", "min = 1.50", "stakes.min: .* write 150"),
        ("[open]", "rank_values = [1, 2]\n[open]", "rank_values must list 13"),
    ],
)
def test_a_mistake_is_named_by_its_key(tmp_path, old, new, says):
    with pytest.raises(InputError, match=f"api.toml: .*{says}") as raised:
        api_target(written(tmp_path, (old, new)), 1, (), Certificates())
    assert "hunter2" not in str(raised.value)


FIELDS = 'card_fields = { rank = "r", suit = "s" }'


@pytest.mark.parametrize(
    ("declared", "hand"),
    [
        ('card_format = "10D"', ["10D", "AS", "2C"]),
        ('card_format = "10D"', "10DAS2C"),
        ('card_format = "D10"', "D10 SA, C2"),
        ('card_format = "rank_major"', [33, 51, 0]),
        ('card_format = "suit_major_ace_first"', "22 39 1"),
        ('card_format = "rank_suit"', [[10, "diamonds"], [14, "spades"], [2, "clubs"]]),
        ('rank_values = [2, 3, 4, 5, 6, 7, 8, 9, 0, "J", "Q", "K", "A"]', "0DAS2C"),
        (FIELDS, [{"r": 10, "s": "DIAMONDS"}, {"r": "ace", "s": "s"}, {"r": "2", "s": "♣"}]),
        (f"{FIELDS}\nsuit_values = [4, 3, 2, 1]", [{"r": "T", "s": 3}, {"r": 14, "s": 1}, {"r": 2, "s": 4}]),
    ],
)
def test_hands_are_read_as_declared(tmp_path, declared, hand):
    cards = declaring(tmp_path, declared).cards
    assert cards.hand(hand) == "TdAs2c"
    masked = [None, "", "??????", ["XX"] * 3, [None] * 3, [{}] * 3, [True] * 3, [52] * 3, hand[:2], {"a": 1}]
    assert not any(map(cards.hand, masked))


@pytest.mark.parametrize(
    ("money_format", "sent", "found", "minor"),
    [
        ("minor", 550, "550", 550),
        ("decimal", "5.50", Decimal("90071992547409.93"), 9007199254740993),
        ("decimal", "5.50", "0.30000000000000004", Fraction("30.000000000000004")),
        ("float", Decimal("5.50"), Decimal("0.30000000000000004"), 30),
        ("float", Decimal("5.50"), Decimal("0.125"), Fraction(25, 2)),
        ("decimal", "5.50", Decimal("1e999999999"), None),
        ("decimal", "5.50", True, None),
    ],
)
def test_money_is_exact(tmp_path, money_format, sent, found, minor):
    money = declaring(tmp_path, f'money_format = "{money_format}"').money
    assert (money.written(550), money.read(found)) == (sent, minor)


def test_payouts_are_lines_only_when_every_line_is_declared(tmp_path):
    money = declaring(tmp_path, 'payout_format = "returned"').money
    reply, spots = {"ante": 2, "play": "2.00", "pair_plus": None, "all": 4}, {"ante": 100, "play": 100}

    def result(*lines, spots=spots):
        return read_payouts(money, {line: Expression(Value(line, line)) for line in lines}, reply, spots, needed=True)

    assert result("ante", "play", "ante_bonus", "pair_plus") == {"ante": 100, "play": 100, "ante_bonus": 0}
    assert result("ante", "play", "pair_plus") == {"net": 200}
    assert read_payouts(money, Expression(Value("sum([ante, play])")), reply, spots, needed=True) == {"net": 200}
    with pytest.raises(Misfit, match="pair_plus: `pair_plus` matches nothing"):
        result("ante", "play", "pair_plus", spots=spots | {"pair_plus": 100})
