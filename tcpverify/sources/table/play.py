"""All the play at one table: first deals, long play, set sessions, the state machine, then each fault cut short."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tcpverify.engines.engine import Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.observations import Source
from tcpverify.evidence.profiles import Progress
from tcpverify.evidence.record import Evidence
from tcpverify.evidence.table import Breach, Round, TablePlay, settlements_of
from tcpverify.game.errors import InputError
from tcpverify.judge.cards import CardSample
from tcpverify.judge.compare import wrong
from tcpverify.judge.table.ledger import TableLedger, kind_of
from tcpverify.judge.table.model import NEEDED, TableModel
from tcpverify.judge.table.session import Session
from tcpverify.judge.tally import Tally
from tcpverify.sources.table.first_deals import first_deals
from tcpverify.sources.table.live import DRY, LivePlay
from tcpverify.sources.table.machine import explore
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import Scenarios, by_itself
from tcpverify.sources.table.shrinking import shrink
from tcpverify.stats.decision import RETEST_FACTOR


class TableVisit:
    """What was paid goes to the tally, and all else but the sample of cards to `play`."""

    def __init__(self, target: Target, evidence: Evidence, tally: Tally, seed: int, progress: Progress) -> None:
        self._target, self._evidence, self._tally, self._seed, self._progress = target, evidence, tally, seed, progress
        self.play = TablePlay()
        self._model = self._seat()
        self._sessions: list[Session] = []  # those with a breach

    def _seat(self) -> TableModel | None:
        evidence, offer = self._evidence, self._evidence.hello.table if self._evidence.hello else None
        if offer is None or not set(NEEDED) <= set(offer.actions):
            self._target.report(
                "The reply to hello lists `table` without the actions that it needs. "
                f'Hint: add "table":{{"seats":1,"actions":[...]}}, with at least {", ".join(NEEDED)}.'
            )
            self.play = TablePlay(cut_short="The engine could not be asked.")
        elif "ante" not in evidence.betting.wagers:
            why = "No Ante can be placed within both the engine's stakes and the spec's limits."
            if evidence.hello and "ante" not in evidence.hello.wagers:
                why = "The table is played with an Ante, and `hello` does not list one."
            self.play = TablePlay(offer.seats, cut_short=why)
        else:
            model = TableModel(evidence.spec, evidence.betting, offer, evidence.game)
            self.play = TablePlay(model.seats, model.actions, bets_with_deal=model.bets_with_deal)
            return model
        return None

    def sample(self) -> list[CardSample]:
        """Tests the table's rules, and returns the sample of its cards, if it could be played."""
        if not (model := self._model):
            return []
        play, profile = self.play, self._evidence.profile
        ledger = TableLedger(model, self._tally, self._new_sample(), profile.table_rounds)
        with self._seated(model, ledger, profile.table_rounds) as player:
            if player:
                live = LivePlay(player, ledger, profile.table_rounds, profile.table_seconds, self._seed)
                try:
                    # First, so that a game which minds its hold has had only real players.
                    live.play(self._progress, "Playing at the table")
                finally:
                    play.rounds, play.stopped, play.top_stake = live.rounds, live.stopped, live.top_stake
                self._try_the_rules(player, ledger)
        if play.stopped == DRY and not any(ledger.runs):
            play.cut_short = "The test account had too little for a single round."
        play.runs, play.leaks = ledger.runs, ledger.leaks.finish()
        return [ledger.sample]

    def retest(self, rounds: int) -> list[CardSample]:
        """Returns a sample of so many rounds, from a new start."""
        assert self._model
        seconds = RETEST_FACTOR * self._evidence.profile.table_seconds
        ledger = TableLedger(self._model, self._tally, self._new_sample(), 0)
        with self._seated(self._model, ledger, rounds) as player:
            if player:
                LivePlay(player, ledger, rounds, seconds, self._seed + 1).play(self._progress, "Table, retest")
        return [ledger.sample]

    def _new_sample(self) -> CardSample:
        return CardSample("table", self._evidence.spec, self._evidence.game)

    @contextmanager
    def _seated(self, model: TableModel, ledger: TableLedger, rounds: int) -> Iterator[Player | None]:
        """Yields a player at the engine, if it starts. Whatever then goes wrong, all that was seen is recorded."""
        play, stoppages, player = self.play, self._evidence.stoppages, None
        self._sessions += first_deals(self._target, model, ledger, play.starts, stoppages, rounds)
        try:
            with self._target.start() as engine:
                yield (player := Player(Supervisor(engine, stoppages), model))
        except (ProtocolError, InputError) as error:
            self._target.report(str(error))
            play.cut_short = "" if play.cases else "Play at the table could not be finished."
            if not player:
                yield None
        ledger.flush()
        self._sessions += player.sessions if player else []
        play.breaches, play.wallets = _shortest(self._sessions), model.wallets()

    def _try_the_rules(self, player: Player, ledger: TableLedger) -> None:
        model, faulty = player.model, list(player.sessions)
        player.sessions.clear()
        player.shunned.clear()
        try:
            for script in Scenarios(model).rules():
                player.play(script)
            failed = set(_shortest([*faulty, *player.sessions]))
            explore(player, failed, examples=self._evidence.profile.property_examples // 2, seed_value=self._seed)
        finally:
            for session in player.sessions:
                ledger.enter(session, scripted=True)
            player.sessions += faulty
        ledger.flush()
        self.play.cases = model.cases.copy()
        self.play.cases.subtract({control: self.play.cases[control] for control in player.shunned})
        # Chosen cases give the simplest example of a wrong payout, where they show one.
        settled = self._tally.of(Source.SETTLE)
        shown = settled and wrong(settled, self._tally.game_of(Source.SETTLE)).any()
        tried = len(player.sessions)
        try:
            _shrink_all(player, [*self._sessions, *player.sessions], [] if shown else list(ledger.mispaid.values()))
        finally:  # these were kept for their faults, so their cards are no fair sample
            for seen, _ in settlements_of(each for session in player.sessions[tried:] for each in session.rounds):
                self._tally.add(seen)


def _shortest(sessions: list[Session]) -> dict[str, Breach]:
    """By check, in the order in which they were first met."""
    shortest: dict[str, Breach] = {}
    for breach in (breach for session in sessions for breach in session.breaches):
        shortest[breach.check] = min(shortest.get(breach.check, breach), breach, key=lambda each: len(each.actions))
    return shortest


def _shrink_all(player: Player, sessions: list[Session], mispaid: list[Round]) -> None:
    """Replays shorter forms of each fault. Of those sessions, only the ones that show it are kept."""

    def breach_of(check: str, session: Session) -> Breach | None:
        return next((breach for breach in session.breaches if breach.check == check), None)

    def paid_like(like: Round, session: Session) -> Round | None:
        return next((each for each in player.model.mispaid(session.rounds) if kind_of(each) == kind_of(like)), None)

    for check, breach in _shortest(sessions).items():
        shrink(player, breach.actions, partial(breach_of, check))
    for each in mispaid:
        shrink(player, each.actions, partial(paid_like, each), by_itself(each))
