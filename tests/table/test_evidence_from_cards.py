import random

from tcpverify.evidence.table import Round
from tcpverify.game.cards import CARDS
from tcpverify.judge.table import whole_deck
from tests.table.tables import audit_table, having


def rounds(rng, count, cards=CARDS):
    for _ in range(count):
        dealt = rng.sample(cards, 6)
        yield Round(
            {0: {"ante": 100}}, {0: "".join(dealt[:3])}, False, [], decisions={0: "play"}, dealer="".join(dealt[3:])
        )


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
    leaky = audit_table("multi-hand", sent=lambda table: {"state": {"next": table.deck[:4]}}, rounds=800)
    assert "sent.state.next" in having(leaky, "fail")["table.hidden-dealer"].detail
    sound = audit_table(
        "multi-hand", sent=lambda table: {"id": table.random.randbytes(16).hex(), "hands": table.cards}, rounds=800
    )
    assert having(sound, "pass")["table.hidden-dealer"].detail == ""


def test_a_message_too_long_to_search_is_not_passed():
    result = audit_table(
        "three-card-stud", sent=lambda table: [None] * 2001 if table.random.random() < 0.1 else 0, rounds=1_000
    )
    assert set(having(result, "not_tested")) == {"table.hidden-dealer", "table.hidden-next-deal"}
