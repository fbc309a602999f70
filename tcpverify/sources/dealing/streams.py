"""Asks one engine for decks or rounds, and yields the sound cards of each batch."""

from collections.abc import Iterable, Iterator

from msgspec import Raw

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.openings import TIMED
from tcpverify.game.wagers import Bet
from tcpverify.oracle.hands import Array
from tcpverify.sources.dealing.ledger import RoundsLedger
from tcpverify.sources.dealing.reader import CardReader, DealtRounds
from tcpverify.sources.dealing.refusals import refusal_of

_MOST_UNSOUND = 200  # past this the engine has failed, and the rows left are no fair sample


def decks(engine: Engine, reader: CardReader, counts: Iterable[int]) -> Iterator[Array]:
    for _, results in _batches(engine, reader, ((Bet(), count) for count in counts)):
        _note(engine, reader, cards := reader.decks(results))
        yield cards


def rounds(
    engine: Engine, reader: CardReader, on: Iterable[tuple[Bet, int]], ledger: RoundsLedger
) -> Iterator[DealtRounds]:
    """The rounds are also entered in the ledger."""
    for bet, results in _batches(engine, reader, on):
        try:
            dealt = reader.dealt(results, bet)
        except EngineFault:
            if refusal := refusal_of(Supervisor(engine), bet):
                raise ProtocolError(refusal) from None
            raise
        _note(engine, reader, dealt.cards)
        ledger.enter(dealt, bet)
        yield dealt


def _note(engine: Engine, reader: CardReader, cards: Array) -> None:
    if reader.opening:
        reader.opening.feed(cards, engine.last_request)


def _batches(engine: Engine, reader: CardReader, on: Iterable[tuple[Bet, int]]) -> Iterator[tuple[Bet, list[Raw]]]:
    supervisor, reader.asked = Supervisor(engine), True
    for bet, count in on:
        singly = min(count, max(0, TIMED - reader.count.seen)) if reader.opening else 0
        for part in [*[1] * singly, count - singly]:
            for results in supervisor.draw(reader.op, part, bet if bet.placed else None):
                yield bet, results
                if reader.count.unsound >= _MOST_UNSOUND:
                    return
