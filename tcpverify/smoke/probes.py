"""A few questions for each op."""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from random import Random

import numpy as np
from msgspec import Raw

from tcpverify.engines.answers import AnswerBook, error_in, read_answer
from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import bet_fields, excerpt
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import (
    Answer,
    Observations,
    Purpose,
    Settlements,
    Source,
    State,
    hand_answers,
    settlements,
)
from tcpverify.evidence.table import settlements_of
from tcpverify.game.cards import HIDDEN, card_numbers, join_cards, split_cards
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Bet, Decision
from tcpverify.judge.table.model import TableModel, unplayable
from tcpverify.oracle.hands import HANDS, Array, dealer_hands, hand_index, patterns
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Action
from tcpverify.smoke import cases
from tcpverify.smoke.cases import Deal
from tcpverify.smoke.slips import Slip, meter_slips
from tcpverify.sources.dealing.reader import CardReader, paid_rounds
from tcpverify.sources.probing.sweep_reader import read_sweep
from tcpverify.sources.table.chipless_player import player_at
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.sitting import sit
from tcpverify.sources.table.sittings import Deciding, Kind, Sitting

_DEAL_AFRESH = "Shuffle a whole deck for each round, from a generator that the operating system seeds once."


class FatalSlip(Exception):
    """Holds a slip that leaves nothing more to ask of the op."""


class Probes:
    """A method for each op, which returns the slips that it shows by itself. Answers are judged later, together."""

    def __init__(self, engine: Engine, spec: Spec) -> None:
        self._engine, self._spec = engine, spec
        self.betting = Betting.allowed(spec, engine.hello)
        self._game = Game.of(spec)
        self.answers: Observations | None = None  # to the latest op

    def classify(self) -> list[Slip]:
        return self._about_hands(Source.CLASSIFY, cases.HANDS)

    def compare(self) -> list[Slip]:
        return self._about_hands(Source.COMPARE, cases.DEALS)

    def qualifies(self) -> list[Slip]:
        return self._about_hands(Source.QUALIFIES, cases.HANDS)

    def settle(self) -> list[Slip]:
        deals = [deal for deal in cases.DEALS if deal not in self.jackpots]
        return self._settle(deals, list(map(self._chosen_bet, self.betting.decisions)))

    @cached_property
    def jackpots(self) -> list[Deal]:
        """The deals that win the meter."""
        low, high = (self.betting.together().at(meter) for meter in (1, 2))
        return [deal for deal in cases.DEALS if self._game.settle_one(*deal, low) != self._game.settle_one(*deal, high)]

    def meter(self) -> list[Slip]:
        """It comes after `settle` has proved right, so that only the jackpot can be at fault."""
        stated, sets = self._game.jackpot.meter, self._engine.hello.sets_meter
        bets = [self.betting.together().at(stated * times + 37) for times in (2, 5)] if sets else [self._chosen_bet()]
        slips = self._settle(self.jackpots, bets)
        seen, self.answers = self.answers, None
        return slips or (meter_slips(seen, self._spec, is_set=sets) if isinstance(seen, Settlements) else [])

    def _chosen_bet(self, decision: Decision = "play") -> Bet:
        bet = self.betting.together(decision)
        return bet.at(self._game.jackpot.meter) if self._engine.hello.sets_meter else bet

    def _settle(self, deals: Sequence[Deal], bets: Sequence[Bet]) -> list[Slip]:
        results = {bet: self._ask("settle", deals, bet) for bet in bets}
        names = [f"{' against '.join(deal)} ({bet.decision or 'no Ante'})" for bet in results for deal in deals]
        _refuse_errors([raw for each in results.values() for raw in each], names)
        return self._about_money([_settled(deals, bet, each) for bet, each in results.items()])

    def sweep(self) -> list[Slip]:
        bet, player = self._chosen_bet(), cases.SWEPT_HAND
        [result] = self._ask("sweep", [player], bet)
        if isinstance(sweep := read_sweep(bytes(result)), str):
            raise _every_case_threw(sweep)
        dealers = HANDS[dealer_hands(hand_index(_numbers([player]))[0])]
        deals = [(player, join_cards(dealers[place])) for place in cases.SWEPT_PLACES]
        swept = [sweep[0][sweep[1][place]] for place in cases.SWEPT_PLACES]
        if not self._engine.offers("settle"):
            return self._about_money([_settled(deals, bet, swept)])
        for deal, in_sweep, alone in zip(deals, swept, self._ask("settle", deals, bet), strict=True):
            if not _agree(read_answer("settle", bytes(in_sweep)), read_answer("settle", bytes(alone))):
                what = (
                    f"`sweep` disagrees with `settle`: {' against '.join(deal)} gave {excerpt(in_sweep)} "
                    f"in the sweep and {excerpt(alone)} by itself."
                )
                fix = (
                    "Take the dealer's hands as ascending triples of 2c 2d 2h 2s 3c ... As, in lexicographic order. "
                    "If a kit does the sweep, the engine keeps something from one round to the next."
                )
                return [Slip("adapter", what, fix)]
        return []

    def shuffle(self) -> list[Slip]:
        decks = [deck.tobytes() for deck in self._draw("shuffle", cases.DRAWS)[0]]
        if len(set(decks)) < len(decks):
            what = f"The shuffle repeats: {len(decks)} shuffles gave only {len(set(decks))} different."
            return [Slip("game", what, f"{_DEAL_AFRESH} The adapter must ask for a new shuffle each time.")]
        if self._engine.target.restartable:
            self._engine.restart()
            if self._draw("shuffle", 1)[0].tobytes() in decks:
                return [Slip("game", "The shuffle repeats when the engine is started again.", _DEAL_AFRESH)]
        return []

    def rounds(self) -> list[Slip]:
        cards, paid = self._draw("rounds", cases.DRAWS, self.betting.together())
        deals = [(frozenset(row[:3]), frozenset(row[3:])) for row in cards.tolist()]
        shown = [deal for deal in deals if HIDDEN not in deal[1]]  # three cards alone may well come twice
        if len(set(shown)) < len(shown) or len(set(deals)) == 1:
            return [Slip("game", f"The same deal came more than once in {len(deals)} rounds.", _DEAL_AFRESH)]
        return self._about_money([seen[seen.dealer[:, 0] != HIDDEN] for seen in paid]) if paid and shown else []

    def decides(self) -> list[Slip]:
        bet, strategy = self.betting.together()._replace(auto=True), self._spec.table.strategy or ""
        dealt = CardReader("rounds").dealt(self._drawn("rounds", cases.DECISIONS, bet), bet)
        analysis, hands = Analysis.of(self._game), dealt.cards[:, :3]
        pattern = patterns()[1][hand_index(hands)]
        either = (analysis.if_played == analysis.if_folded)[pattern] & (strategy == "best")
        if not len(rows := np.flatnonzero((analysis.played_under(strategy)[pattern] == dealt.folded) & ~either)):
            return []
        if len(rows) == len(hands):
            return [Slip("adapter", "Every decision is the opposite of the strategy's.", "Exchange the two words.")]
        first = f"{join_cards(hands[rows[0]])} was {'folded' if dealt.folded[rows[0]] else 'played'}"
        what = f"{len(rows)} of {len(hands)} decisions are not those of the spec's strategy ({strategy}). {first}."
        return [Slip("game", what, 'Check that on "auto" the adapter leaves the decision to the engine.')]

    def table(self) -> list[Slip]:
        if fix := unplayable(self._engine.hello.table):
            return [Slip("adapter", "The table lacks actions that it needs.", fix)]
        if "ante" not in self.betting.wagers:
            return [Slip("adapter", "The table is played with an Ante, and none suits both the spec and the engine.")]
        player = self._player()
        model = player.model
        bets = repeat({0: model.stakes})
        for deciding in (Deciding.PLAY, Deciding.FOLD):
            sit(player, Sitting(Kind.REGULAR, model.plenty, cases.TABLE_ROUNDS, deciding, bets), Random(0))
        player.leave()
        if model.refusal:
            return [Slip("adapter", model.refusal)]
        for breach in (breach for session in player.sessions for breach in session.breaches):
            return [Slip("game", f"{breach.sentence} {breach.case.actual.get('error', '')}".strip())]
        paid = [seen for seen, _ in settlements_of(each for session in player.sessions for each in session.rounds)]
        if not paid:
            return [Slip("adapter", "No round could be played to its end.", "Check that the test wallet has money.")]
        return self._about_money(paid)

    def stack(self) -> list[Slip]:
        player, (hand, dealer) = self._player(), cases.STACKED
        model, stack = player.model, Action("stack", hands=(hand,), dealer=dealer)
        chips = [Action("chip", seat=0, wager=wager, amount=stake) for wager, stake in model.stakes.items()]
        deal = [Action("deal", bets=model.stakes)] if model.chipless else [*chips, Action("deal")]
        actions = [Action("open", balance=model.plenty), stack, *deal, Action("play", seat=0)]
        views = list(map(player.view_of, player.supervisor.play(actions)[-1]))
        player.leave()
        fix = (
            "Have the next deal give `hands` to the seats with a bet, and `dealer` to the dealer. Check the deal order."
        )
        for action, view in zip(actions, views, strict=False):
            if view.error or view.refused:
                what = f"On a stacked deal, `{action.do}` {f'failed: {view.error}' if view.error else 'was refused.'}"
                return [Slip("adapter", what, fix)]
        if len(views) < len(actions):
            return [Slip("adapter", "The session was lost during a stacked deal.", fix)]
        given = views[-2].cards.get(0, ""), str(views[-1].dealer)
        if [set(split_cards(each)) for each in given] != [set(split_cards(each)) for each in cases.STACKED]:
            what = f"`stack` asked for {hand} against {dealer}, and the next deal gave {' against '.join(given)}."
            return [Slip("adapter", what, fix)]
        return []

    def _player(self) -> Player:
        assert self._engine.hello.table
        model = TableModel(self._spec, self.betting, self._engine.hello.table, self._game)
        return player_at(Supervisor(self._engine), model)

    def _about_hands(self, source: Source, asked: Sequence[str | Deal]) -> list[Slip]:
        results, book = self._ask(source.op, asked), AnswerBook(source.op)
        deals = [(case, case) if isinstance(case, str) else case for case in asked]
        _refuse_errors(results, [" against ".join(dict.fromkeys(deal)) for deal in deals])
        code = book.read(results)
        self.answers = hand_answers(source, Purpose.RANDOM, _cards(deals), book.answers, code)
        return []

    def _about_money(self, blocks: list[Settlements]) -> list[Slip]:
        seen = Settlements.joined(blocks)
        for state, origin in zip(seen.state, seen.origin, strict=True):
            if state == State.UNPAYABLE:
                fix = "If the engine counts in major units, convert; in a kit, declare the money format."
                return [Slip("game", f"An amount is not whole in minor units, and so {origin.error}.", fix)]
            if state == State.THREW:
                return [Slip("game", f"A legal case ended in an error: {origin.error}")]
        self.answers = seen
        return []

    def _ask(self, op: str, asked: Sequence[str | Deal], bet: Bet | None = None) -> list[Raw]:
        """Returns the results. The first fault ends a smoke test, so there is nothing to recover from."""
        results: list[Raw] = []
        while batch := asked[len(results) :][: self._engine.batch_size(op)]:
            results += self._engine.request(op, {**bet_fields(bet), "cases": batch}, len(batch))
        return results

    def _drawn(self, op: str, count: int, bet: Bet | None) -> list[Raw]:
        results = [raw for batch in Supervisor(self._engine).draw(op, count, bet) for raw in batch]
        _refuse_errors(results, [f"call {number + 1}" for number in range(count)])
        return results

    def _draw(self, op: str, count: int, bet: Bet | None = None) -> tuple[Array, list[Settlements]]:
        """Returns the cards [row, card], and what was paid on them."""
        results, reader, paid = self._drawn(op, count, bet), CardReader(op), list[Settlements]()
        if bet:
            cards = (dealt := reader.dealt(results, bet)).cards
            paid += filter(None, [paid_rounds(dealt, np.tile(bet.row, (len(cards), 1)))])
        else:
            cards = reader.decks(results)
        reader.finish()
        for example in reader.count.examples:
            raise FatalSlip(Slip("game", example.note, _DEAL_AFRESH))
        return cards, paid


def _numbers(hands: Sequence[str]) -> Array:
    return np.array([card_numbers(hand) for hand in hands], np.uint8)


def _cards(deals: Sequence[Deal]) -> tuple[Array, Array]:
    return _numbers([deal[0] for deal in deals]), _numbers([deal[1] for deal in deals])


def _settled(deals: Sequence[Deal], bet: Bet, results: list[Raw]) -> Settlements:
    code = (book := AnswerBook("settle")).read(results)
    return settlements(Source.SETTLE, Purpose.RANDOM, _cards(deals), bet, book.answers, code)


def _every_case_threw(error: str) -> FatalSlip:
    fix = "Check that the adapter calls the engine, with cards and stakes in the form that the engine takes."
    return FatalSlip(Slip("adapter", f"Every case ended in an error: {error}", fix))


def _refuse_errors(results: list[Raw], names: list[str]) -> None:
    errors = [(name, error) for name, raw in zip(names, results, strict=True) if (error := error_in(raw)) is not None]
    if len(errors) == len(results):
        raise _every_case_threw(errors[0][1])
    if errors:
        what = f"{len(errors)} of {len(results)} legal cases ended in an error. {errors[0][0]}: {errors[0][1]}"
        raise FatalSlip(
            Slip("game", what, "If the error is about a card or a label, check the adapter's formats first.")
        )


def _agree(first: Answer, second: Answer) -> bool:
    """Returns whether two settlements are the same, though one may give lines and the other only `net`."""
    one, other = dict(first.paid), dict(second.paid)
    shared = one.keys() & other.keys()
    return first.state == second.state and (
        all(one[c] == other[c] for c in shared) if shared else first.won() == second.won()
    )
