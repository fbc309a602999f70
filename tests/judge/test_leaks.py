import base64
import hashlib
import json
import random
import re
import uuid
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from tcpverify.evidence.leaks import Leaks
from tcpverify.game.cards import CARDS, RANKS, SUITS, card_name, card_numbers
from tcpverify.judge.leaks import search
from tcpverify.judge.leaks.search import LeakSearch, WatchedRound
from tcpverify.judge.leaks.targets import Targets
from tcpverify.oracle.hands import HANDS, KIND, hand_index
from tcpverify.oracle.settle import Game
from tests.memory import STUD

GAME = Game.of(STUD)
SECRET = dict(zip(CARDS, random.Random(0).sample(range(1000, 9999), 52), strict=True))


@cache
def kind(*hand):
    return KIND[hand_index(np.array(card_numbers("".join(hand))))]


class Deal(NamedTuple):
    rng: random.Random
    deck: list
    seats: int
    balance: int
    stake: int
    last: "Deal | None"

    mine = property(lambda self: self.deck[:3])
    held = property(lambda self: self.deck[: 3 * self.seats])
    unseen = property(lambda self: self.deck[3 * self.seats :])
    dealer = property(lambda self: self.unseen[:3])
    undealt = property(lambda self: self.unseen[3:])
    qualifies = property(lambda self: bool(GAME.qualifies[kind(*self.dealer)]))
    win = property(lambda self: self.stake * (1, 1, 1, -2, 0, 2)[GAME.showdown(kind(*self.mine), kind(*self.dealer))])

    def shuffled(self, cards):
        return self.rng.sample(cards, len(cards))


def watch(count, during=None, before=None, seats=1, seed=1, shown=lambda deal: True, fair=lambda deal: True):
    rng, deal, found = random.Random(seed), None, LeakSearch(GAME)
    while count:
        balance = deal.balance + deal.win if deal else 10**6
        dealt = Deal(rng, rng.sample(CARDS, 52), seats, balance, 5 * rng.randrange(1, 400), deal)
        if fair(dealt):
            deal, count = dealt, count - 1
            hands = ["".join(deal.deck[3 * seat : 3 * seat + 3]) for seat in range(seats)]
            dealer = "".join(deal.dealer) if shown(deal) else None
            found.feed(WatchedRound(hands, dealer, sent("chip", before, deal), sent("deal", during, deal), *deal[3:5]))
    return found


def sent(action, message, deal):
    value = message(deal) if message else b""
    return [(action, value if isinstance(value, bytes) else json.dumps({"x": value}).encode())] if message else []


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def in_base64(value):
    return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")


SPELLINGS = {
    "joined": "".join,
    "one card, nested": lambda hand: {"a": [{"b": {"hole": hand[1].upper()}}]},
    "suit first": lambda hand: [card[::-1].replace("T", "10") for card in hand],
    "pips": lambda hand: " ".join(card[0] + "♣♦♥♠"[SUITS.index(card[1])] for card in hand),
    "words": lambda hand: [f"img/{card_name(CARDS.index(card)).replace(' ', '_')}.png" for card in hand],
    "objects": lambda hand: [{"rank": RANKS.index(card[0]) + 2, "suit": card[1]} for card in hand],
    "numbers by rank": lambda hand: [CARDS.index(card) + 1 for card in hand],
    "numbers by suit": lambda hand: [13 * SUITS.index(card[1]) + "A23456789TJQK".index(card[0]) for card in hand],
    "pictures": lambda hand: [chr(0x1F0A1 + "A23456789TJ.QK".index(card[0])) for card in hand],
    "keys": lambda hand: dict.fromkeys(hand, "face down"),
    "json in base64": lambda hand: in_base64({"d": hand}),
    "whole deck": lambda hand: [*hand, *(card for card in CARDS if card not in hand)][::-1],
}
CARD, OUTCOME, QUALIFIES = "a card in the dealer's hand", "the outcome", "whether the dealer qualifies"
LEAKS = {
    "undealt, sorted": (CARD, lambda d: sorted(d.undealt)),
    "undealt, shuffled": (CARD, lambda d: d.undealt),
    "undealt, joined": (CARD, lambda d: "".join(d.undealt)),
    "undealt, as secret ids in text": (CARD, lambda d: ",".join(str(SECRET[card]) for card in d.undealt)),
    "undealt, as objects": (CARD, lambda d: [{"rank": card[0], "suit": card[1]} for card in d.undealt]),
    "undealt, as keys": (CARD, lambda d: dict.fromkeys(d.undealt, 1)),
    "undealt, as a mask": (CARD, lambda d: sum(1 << CARDS.index(card) for card in d.undealt)),
    "undealt, as a mask in hex": (CARD, lambda d: hex(sum(1 << CARDS.index(card) for card in d.undealt))),
    "unseen, in deck order": ("dealer's hand", lambda d: d.unseen),
    "qualifies": (QUALIFIES, lambda d: d.qualifies),
    "qualifies, as a key": (QUALIFIES, lambda d: {"q": 1} if d.qualifies else {}),
    "qualifies, in a signed token": (QUALIFIES, lambda d: f"eyJh.{in_base64([d.rng.random(), d.qualifies])}.c2ln"),
    "qualifies, as the last bit": (QUALIFIES, lambda d: 2 * d.rng.getrandbits(40) + d.qualifies),
    "outcome": (OUTCOME, lambda d: "win" if d.win > 0 else "lose"),
    "animation": (OUTCOME, lambda d: f"{d.rng.randrange(10**5)}_{'cheer' if d.win > 0 else 'groan'}.json"),
    "pending win": ("", lambda d: max(0, d.win + 2 * d.stake)),
    "final balance": ("", lambda d: d.balance + d.win),
    "final balance, in major units": ("", lambda d: f"{(d.balance + d.win) / 100:,.2f}"),
    "score": ("dealer's hand", lambda d: int(GAME.strength[kind(*d.dealer)]) * 7),
    "category": ("the category", lambda d: int(GAME.category[kind(*d.dealer)])),
    "suits": ("the suits", lambda d: [card[1] for card in d.dealer]),
    "colours": ("the colours", lambda d: "".join("rb"[card[1] in "cs"] for card in d.dealer)),
    "secret ids": (CARD, lambda d: [SECRET[card] for card in d.dealer]),
    "a fifth of rounds": ("dealer's hand", lambda d: d.dealer if d.rng.random() < 0.2 else None),
}
FAINT_LEAKS = {
    "undealt, counted by rank": lambda d: ["".join(d.undealt).count(rank) for rank in RANKS],
    "unsalted hash": lambda d: sha256("".join(d.dealer)),
    "one colour": lambda d: d.dealer[0][1] in "cs",
    "a card among decoys": lambda d: d.dealer[0] if d.rng.random() < 0.2 else d.rng.choice(d.unseen),
    "qualifies in a fifth of rounds": lambda d: d.qualifies if d.rng.random() < 0.2 else None,
}


def history(deal):
    last = deal.last or deal._replace(deck=CARDS)
    return {"cards": last.mine + last.dealer, "win": last.win, "qualified": last.qualifies, "balance": deal.balance}


def honest(deal):
    strength = int(GAME.strength[kind(*deal.mine)])
    return {
        "id": str(uuid.UUID(int=deal.rng.getrandbits(128))),
        "time": 1.7e9 + deal.rng.random(),
        "commitment": sha256(f"{deal.rng.random()}{deal.deck}"),
        "last": history(deal),
        "hand": deal.held,
        "name": int(GAME.category[kind(*deal.mine)]),
        "chance": strength / 741,
        "hint": "play" if strength > 130 else "fold",
        "balance": deal.balance - deal.stake,
        "pair_plus": deal.stake * int(GAME.category[kind(*deal.mine)]),
    }


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_dealers_cards_are_found_however_spelt(spelling):
    leak = watch(60, lambda deal: SPELLINGS[spelling](deal.dealer)).finish().dealer
    assert "`sent.x" in leak.sentence
    assert leak.action == "deal"


@pytest.mark.parametrize("name", LEAKS)
def test_a_leak_is_found_and_named_whatever_its_form(name):
    topic, message = LEAKS[name]
    leak = watch(400, message).finish().dealer
    assert topic in leak.sentence


@pytest.mark.parametrize("name", FAINT_LEAKS)
def test_a_faint_leak_is_found_in_more_rounds(name):
    assert watch(2000, FAINT_LEAKS[name]).finish().dealer


def test_the_undealt_cards_are_found_beside_several_seats():
    assert watch(400, lambda deal: deal.undealt, seats=3).finish().dealer


def test_the_sentence_names_the_most_telling_place():
    leak = watch(400, lambda deal: {"odd": deal.dealer[0][1] in "cs", "state": {"q": deal.qualifies}}).finish().dealer
    right, rounds, chance = map(int, re.findall(r"\d+", leak.sentence))
    assert leak.sentence.startswith(
        f"Before the decision, `sent.x.state.q` in the answer to `deal` foretold {QUALIFIES}."
    )
    assert 300 < right == rounds < 400
    assert 0.5 < chance / rounds < 0.65


@pytest.mark.parametrize(
    ("message", "hand"),
    [(lambda d: "".join(d.deck), ""), (lambda d: SECRET[d.mine[2]], "first hand"), (lambda d: d.win > 0, "")],
)
def test_the_next_deal_is_found(message, hand):
    found = watch(400, before=message).finish()
    assert hand in found.next_deal.sentence
    assert (found.next_deal.action, found.dealer, found.dealer_rounds, found.dealer_gap) == ("chip", None, 0, "")


def test_the_first_of_several_answers_is_searched_too():
    rng, found = random.Random(1), LeakSearch(GAME)
    for _ in range(60):
        cards = "".join(rng.sample(CARDS, 6))
        found.feed(WatchedRound([cards[:6]], cards[6:], [("chip", f'"{cards}"'.encode()), ("chip", b"{}")], [], 9, 1))
    assert "first answer to `chip`" in found.finish().next_deal.sentence


def test_an_honest_table_passes_though_it_hides_the_dealer_after_a_fold():
    found = watch(2000, honest, history, shown=lambda deal: GAME.qualifies[kind(*deal.mine)]).finish()
    assert (found.dealer, found.next_deal, found.dealer_gap, found.next_deal_gap) == (None, None, "", "")
    assert 1300 < found.dealer_rounds < 1500


@pytest.mark.parametrize("seats", [1, 3])
def test_a_list_of_the_unseen_cards_is_no_leak(seats):
    found = watch(600, lambda d: [sorted(d.unseen), "".join(d.shuffled(d.unseen))], seats=seats).finish()
    assert found == Leaks(None, None, 600, 0, "", "")


def test_a_dealer_who_always_qualifies_is_not_blamed_on_the_messages():
    assert not watch(600, lambda d: [d.rng.random() < 0.5, "on", d.stake], fair=lambda d: d.qualifies).finish().dealer


def test_deals_that_come_again_are_not_blamed_on_a_counter():
    found = LeakSearch(GAME)
    for n in range(1000):
        cards, counter = "".join(random.Random(n % 20).sample(CARDS, 6)), [("deal", b"%d" % (n % 20))]
        found.feed(WatchedRound([cards[:6]], cards[6:] if n % 2 else None, counter, counter, 9, 1))
    found = found.finish()
    assert (found.dealer, found.next_deal, found.next_deal_rounds) == (None, None, 20)


@pytest.mark.parametrize("seats", [1, 7])
def test_each_chance_is_the_share_of_the_possible_hands(seats):
    seen = np.isin(np.arange(52), np.random.default_rng(seats).permutation(52)[: 3 * seats])
    hands = np.flatnonzero(~seen[HANDS].any(axis=1))
    rival = np.full(len(hands), hand_index(np.flatnonzero(seen)[:3]))
    targets = Targets(GAME, "", hands, np.tile(seen, (len(hands), 1)), np.ones(len(hands), bool), rival)
    assert targets.chance[0] == pytest.approx(targets.happened.mean(axis=0), abs=1e-12)
    assert targets.ways[0].tolist() == np.bincount(KIND[hands], minlength=741).tolist()
    assert np.exp(targets.growth.astype(float)).mean(axis=0) == pytest.approx(1, abs=1e-5)


def purses_of(found, monkeypatch):
    kept, purses = [], search._Messages._purses
    with monkeypatch.context() as patch:
        patch.setattr(search._Messages, "_purses", lambda *given: kept.extend(p for _, p in purses(*given)) or [])
        found.finish()
    return [purse for purse in kept if len(purse.growth)]


def test_honest_purses_grow_no_more_often_than_the_null_law_allows(monkeypatch):
    """At a level low enough to measure, and with tokens that bet on the slightest evidence."""
    monkeypatch.setattr("tcpverify.judge.leaks.bets._PROMISING", 1)
    monkeypatch.setattr("tcpverify.judge.leaks.bets._PROMISING_IN_A_CROWD", 1)
    purses = [p for seed in range(4) for p in purses_of(watch(150, honest, history, 2, seed), monkeypatch)]
    peaks = np.array([purse.growth.cumsum().max() for purse in purses])
    for times in (5, 20, 100):
        assert 0 < np.mean(peaks >= np.log(times)) <= 1 / times
    right, expected = (sum(getattr(purse, field).sum() for purse in purses) for field in ("right", "chance"))
    assert right == pytest.approx(expected, rel=0.03)


def test_later_rounds_change_no_bet(monkeypatch):
    monkeypatch.setattr("tcpverify.judge.leaks.bets._PROMISING", 1)
    monkeypatch.setattr("tcpverify.judge.leaks.bets._PROMISING_IN_A_CROWD", 1)
    short, long = (purses_of(watch(count, honest, history), monkeypatch) for count in (70, 120))
    for purse in short:
        assert any(np.array_equal(purse.growth, other.growth[: len(purse.growth)]) for other in long)


def test_nothing_sent_is_no_gap_and_too_little_is():
    assert LeakSearch(GAME).finish() == watch(5).finish() == Leaks(None, None, 0, 0, "", "")
    assert "Too few rounds" in watch(399, lambda deal: 1).finish().dealer_gap
    assert "Too few rounds" in watch(400, lambda deal: 1, shown=lambda deal: False).finish().dealer_gap


@pytest.mark.parametrize(
    "message",
    [
        lambda d: "x" * 70_000,
        lambda d: [d.stake] * 2001,
        lambda d: b"[" * 40 + b"%d" % d.stake + b"]" * 40,
        lambda d: b"[0,0,0,0," * 300 + b"%d" % d.stake + b"]" * 300,
        lambda d: b"[" * 30_000 + b"]" * 30_000,
        lambda d: "[" * 30_000 + str(d.stake),
        lambda d: b'{"a":\xff',
    ],
)
def test_what_cannot_be_searched_in_full_is_a_gap(message):
    assert "in full" in watch(20, message).finish().dealer_gap


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_PLACES"])
def test_running_out_of_room_is_a_gap(limit, monkeypatch):
    monkeypatch.setattr(search, limit, 100)
    assert "in full" in watch(20, honest).finish().dealer_gap


def test_odd_values_neither_crash_nor_hide_a_leak():
    odd = [
        b"1e999",
        b"9" * 5000,
        b"-" + b"9" * 400,
        b"1e308",
        b"NaN",
        b'"\\ud800"',
        b'{"\\udfff":[]}',
        b'""',
        b'"\\u0000"',
    ]
    found = watch(400, lambda d: b'{"odd":%s,"q":%d}' % (d.rng.choice(odd), d.qualifies)).finish()
    assert "`sent.q`" in found.dealer.sentence
    assert not found.dealer_gap
