"""The results of `shuffle` and `rounds` as arrays of card numbers."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Raw, Struct

from tcpverify.engines.answers import AnswerBook, error_in
from tcpverify.engines.messages import EngineFault, ProtocolError, excerpt
from tcpverify.evidence.cards import CardCount
from tcpverify.evidence.observations import Purpose, Settlements, Source, settlements
from tcpverify.evidence.openings import Opening
from tcpverify.game.cards import CARD_NUMBERS, CARDS, HIDDEN, card_name, card_numbers, split_cards
from tcpverify.game.spellings import spells_cards
from tcpverify.game.wagers import Bet, Decision
from tcpverify.oracle.hands import Array, sound
from tcpverify.oracle.settle import on_six_cards
from tcpverify.result.model import Counterexample

_NUMBER = np.full(1 << 16, HIDDEN, np.uint8)  # by a card's two bytes
_NUMBER[np.frombuffer("".join(CARDS).encode(), np.uint16)] = np.arange(52)
_SPELLING_HINT = 'Hint: a card is a rank (23456789TJQKA) then a suit (cdhs), and cards are joined: "Th9c2s".'
_NULL = Raw(b"null")
_SHOWN_CHARACTERS = 200


class _Dealt(Struct, gc=False):
    player: str
    dealer: str | None = None
    decision: Decision | None = None
    result: Raw = _NULL
    error: Any = None


_decode_round = msgspec.json.Decoder(_Dealt).decode
_decode_rounds = msgspec.json.Decoder(list[_Dealt]).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class DealtRounds(NamedTuple):
    cards: Array  # the player's three, then the dealer's three or HIDDEN
    folded: Array
    results: list[Raw | None]


def paid_rounds(dealt: DealtRounds, stakes: Array) -> Settlements | None:
    """The rounds that carry a result and show every card that decides it. `stakes` is [row, wager]."""
    given = np.array([result is not None for result in dealt.results], bool)
    if not len(rows := np.flatnonzero(given & ~(on_six_cards(stakes) & (dealt.cards[:, 3] == HIDDEN)))):
        return None
    book, cards = AnswerBook("settle"), dealt.cards[rows]
    code = book.read([result for row in rows.tolist() if (result := dealt.results[row]) is not None])
    seen = settlements(Source.ROUNDS, Purpose.DEALT, (cards[:, :3], cards[:, 3:]), Bet(), book.answers, code)
    return replace(seen, stakes=stakes[rows], folded=dealt.folded[rows])


class CardReader:
    """Reads one stream. Unsound rows are counted and left out; an error result is an EngineFault."""

    def __init__(self, op: str) -> None:
        self.op = op
        self.count, self.asked = CardCount(op), False
        self.opening: Opening | None = None  # takes the first rows, if they are to be searched
        self._whole: bool | None = None  # whether decks have all 52 cards, once a sound one has come
        self._misspelt: list[str] = []

    def decks(self, results: list[Raw]) -> Array:
        cards = _view_decks(results)
        if cards is not None and self._whole == (cards.shape[1] == 52) and sound(cards).all():
            self.count.seen += len(cards)
            return cards
        decks = [deck for raw in results if (deck := self._deck(raw))]
        width = min(map(len, decks), default=12)
        return _numbers("".join(deck[:width] for deck in decks)).reshape(-1, width // 2)

    def dealt(self, results: list[Raw], bet: Bet) -> DealtRounds:
        try:
            rounds = _decode_rounds(b"[" + b",".join(results) + b"]")
        except _UNREADABLE:
            rounds = [self._round(raw) for raw in results]
        if (threw := next((r for r in rounds if r.error is not None), None)) is not None:
            raise self._threw(threw.error)
        if bet.auto and not all(r.decision for r in rounds):
            raise ProtocolError('A round that the engine decided for itself must say how. Hint: add its "decision".')
        folded = np.array([(r.decision or bet.decision) == "fold" for r in rounds]) & bool(bet.decision)
        hidden = np.array([r.dealer is None for r in rounds])
        if bet.decision and (hidden & ~folded).any():
            raise ProtocolError(
                "A played round of `rounds` has no dealer's hand. Hint: `dealer` may be null only after "
                'a fold or with no Ante; if the engine chose to fold, add "decision":"fold".'
            )
        cards = np.hstack([_hands([r.player for r in rounds]), _hands([r.dealer or "------" for r in rounds])])
        good = np.where(hidden, sound(cards[:, :3]), sound(cards))
        for row in np.flatnonzero(~good):
            self._unsound_round(rounds[row], bet)
        self.count.seen += len(rounds)
        settled = [None if rounds[row].result == _NULL else rounds[row].result for row in good.nonzero()[0].tolist()]
        return DealtRounds(cards[good], folded[good], settled)

    def finish(self) -> None:
        """Unknown cards in every row are the adapter's spelling, not the engine's fault."""
        if self.count.seen and len(self._misspelt) == self.count.seen:
            self.count.unsound, self.count.examples = 0, []
            raise self._spelling(self._misspelt[0])

    def _deck(self, raw: Raw) -> str | None:
        deck = self._value(raw)
        if not isinstance(deck, str):
            raise ProtocolError(f"A result of `shuffle` is not a string: {excerpt(raw)} {_SPELLING_HINT}")
        flaw, size = self._flaw(deck), len(deck) // 2
        if not flaw and self._whole is None:
            if size < 6:
                hint = "Hint: give all 52, or the six or more dealt."
                raise ProtocolError(f"A result of `shuffle` has {size} cards. {hint}")
            self._whole = size == 52
        if not flaw and (size < 6 or self._whole != (size == 52)):
            flaw = f"it has {size} cards, where the first had {'52' if self._whole else 'from 6 to 51'}"
        self.count.seen += 1
        if flaw:
            self._keep(Counterexample(op=self.op, note=f"In the deck {deck[:_SHOWN_CHARACTERS]!r}, {flaw}."))
        return None if flaw else deck

    def _round(self, raw: Raw) -> _Dealt:
        self._value(raw)
        try:
            return _decode_round(raw)
        except _UNREADABLE as error:
            raise ProtocolError(
                f"A result of `rounds` cannot be used ({error}): {excerpt(raw)} "
                'Hint: a round is like {"player":"Th9c2s","dealer":"AsKd4c"}.'
            ) from None

    def _unsound_round(self, dealt: _Dealt, bet: Bet) -> None:
        text = dealt.player + (dealt.dealer or "")
        flaw = self._flaw(text) or "a hand does not have three cards"
        dealer = "a hidden hand" if dealt.dealer is None else repr(dealt.dealer[:_SHOWN_CHARACTERS])
        note = f"In the deal of {dealt.player[:_SHOWN_CHARACTERS]!r} against {dealer}, {flaw}."
        self._keep(Counterexample(op=self.op, bets=bet.stakes, decision=bet.decision, note=note))

    def _flaw(self, text: str) -> str:
        cards = split_cards(text)
        if (stranger := next((card for card in cards if card not in CARD_NUMBERS), None)) is not None:
            if spells_cards(text):
                raise self._spelling(text)
            self._misspelt.append(text[:_SHOWN_CHARACTERS])
            return f"{stranger!r} is not a card"
        if len(set(cards)) == len(cards):
            return ""
        card, count = Counter(card_numbers(text)).most_common(1)[0]
        return f"the {card_name(card)} comes {'twice' if count == 2 else f'{count} times'}"

    def _keep(self, example: Counterexample) -> None:
        self.count.unsound += 1
        self.count.examples = [*self.count.examples, example][:3]

    def _value(self, raw: Raw) -> object:
        try:
            value = msgspec.json.decode(raw)
        except _UNREADABLE as error:
            raise ProtocolError(f"A result of `{self.op}` cannot be read ({error}): {excerpt(raw)}") from None
        if message := error_in(value):
            raise self._threw(message)
        return value

    def _threw(self, error: object) -> EngineFault:
        return EngineFault(
            f"A case of `{self.op}` ended in an error: {excerpt(str(error).encode(errors='replace'), 300)}"
        )

    def _spelling(self, text: str) -> ProtocolError:
        return ProtocolError(f"The cards of `{self.op}` are in another spelling: {text[:40]!r}. {_SPELLING_HINT}")


def _numbers(text: str) -> Array:
    return _NUMBER.take(np.frombuffer(text.encode("ascii", "replace"), np.uint16))


def _hands(hands: list[str]) -> Array:
    if set(map(len, hands)) != {6}:
        hands = [hand if len(hand) == 6 else "??????" for hand in hands]
    return _numbers("".join(hands)).reshape(-1, 3)


def _view_decks(results: list[Raw]) -> Array | None:
    """The cards, if every result is a JSON string of one length that could hold six or more."""
    data, length = b"".join(results), len(results[0])
    if length % 2 or length < 14 or len(data) != length * len(results):
        return None
    text = np.frombuffer(data, np.uint8).reshape(-1, length)
    if (text[:, [0, -1]] != ord('"')).any():
        return None
    return _NUMBER.take(np.ascontiguousarray(text[:, 1:-1]).view(np.uint16))
