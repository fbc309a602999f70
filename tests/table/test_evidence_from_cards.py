import base64
import json
import random

import pytest

from tcpverify.evidence.table import Round
from tcpverify.game.cards import CARDS, RANKS, SUITS, card_name
from tcpverify.judge.table import leaks, whole_deck
from tests.table.tables import audit_table, having


def rounds(rng, count, message=None, cards=CARDS):
    for _ in range(count):
        dealt = rng.sample(cards, 6)
        sent = [("deal", message(dealt[:3], dealt[3:]))] if message else []
        yield Round({0: {"ante": 100}}, {0: "".join(dealt[:3])}, False, [], sent, {0: "play"}, "".join(dealt[3:]))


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
    "json in base64": lambda hand: base64.b64encode(json.dumps({"d": hand}).encode()).decode(),
    "whole deck": lambda hand: [*hand, *(card for card in CARDS if card not in hand)][::-1],
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_dealers_cards_are_found_however_spelt(spelling):
    found = leaks.LeakTest(
        rounds(random.Random(1), leaks.ENOUGH_ROUNDS, lambda _, dealer: {"x": SPELLINGS[spelling](dealer)})
    )
    assert "`sent.x" in found.leak.sentence


def test_lookalikes_alarm_no_more_often_than_the_null_law_allows(monkeypatch):
    """At a level low enough to measure: fewer than 100 places, and one audit in 20."""
    monkeypatch.setattr(leaks, "MOST_PLACES", 100)
    monkeypatch.setattr(leaks, "FALSE_ALARMS", 0.05)
    rng, alarms = random.Random(2), 0
    for _ in range(100):
        found = leaks.LeakTest(
            rounds(rng, 60, lambda mine, _: [rng.randbytes(8).hex(), "".join(mine), rng.randrange(52), "Qs"])
        )
        alarms += bool(found.leak)
    assert alarms <= 5


def test_a_whole_deck_alarms_no_more_often_than_the_null_law_allows(monkeypatch):
    monkeypatch.setattr(whole_deck, "FALSE_ALARMS", 0.05)
    rng, alarms = random.Random(3), 0
    for _ in range(400):
        seen = whole_deck.WholeDeckTest([list(rounds(rng, 40))])
        alarms += bool(seen.fault())
    assert 0 < alarms <= 33  # at most 20 are expected; this is three standard deviations above


def test_a_card_that_never_comes_back_is_named():
    seen = whole_deck.WholeDeckTest([list(rounds(random.Random(4), 250, cards=CARDS[:-1]))])
    assert "ace of spades" in seen.fault()


def test_a_leak_fails_the_audit_and_a_token_does_not():
    leaky = audit_table("multi-hand", sent=lambda table: {"state": {"next": table.deck[:4]}})
    assert "sent.state.next[" in having(leaky, "fail")["table.hidden-dealer"].detail
    sound = audit_table("multi-hand", sent=lambda table: {"id": table.random.randbytes(16).hex(), "hands": table.cards})
    assert having(sound, "pass")["table.hidden-dealer"].detail == ""


def test_a_message_too_long_to_search_is_not_passed():
    result = audit_table("three-card-stud", sent=lambda table: [None] * 2001 if table.dealer[0] == "A" else 0)
    assert set(having(result, "not_tested")) == {"table.hidden-dealer"}
