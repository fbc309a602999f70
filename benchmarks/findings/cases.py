"""Cases, a game's answers to them, and fresh ones that cover every deal."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from benchmarks.findings.cards import DECK, Cards
from benchmarks.findings.census import situations, six_card_situations
from benchmarks.findings.game import LINES, Amounts, Game, House
from benchmarks.findings.generator import Engine

Answer = dict[str, Any]

# The protocol's limits for an engine that declares none. Nothing is tested beyond them.
LEAST_STAKE, MOST_STAKE = 100, 1_000_000
# Ante, Pair Plus and Six Card Bonus. The first are the audit's usual stakes, at which it works out returns.
STAKES = (
    (500, 700, 1100),
    (100, 100, 100),
    (137, 1001, 499),
    (2501, 333, 4999),
    (1003, 24_999, 2507),
    (99_999, 32_769, 101),
    (101, 999_983, 100_000),
    (1_000_000, 1_000_000, 1_000_000),
)
_RANDOM_DEALS = 50  # they guard against a gap in the census


class Case(NamedTuple):
    op: str  # `rounds` is kept as `settle`
    player: Cards  # the only hand, for `classify` and `qualifies`
    dealer: Cards = ()
    bets: Amounts = {}  # noqa: RUF012
    decision: str | None = None

    def __str__(self) -> str:
        parts = (self.op, "".join(self.player), "".join(self.dealer), self.bets, self.decision)
        return " ".join(str(part) for part in parts if part)


Transcript = list[tuple[Case, Answer]]


def answer(game: Game, case: Case) -> Answer:
    if case.op == "settle":
        return game.settle(case.player, case.dealer, case.bets, case.decision)
    if case.op == "compare":
        return {"comparison": game.compare(case.player, case.dealer)}
    hand = game.hand(case.player)
    return {"category": hand.category} if case.op == "classify" else {"qualifies": hand.qualifies}


def value(given: Answer, field: str) -> Any:
    """A part of an answer. `showdown` is the Ante and Play together, and `wallet` what the lines leave unexplained."""
    if field == "wallet":
        return given["net"] - sum(given[line] for line in LINES)
    return given["ante"] + given["play"] if field == "showdown" else given[field]


def differ(engine: Engine, one: Answer, other: Answer) -> bool:
    """Whether it can be seen that two answers differ."""
    return bool(one["net"] != other["net"] if engine.wallet_only and "net" in one else one != other)


def ways_to_bet(house: House, stakes: Sequence[int]) -> list[tuple[Amounts, str | None]]:
    ante, *sides = ({wager: stake} for wager, stake in zip(house.wagers, stakes, strict=False))
    together = [dict(zip(house.wagers, stakes, strict=False))] * house.six_cards
    with_ante = [ante, *(ante | side for side in sides), *together]
    alone: list[tuple[Amounts, str | None]] = [] if house.needs_ante else [(side, None) for side in sides]
    return [(bets, decision) for bets in with_ante for decision in ("play", "fold")] + alone


def fresh_cases(engine: Engine, games: Sequence[Game], stakes: Sequence[Sequence[int]] = STAKES) -> Iterator[Case]:
    """A case for each thing that the games tell apart, in every way that the engine can be asked."""
    rng = Random(engine.number)
    deals = [each[:2] for each in (*situations(games), *six_card_situations(games))]
    deals += [(cards[:3], cards[3:]) for cards in (tuple(rng.sample(DECK, 6)) for _ in range(_RANDOM_DEALS))]
    for player, dealer in deals if engine.names_hands else ():
        yield from (Case("classify", player), Case("qualifies", dealer), Case("compare", player, dealer))
    bets = dict.fromkeys(engine.house.wagers, 1)
    for some in stakes:
        for way in ways_to_bet(engine.house, some):
            yield from (Case("settle", *deal, *way) for deal in deals)
        if some is stakes[0]:  # at other stakes, one of each round that the payments tell apart will do
            deals = [*{tuple(game.round(*deal, bets, "play")[:5] for game in games): deal for deal in deals}.values()]
