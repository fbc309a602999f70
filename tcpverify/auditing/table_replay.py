"""Takes a finding's steps at the table again. The engine deals afresh, so they are taken many times."""

from random import Random

from tcpverify.engines.engine import Engine
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.table import JACKPOT, METER, settlements_of
from tcpverify.game.spec import Spec
from tcpverify.judge.compare import counterexample, reading_of, wrong
from tcpverify.judge.table.model import TableModel, unplayable
from tcpverify.judge.table.session import LARGE_WALLET, Session
from tcpverify.oracle.settle import Game
from tcpverify.result.model import Action, Counterexample
from tcpverify.sources.table.chipless_player import player_at
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.progressive import ProgressiveTrial
from tcpverify.sources.table.scenarios import deal_on

TRIES = 200
_ROOM = 4  # times the stakes, for a Play bet and for doubling
_MOST_ACTIONS = 20_000  # for one case


def steps_of(case: Counterexample) -> list[Action]:
    """A round of a game with no chips keeps none, as its bets and its decision say all."""
    if case.op != "table" or case.actions or not case.bets:
        return case.actions
    return [Action("open"), deal_on(case.bets), *([Action(case.decision, seat=0)] if case.decision else [])]


def play_again(engine: Engine, spec: Spec, check: str, case: Counterexample) -> Counterexample | str:
    """Returns the case as it goes wrong now; or why it is not shown mended; or nothing, if it is."""
    offer, betting, steps = engine.hello.table, Betting.allowed(spec, engine.hello), steps_of(case)
    if not offer or not engine.offers("table") or unplayable(offer) or "ante" not in betting.wagers:
        return "The engine no longer offers a table that can be played."
    model = TableModel(spec, betting, offer, Game.of(spec))
    if lacking := [step.do for step in steps[1:] if step.do not in (*model.actions, *["stack"] * model.stacks)]:
        return f"The table no longer offers `{lacking[0]}`."
    # Steps that come near either end of a wallet mean something else with another.
    staked = sum(abs(amount) for step in steps for amount in (step.amount or 0, *(step.bets or {}).values()))
    balance = steps[0].balance or 0
    needed = balance if balance and (balance < _ROOM * staked or balance >= LARGE_WALLET) else None
    player, followed = player_at(Supervisor(engine), model), 0
    try:
        if check in (METER, JACKPOT) and "net" not in case.expected:
            return _try_the_meter(player, check, steps)
        for _ in range(min(TRIES, _MOST_ACTIONS // len(steps))):
            session = player.play(steps)
            player.sessions.clear()
            if now := _wrong_in(session, check, bool(case.player or not case.actions or "net" in case.expected)):
                return now
            # A mended table may refuse a step that the later ones built on.
            followed += session.opened and not session.halted and needed in (None, session.opening)
    finally:
        player.leave()
    if followed < TRIES:
        return "Its steps could not be taken to the end, with the same wallet, often enough."
    return "" if case.recurs else f"It did not show in {TRIES} tries, but it may depend on rarer cards."


def _try_the_meter(player: Player, check: str, steps: list[Action]) -> Counterexample | str:
    """One session cannot tell a fault from other players, so all that were made for the meter are played too."""
    model, book = player.model, player.model.meter
    if not model.has_progressive:
        return "The table no longer takes the bet."
    replays = [player.play(steps) for _ in range(max(1, min(TRIES, _MOST_ACTIONS // len(steps))))]
    (trial := ProgressiveTrial(player, Random(0))).play()
    for breach in (each for each in book.breaches() if each.check == check):
        breach.case.note = breach.sentence
        return breach.case
    if any(session.halted or not session.opened for session in replays):
        return model.refusal or "Its steps could not be taken to the end."
    if check == JACKPOT and any(map(model.jackpot.winners, model.mispaid(trial.rounds))):
        return "Some rounds that win the meter are paid wrongly."
    return model.refusal or (book.growth() if check == METER else book.jackpots()).gap


def _wrong_in(session: Session, check: str, of_a_payout: bool) -> Counterexample | None:
    for breach in (breach for breach in session.breaches if breach.check == check):
        breach.case.note = f"{breach.sentence} {breach.case.note}".strip()
        return breach.case
    for seen, _ in settlements_of(session.model.mispaid(session.rounds) if of_a_payout else ()):
        game = Game.of(reading_of(session.model.spec, [seen]))
        return counterexample(seen, int(wrong(seen, game).argmax()), game)
    return None
