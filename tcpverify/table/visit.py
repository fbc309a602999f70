"""One visit to the table: the scenarios, runs of rounds and the state machine, then the shortest case of each fault."""

from dataclasses import dataclass, field
from functools import partial

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.profiles import Profile, Progress
from tcpverify.game.spec import Spec
from tcpverify.table.blame import LEADS, SHARED, Blame
from tcpverify.table.breach import Breach
from tcpverify.table.deck import Deck
from tcpverify.table.house import House
from tcpverify.table.leaks import Leaks
from tcpverify.table.machine import explore
from tcpverify.table.player import Player
from tcpverify.table.scenarios import Scenarios
from tcpverify.table.shrinking import length, shrink

_SCALE = {"quick": 1, "standard": 5, "full": 20}
_STAGE = "Playing at the table"


@dataclass
class Visit:
    house: House
    cases: dict[str, int] = field(default_factory=dict)
    shortest: dict[str, Breach] = field(default_factory=dict)  # by check, or blame.SHARED
    shared_lines: set[str] = field(default_factory=set)
    deck: Deck = field(default_factory=Deck)
    leaks: Leaks = field(default_factory=Leaks)
    cut_short: str = ""  # why, if it was


def visit_table(engine: Engine, spec: Spec, profile: Profile, seed: int, progress: Progress) -> Visit:
    """Raises ProtocolError only if hello does not describe a table."""
    visit = Visit(House.of(spec, engine.hello))
    if "ante" not in visit.house.betting.wagers:
        visit.cut_short = "No Ante can be placed within both the engine's stakes and the spec's limits."
        return visit
    player = Player(engine, visit.house)
    breaches: list[Breach] = []
    try:
        _play(visit, player, breaches, _SCALE[profile.name], progress)
        known = {breach.check for breach in breaches}
        examples = profile.property_examples // 2
        breaches += explore(player, lambda breach: breach.check not in known, examples=examples, seed_value=seed)
        visit.cases = dict(visit.house.seen) | dict.fromkeys(player.shunned, 0)
        if player.gave_up:
            visit.cut_short = "The engine died or hung too often at the table."
        _file(visit, player, breaches)
    except ProtocolError as error:
        engine.target.report(error)
        visit.cut_short = "The session at the table could not be finished."
        if not visit.shortest:
            visit.shortest = {breach.check: breach for breach in sorted(breaches, key=length, reverse=True)}
    visit.cases = visit.cases or dict(visit.house.seen)
    return visit


def _play(visit: Visit, player: Player, breaches: list[Breach], scale: int, progress: Progress) -> None:
    scenarios = Scenarios(visit.house)
    for session in scenarios.rules():
        breaches += player.session(session).breaches
    runs = list(scenarios.rounds(scale))
    for number, rounds in enumerate(runs):
        while rounds:
            model = player.session(scenarios.in_a_row(rounds))
            breaches += model.breaches
            visit.deck.add(model.rounds)
            visit.leaks.add(model.rounds)
            # After a fault, a new session takes up the rounds left, so that it hides no other.
            rounds = rounds[max(1, len(model.rounds)) :]
        progress(_STAGE, number + 1, len(runs))


def _file(visit: Visit, player: Player, breaches: list[Breach]) -> None:
    blame = Blame(player.engine, breaches)
    # A breach that was seen directly says more than a payout that was put down to it.
    for breach in sorted(breaches, key=lambda breach: (bool(breach.payout), length(breach))):
        visit.shortest.setdefault(blame.check_of(breach), breach)
    visit.shared_lines = blame.shared_lines

    def is_same(check: str, first: Breach, other: Breach) -> bool:
        return bool(other.payout) == bool(first.payout) and blame.check_of(other) == check

    for check, first in visit.shortest.items():
        # The rules areas give the simplest case of a mistake that `settle` shares.
        breach = first if check == SHARED else shrink(player, first, partial(is_same, check, first))
        if breach.payout and check in LEADS:
            breach = breach._replace(sentence=f"{LEADS[check]} {breach.sentence}")
        visit.shortest[check] = breach
