"""All the play at one table: set sessions, runs of rounds, the state machine, then each fault cut short."""

from collections.abc import Callable
from functools import partial

from tcpverify.engines.messages import ProtocolError, SessionLost
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.observations import Source
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Evidence
from tcpverify.evidence.table import Breach, Round, TablePlay, settlements_of
from tcpverify.judge.compare import wrong
from tcpverify.judge.table.model import NEEDED, TableModel
from tcpverify.judge.table.session import Session
from tcpverify.judge.tally import Tally
from tcpverify.sources.table.machine import explore
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import Scenarios, Script
from tcpverify.sources.table.shrinking import shrink

_TELLING_FOLDS = 4  # enough to show a rule, and not only a slip
_MOST_EXTRA_RUNS = 25  # of folds; at one straight in 27 hands, 28 are due in them


def play_table(supervisor: Supervisor, evidence: Evidence, tally: Tally, seed: int, progress: Progress) -> TablePlay:
    """What was paid goes to the tally. Raises ProtocolError only if hello does not describe a table."""
    offer = supervisor.engine.hello.table
    if offer is None or not set(NEEDED) <= set(offer.actions):
        raise ProtocolError(
            "The reply to hello lists `table` without the actions that it needs. "
            f'Hint: add "table":{{"seats":1,"actions":[...]}}, with at least {", ".join(NEEDED)}.'
        )
    if "ante" not in evidence.betting.wagers:
        why = "No Ante can be placed within both the engine's stakes and the spec's limits."
        return TablePlay(offer.seats, cut_short=why)
    model = TableModel(evidence.spec, evidence.betting, offer)
    player, scenarios, play = Player(supervisor, model), Scenarios(model), TablePlay(model.seats, model.actions)
    try:
        for script in scenarios.rules():
            player.play(script)
        runs = list(scenarios.rounds(evidence.profile.table_scale))
        for number, rounds in enumerate(runs):
            _play_run(player, scenarios, rounds, play)
            progress("Playing at the table", number + 1, len(runs))
        for _ in range(_MOST_EXTRA_RUNS):
            if _shows_each_fold_rule(player):
                break
            _play_run(player, scenarios, scenarios.folds(), play)
        explore(player, set(_shortest(player)), examples=evidence.profile.property_examples // 2, seed_value=seed)
        play.cases = model.cases.copy()
        play.cases.subtract({control: play.cases[control] for control in player.shunned})
        # Chosen cases give the simplest example of a wrong payout, where they show one.
        settled = tally.of(Source.SETTLE)
        _shrink_all(player, payouts=not (settled and wrong(settled, tally.game_of(Source.SETTLE)).any()))
    except ProtocolError as error:
        supervisor.engine.target.report(error)
        play.cut_short = "" if play.cases else "Play at the table could not be finished."
    play.breaches = _shortest(player)
    for seen, _ in settlements_of(player.rounds):
        tally.add(seen)
    return play


def _play_run(player: Player, scenarios: Scenarios, rounds: list[Script], play: TablePlay) -> None:
    """After a fault, a new session takes up the rounds left, so that it hides no other."""
    most = len(rounds)
    while rounds:
        try:
            session = player.play(scenarios.in_a_row(rounds[:most]))
        except SessionLost:  # a server may keep a connection for only so many requests
            if not (most := most // 2):
                raise
        else:
            play.runs.append(session.rounds)
            rounds = rounds[max(1, len(session.rounds)) :]


def _shows_each_fold_rule(player: Player) -> bool:
    """Whether enough folded hands would have won on each line that the rules leave `unstated` after a fold."""
    model = player.model
    alone = [seen for seen, _ in settlements_of(r for r in player.rounds if list(r.decisions.values()) == ["fold"])]
    lost, paid = model.games[0], model.games[-1]
    return all(
        sum((lost.settle(seen.deals)[line] != paid.settle(seen.deals)[line]).sum() for seen in alone) >= _TELLING_FOLDS
        for line in model.spec.unstated
    )


def _shortest(player: Player) -> dict[str, Breach]:
    """By check, in the order in which they were first met."""
    shortest: dict[str, Breach] = {}
    for breach in (breach for session in player.sessions for breach in session.breaches):
        shortest[breach.check] = min(shortest.get(breach.check, breach), breach, key=lambda each: len(each.actions))
    return shortest


def _shrink_all(player: Player, *, payouts: bool) -> None:
    """Replays shorter forms of each fault. Of those sessions, only the ones that show it are kept."""

    def breach_of(check: str, session: Session) -> Breach | None:
        return next((breach for breach in session.breaches if breach.check == check), None)

    def mispaid(like: Round, session: Session) -> Round | None:
        return next((each for each in player.model.mispaid(session.rounds) if kind(each) == kind(like)), None)

    def kind(each: Round) -> tuple[bool, bool]:
        return each.rebet, len(each.bets) > 1

    longest_first = sorted(player.model.mispaid(player.rounds) if payouts else [], key=lambda each: -len(each.actions))
    faults: list[tuple[Breach | Round, Callable[[Session], Breach | Round | None]]] = [
        *((breach, partial(breach_of, check)) for check, breach in _shortest(player).items()),
        *((each, partial(mispaid, each)) for each in {kind(each): each for each in longest_first}.values()),
    ]
    for fault, find in faults:
        shrink(player, fault.actions, find)
