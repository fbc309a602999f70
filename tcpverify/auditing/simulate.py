"""A round log of an engine's own deals and payments. Nothing here settles a hand."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

import numpy as np
from msgspec import Raw

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError, terms_fields
from tcpverify.evidence.answers import ANSWERED, NET, THREW, read_answer
from tcpverify.evidence.cards import CardReader
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.stakes import Betting
from tcpverify.game.cards import CARDS, HIDDEN, join_cards
from tcpverify.game.errors import InputError
from tcpverify.game.figures import money
from tcpverify.game.spec import Spec
from tcpverify.game.terms import Terms
from tcpverify.oracle.settle import SIX_CARD_WAGERS

_LEVELS = (1, 2, 5)  # times the lowest stake used
_LOWEST_STAKE = 500
_LONGEST_SITTING = 100  # rounds on one set of terms, asked together
_LEAST_SITTINGS = 100  # so that a short log is varied too


def simulate(engine: Engine, spec: Spec, rounds: int, progress: Progress) -> Iterator[str]:
    """CSV text, a few lines at a time. Raises ProtocolError or EngineFault if a round cannot be logged."""
    if not engine.offers("rounds"):
        raise InputError("The engine does not offer `rounds`, so it cannot deal a log. docs/protocol.md describes it.")
    betting = Betting.allowed(spec, engine.hello)
    if not betting.wagers:
        raise InputError("No bet is allowed by both the engine and the spec. Compare their wagers and stake limits.")
    side_bets = [wager for wager in SIX_CARD_WAGERS if wager in spec.wagers]
    wagers = ["ante", "pair_plus", *side_bets]
    # The heading waits for the first round, so that a refusal prints nothing.
    lines = [",".join(["round_id", "player", "dealer", *wagers, "decision", "net"]) + "\n"]
    reader, choices, done = CardReader("rounds"), Random(0), 0
    sitting = max(1, min(_LONGEST_SITTING, rounds // _LEAST_SITTINGS))
    while done < rounds:
        terms = _choose_terms(betting, choices)
        stakes = ",".join(_decimal(getattr(terms, wager)) for wager in wagers)
        for batch in engine.draw("rounds", min(sitting, rounds - done), terms):
            for player, dealer, decision, net in _played(engine, reader, batch, terms):
                done += 1
                lines.append(f"{done},{_spaced(player)},{_spaced(dealer)},{stakes},{decision},{net}\n")
        yield "".join(lines)
        lines = []
        progress("Dealing rounds", done, rounds)


def _choose_terms(betting: Betting, choices: Random) -> Terms:
    lowest = max(betting.amounts[0], min(_LOWEST_STAKE, betting.amounts[-1] // _LEVELS[-1]))
    wagers = [wager for wager in betting.wagers if choices.random() < (0.85 if wager == "ante" else 0.5)]
    # An engine may hide the dealer's cards unless the hand is played, and a six-card bet needs them.
    needs_dealer = any(wager in SIX_CARD_WAGERS for wager in wagers)
    if not wagers or (betting.wagers[0] == "ante" and (needs_dealer or betting.side_bets_need_ante)):
        wagers.append(betting.wagers[0])
    bets = {wager: betting.nearest(lowest * choices.choice(_LEVELS)) for wager in wagers}
    return Terms.of(bets, "fold" if not needs_dealer and choices.random() < 0.2 else "play")


def _played(engine: Engine, reader: CardReader, batch: list[Raw], terms: Terms) -> Iterator[tuple[str, str, str, str]]:
    """The player's cards, the dealer's, the decision and the net win of each round."""
    dealt = reader.rounds(batch, terms)
    if reader.unsound:  # leaving it out would make the engine look sound
        raise EngineFault(f"The engine dealt an impossible round. {reader.examples[0].note}")
    hands = [(join_cards(row[:3]), "" if row[3] == HIDDEN else join_cards(row[3:])) for row in dealt.cards.tolist()]
    results = {row: result for row, result in enumerate(dealt.results) if result is not None}
    for folded in (False, True):
        rows = [row for row in np.flatnonzero(dealt.folded == folded).tolist() if row not in results]
        taken = Terms.of(terms.bets, "fold" if folded else "play")
        results.update(zip(rows, _settled(engine, [hands[row] for row in rows], taken), strict=True))
    for row, (player, dealer) in enumerate(hands):
        decision = "" if not terms.ante else "fold" if dealt.folded[row] else "play"
        yield player, dealer, decision, _net(bytes(results[row]))


def _settled(engine: Engine, hands: list[tuple[str, str]], terms: Terms) -> Iterator[Raw]:
    if hands and not engine.offers("settle"):
        raise InputError(
            "The engine's rounds carry no `result` and it does not offer `settle`, so there is no net win to log."
        )
    if any(wager in terms.bets for wager in SIX_CARD_WAGERS) and not all(dealer for _, dealer in hands):
        raise ProtocolError("A round with a six-card bet has no dealer's hand and no `result`. Hint: give either.")
    # Where the dealer is hidden, no bet looks at those cards, so any three will do.
    cases = [(mine, theirs or "".join([card for card in CARDS if card not in mine][:3])) for mine, theirs in hands]
    while cases:
        size = engine.batch_size("settle")
        batch, cases = cases[:size], cases[size:]
        yield from engine.request("settle", {**terms_fields(terms), "cases": batch}, len(batch))


@lru_cache(maxsize=4096)
def _net(settlement: bytes) -> str:
    answer = read_answer("settle", settlement)
    if answer.state != ANSWERED:
        what = "threw" if answer.state == THREW else "gave an amount that cannot be paid"
        raise EngineFault(f"The engine {what} when it settled a round: {answer.text}")
    return _decimal(answer.values[NET] if answer.has_net else sum(answer.values))


def _decimal(minor_units: int) -> str:
    return money(minor_units).replace(",", "")


def _spaced(hand: str) -> str:
    return hand and f"{hand[:2]} {hand[2:4]} {hand[4:]}"
