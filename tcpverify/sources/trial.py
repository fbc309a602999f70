"""Tries a description out on a few cheap rounds, so that a mistake in it is never held against the game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import cycle, islice
from typing import Any

from tcpverify.engines.allowance import AllowanceSpent
from tcpverify.engines.answers import decode_exactly
from tcpverify.engines.api.client import HEADERS
from tcpverify.engines.api.expressions import Misfit
from tcpverify.engines.api.notation import Amount, as_paid
from tcpverify.engines.api.session import Session
from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, ProtocolError, SessionLost
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.table import Round
from tcpverify.game.cards import split_cards
from tcpverify.game.figures import listed, money
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import WAGERS, Bet, label
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Action
from tcpverify.sources.meter_misreadings import meter_mistake_in
from tcpverify.sources.misreadings import mistake_in, plain_mistake_in
from tcpverify.sources.trial_rounds import Tried, disagreements, games_of

FEW_ROUNDS, MOST_ROUNDS = 36, 204
_ROUNDS_ALONE = 2  # of each wager by itself
_ROUNDS_A_SESSION = 36
_TRIES = 3  # since a server may fail now and then, which is for the audit to judge
_WALLET = 2_000  # least stakes
# Winning hands that chance seldom brings, and that take no jackpot. They hold every suit, a ten and an ace.
_STACKED = (("9cTcJc", "Ah7d2s"), ("8d8h8s", "Kc5d3h"))
_HINTS = {
    "stack": "Check the request and `card_format`, and that the hook is switched on; or leave [stack] out.",
    "deal": "Check the request and the names in it, `stakes`, the spec's limits, `money_format`, and that the wallet "
    "holds enough.",
    "play": "Check the request, and that the deal sends {ante} under the name that the server expects.",
    "fold": "Check the request.",
}


class _NotTaken(ProtocolError):
    """A lawful step was refused, met an error or was lost."""


class TrialCutShort(ProtocolError):
    """The server could be asked no more, and the description is not at fault in the `rounds` played."""

    def __init__(self, message: str, rounds: list[Round]) -> None:
        super().__init__(message)
        self.rounds = rounds


def try_out(engine: Engine, spec: Spec, betting: Betting) -> list[Round]:
    """Returns the rounds played, right or wrong. Raises ProtocolError, naming the key, if the file is at fault."""
    return [each.as_round() for each in play_trial(engine, spec, betting)]


def play_trial(engine: Engine, spec: Spec, betting: Betting) -> list[Tried]:
    if not betting.wagers:
        raise Misfit("wagers: no bet suits both the spec and the description. Check `wagers` and `stakes`.")
    player, games, tried = _Player(engine, betting), games_of(spec), list[Tried]()
    description, together = player.description, _bets(betting, betting.wagers)
    alone = [_bets(betting, betting.alone(wager).stakes)[0] for wager in betting.wagers]

    def play(bets: Sequence[Bet], count: int) -> None:
        for bet in islice(cycle(bets), count):
            tried.append(player.play(bet))

    def look_for_mistakes() -> None:
        if fix := mistake_in(description, tried, games) or plain_mistake_in(description, tried):
            raise Misfit(fix)

    try:
        play(together, FEW_ROUNDS)
        while len(tried) < MOST_ROUNDS and player.awaits_a_bonus(tried, games[0]):
            play(together, FEW_ROUNDS // 3)
        if disagreements(tried, games):
            play(together, max(0, MOST_ROUNDS - len(tried)))
        if fix := mistake_in(description, tried, games):  # first, as a wrong wager would only be refused by itself
            raise Misfit(fix)
        right, so_far = not disagreements(tried, games), len(tried)
        play(alone, _ROUNDS_ALONE * len(alone))
        if right and disagreements(tried, games):
            play(alone, max(FEW_ROUNDS, MOST_ROUNDS - so_far))
        if right or plain_mistake_in(description, tried):
            look_for_mistakes()
        if fix := meter_mistake_in(description, tried, spec):
            raise Misfit(fix)
        if "stack" in description.steps:
            right = not disagreements(tried, games)
            tried += [player.play(together[0], deal) for deal in _STACKED]
            if right:
                look_for_mistakes()
    except AllowanceSpent as spent:
        raise AllowanceSpent(f"limits.total_stake: is too low even to try the description out. {spent}") from None
    except Misfit:
        raise
    except ProtocolError as error:
        if len(tried) < FEW_ROUNDS:  # too few to clear the description
            raise
        look_for_mistakes()
        raise TrialCutShort(str(error), [each.as_round() for each in tried]) from None
    return tried


def _bets(betting: Betting, wagers: Sequence[str] | dict[str, int]) -> list[Bet]:
    """Two plays and a fold, on small stakes in which a total shows each wager's part."""
    stakes: dict[str, int] = {}
    for number, wager in enumerate(wagers):
        near = [betting.nearest(betting.least(wager) * (2 * times + 1), wager) for times in (number, number + 1, 0)]
        stakes[wager] = next((stake for stake in near if stake not in stakes.values()), near[0])
    return [Bet.of(betting.legal(stakes), decision) for decision in ("play", "fold", "play")]


class _Player:
    def __init__(self, engine: Engine, betting: Betting) -> None:
        assert isinstance(engine.transport, Session)
        server = engine.transport.server
        self.engine, self.description, server.betting = engine, server.description, betting
        self._wish = _WALLET * max(map(betting.least, betting.wagers))
        self._session, self._rounds = 0, _ROUNDS_A_SESSION
        self._wallet: Amount | None = None

    def awaits_a_bonus(self, tried: Sequence[Tried], game: Game) -> bool:
        """Whether the payouts have yet to show that they hold the Ante Bonus, which few hands win."""
        play = self.description.steps.get("play")
        if not (play and play.payouts and game.pays["ante_bonus"].any() and tried[0].decision):
            return False
        if isinstance(play.payouts, dict) and (path := play.payouts.get("ante_bonus")) and path.has_matched:
            return False
        played = (each for each in tried if each.decision == "play" and each.dealer and each.as_round().is_sound)
        return not any(game.settle_one(each.player, each.dealer or "", each.bet)["ante_bonus"] for each in played)

    def _open(self) -> None:
        result = self._take(Action("open", balance=self._wish))
        if "why" in result:
            raise Misfit(f"{result['why']} Check the request.")
        self._session, self._rounds, self._wallet = self._session + 1, 0, _amount(result.get("balance"))

    def play(self, bet: Bet, stacked: tuple[str, str] | None = None) -> Tried:
        failures = []
        for _ in range(_TRIES):
            try:
                if self._rounds >= _ROUNDS_A_SESSION:
                    self._open()
                return self._play_stacked(bet, *stacked) if stacked else self._play_once(bet)
            except _NotTaken as failure:
                failures.append(failure)
                self._rounds = _ROUNDS_A_SESSION
        raise Misfit(str(failures[0]))  # the later ones may only follow from it

    def _play_stacked(self, bet: Bet, player: str, dealer: str) -> Tried:
        self._take(Action("stack", hands=(player,), dealer=dealer))
        tried = self._play_once(bet)
        for whose, asked, dealt in (("player", player, tried.player), ("dealer", dealer, tried.dealer)):
            if dealt and set(split_cards(dealt)) != set(split_cards(asked)):
                raise Misfit(
                    f"stack: the {whose} was to get {asked}, and the next deal gave {dealt}. {_HINTS['stack']}"
                )
        return replace(tried, stacked=True)

    def _play_once(self, bet: Bet) -> Tried:
        dealt = last = self._take(Action("deal", bets=bet.stakes))
        player = dealt["seats"][0]["cards"]
        if bet.decision and dealt.get("dealer") == player:
            raise Misfit("deal.dealer: gives the same cards as deal.player. Give each its own path.")
        if bet.decision:
            last = self._take(Action(bet.decision, seat=0))
        if "dealer" not in last and (blind := [wager for wager in bet.stakes if WAGERS[wager].sees_dealer]):
            step = self.description.steps[bet.decision or "deal"]
            if isinstance(body := last.get("sent"), dict):
                body.pop(HEADERS, None)
            where = step.dealer.miss(body) if step.dealer else f"{step.key}.dealer: missing."
            raise Misfit(f"{where} {label(blind[0])} cannot be judged without the dealer's cards.")
        tried = Tried(
            session=self._session,
            opens_session=not self._rounds,
            bets=bet.stakes,
            decision=bet.decision,
            player=player,
            dealer=last.get("dealer"),
            before=self._wallet,
            midway=_amount(dealt.get("balance")),
            after=_amount(last.get("balance")),
            paid={},
            formats=self.description.money.payouts,
            meter=_amount(last.get("meter", dealt.get("meter"))),
        )
        paid = {line: as_paid(_exact(won), *tried.terms(line)) for line, won in _result_in(last)}
        self._rounds, self._wallet = self._rounds + 1, tried.after
        return replace(tried, paid=paid)

    def _take(self, action: Action) -> dict[str, Any]:
        try:
            (raw,) = self.engine.request("table", {"cases": [action]}, 1)
        except (SessionLost, EngineFault) as error:
            self.engine.restart()
            hint = "Check the request, and the credentials and kept values that it carries."
            raise _NotTaken(f"{error} {hint}" if str(error).startswith(action.do) else str(error)) from None
        except Misfit as misfit:
            if str(misfit).startswith("play.dealer") and "is null" in str(misfit):
                raise Misfit(f"{misfit} Check too that [play] and [fold] are not swapped.") from None
            raise
        result: dict[str, Any] = decode_exactly(raw)
        if result.get("refused") or "error" in result:
            bets = listed([f"{label(wager)} {money(stake)}" for wager, stake in (action.bets or {}).items()])
            what = f"a lawful deal ({bets})" if bets else "the hook" if action.hands else "a decision that was due"
            said = result.get("why") or result["error"]
            raise _NotTaken(f"{action.do}: the server answered {what} with {said.rstrip('.')}. {_HINTS[action.do]}")
        return result


def _exact(number: int | Decimal) -> Amount:
    return number if isinstance(number, int) else Fraction(number)


def _amount(number: int | Decimal | None) -> Amount | None:
    return None if number is None else _exact(number)


def _result_in(result: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for seat in result.get("seats", ()):
        yield from seat.get("result", {}).items()
