"""All the play at one table: first deals, long play, set sessions, the state machine, then each fault cut short."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from random import Random

from tcpverify.engines.allowance import AllowanceSpent
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Source
from tcpverify.evidence.profiles import Profile, Progress
from tcpverify.evidence.record import Evidence
from tcpverify.evidence.table import (
    HIDDEN_DEALER,
    JACKPOT,
    METER,
    PLAY_BET,
    SEATS,
    TIMING,
    VOID,
    WALLET,
    Breach,
    BreachKey,
    Fault,
    Round,
    TablePlay,
    settlements_of,
)
from tcpverify.game.errors import InputError
from tcpverify.game.wagers import JACKPOT_WAGER
from tcpverify.judge.cards import CardSample
from tcpverify.judge.compare import wrong
from tcpverify.judge.table.ledger import TableLedger, kind_of
from tcpverify.judge.table.model import TableModel, unplayable
from tcpverify.judge.table.session import Session
from tcpverify.judge.tally import Tally
from tcpverify.result.model import Action
from tcpverify.sources.rewinding import try_rewinding
from tcpverify.sources.table.chipless_player import player_at
from tcpverify.sources.table.first_deals import first_deals
from tcpverify.sources.table.hostile_client import HostileClient
from tcpverify.sources.table.live import DRY, LivePlay
from tcpverify.sources.table.machine import explore
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.progressive import ProgressiveTrial
from tcpverify.sources.table.purse import Purse
from tcpverify.sources.table.rewound import TableRounds
from tcpverify.sources.table.scenarios import Scenarios, by_itself
from tcpverify.sources.table.schedule import Budget
from tcpverify.sources.table.shrinking import shrink
from tcpverify.stats.decision import RETEST_FACTOR

_PARTS_OF_THE_ALLOWANCE = 5  # of which one is kept for the rules of betting
_SET_ROUNDS = 2_200  # at most, of a game with no chips: the trial, first deals and a hostile client
_PROGRESSIVE_ROUNDS = 3_500  # at most, in the sessions made for it
_GRAVEST = (WALLET, JACKPOT, HIDDEN_DEALER, PLAY_BET, VOID, SEATS)
_OF_THE_WALLET = (WALLET, PLAY_BET, TIMING)


def most_rounds_to_run_down(profile: Profile) -> int:
    return min(max(profile.table_rounds // 10, 500), 5_000)


def most_staked(profile: Profile, betting: Betting) -> int:
    """What a whole audit of a server could stake, with a retest, if every bet were at the top."""
    rounds = profile.most_rounds + RETEST_FACTOR * profile.table_rounds + _SET_ROUNDS + most_rounds_to_run_down(profile)
    rounds += _PROGRESSIVE_ROUNDS * (JACKPOT_WAGER in betting.wagers)
    most = rounds * sum(betting.most(wager) * (2 if wager == "ante" else 1) for wager in betting.wagers)
    return most * _PARTS_OF_THE_ALLOWANCE // (_PARTS_OF_THE_ALLOWANCE - 1)


class TableVisit:
    """What was paid goes to the tally, and all else but the sample of cards to `play`."""

    def __init__(self, target: Target, evidence: Evidence, tally: Tally, seed: int, progress: Progress) -> None:
        self._target, self._evidence, self._tally, self._seed, self._progress = target, evidence, tally, seed, progress
        self.play = TablePlay()
        self._model = self._seat()
        self._sessions: list[Session] = []  # those with a breach
        self._tried_the_rules = False

    def _seat(self) -> TableModel | None:
        evidence, offer = self._evidence, self._evidence.hello.table if self._evidence.hello else None
        if (fix := unplayable(offer)) or not offer:
            self._target.report(f"The reply to hello lists `table` without the actions that it needs. Hint: {fix}")
            self.play = TablePlay(cut_short="The engine could not be asked.")
        elif "ante" not in evidence.betting.wagers:
            why = "No Ante can be placed within both the engine's stakes and the spec's limits."
            if evidence.hello and "ante" not in evidence.hello.wagers:
                why = "The table is played with an Ante, and `hello` does not list one."
            self.play = TablePlay(offer.seats, cut_short=why)
        else:
            model = TableModel(evidence.spec, evidence.betting, offer, evidence.game)
            self.play = TablePlay(
                model.seats,
                model.actions,
                bets_with_deal=model.bets_with_deal,
                chipless=model.chipless,
                stacks=model.stacks,
            )
            return model
        return None

    def sample(self) -> list[CardSample]:
        """Tests the table's rules, and returns the sample of its cards, if it could be played."""
        if not (model := self._model):
            return []
        play, profile = self.play, self._evidence.profile
        stride = -(-profile.table_rounds // profile.searched_rounds)
        ledger = TableLedger(model, self._tally, self._new_sample(), stride)
        most_rounds = profile.most_rounds if self._evidence.black_box else None
        with self._seated(model, ledger, profile.table_rounds, first=True) as players:
            if players:
                live = LivePlay(
                    players, ledger, Budget(profile.table_rounds, profile.table_seconds, most_rounds), self._seed
                )
                # First, so that a game which minds its hold has had only real players.
                try:
                    with self._target.allowance.holding_back(_PARTS_OF_THE_ALLOWANCE):
                        live.play(self._progress, "Playing at the table")
                finally:
                    play.rounds, play.stopped, play.top_stake = live.rounds, live.stopped, live.top_stake
                    play.sessions, play.cases = len(players), model.cases.copy()
                    play.held_by_the_limit = live.purse.held_by_the_limit
                self._try_the_rules(players, ledger, live.purse)
                if model.has_progressive:
                    self._try_the_progressive(players[0], ledger)
                if "shuffle" in self._evidence.areas and (cards := self._evidence.cards):
                    try_rewinding([TableRounds(players[0].supervisor.engine, model)], cards.predictions)
        if play.stopped == DRY and not any(ledger.runs):
            play.cut_short = "The test account had too little for a single round."
        if model.refusal:
            self._target.report(model.refusal)
        play.runs, play.leaks = ledger.runs, ledger.leaks.finish()
        return [ledger.sample]

    def retest(self, rounds: int) -> list[CardSample]:
        """Returns a sample of so many rounds, from a new start."""
        assert self._model
        budget = Budget(rounds, RETEST_FACTOR * self._evidence.profile.table_seconds)
        ledger = TableLedger(self._model, self._tally, self._new_sample(), 0)
        with self._seated(self._model, ledger, rounds) as players:
            if players:
                LivePlay(players, ledger, budget, self._seed + 1).play(self._progress, "Table, retest")
        return [ledger.sample]

    def _new_sample(self) -> CardSample:
        return CardSample("table", self._evidence.spec, self._evidence.game)

    @contextmanager
    def _seated(
        self, model: TableModel, ledger: TableLedger, rounds: int, *, first: bool = False
    ) -> Iterator[list[Player]]:
        """Yields players at the engine, if it starts. Whatever then goes wrong, all that was seen is recorded."""
        target, play, stoppages, players = self._target, self.play, self._evidence.stoppages, list[Player]()
        seated = False
        try:
            if first and target.kind == "api":
                self._try_the_description(model, ledger)
            self._sessions += first_deals(target, model, ledger, play.starts, stoppages, rounds)
            apart = not (play.starts.took_turns or play.starts.problem)
            with ExitStack() as stack:
                for _ in range(target.sessions if apart else 1):
                    players.append(player_at(Supervisor(stack.enter_context(target.start()), stoppages), model))
                    stack.callback(players[-1].leave)
                seated, ledger.overlaps, model.meter.alone = True, len(players) > 1, len(players) == 1
                yield players
        except (ProtocolError, InputError) as error:
            target.report(str(error))
            play.cut_short = play.cut_short or (
                "" if self._tried_the_rules else "Play at the table could not be finished."
            )
            if not seated:
                yield []
        ledger.flush()
        self._sessions += [session for player in players for session in player.sessions]
        for kind, breach in model.refused.items():
            if kind in model.classes_taken:
                self._sessions.append(session := Session(model))
                session.breaches.append(breach)
            else:
                target.report(kind.refused())
        breaches = [*_shortest(self._sessions).values(), *model.meter.breaches()]
        play.breaches, play.wallets = sorted(breaches, key=_gravity), model.wallets()
        play.progressive = {METER: model.meter.growth(), JACKPOT: model.meter.jackpots()}

    def _try_the_description(self, model: TableModel, ledger: TableLedger) -> None:
        from tcpverify.sources.trial import TrialCutShort, try_out  # httpx is slow to import

        with self._target.start() as engine:
            try:
                ledger.pay(try_out(engine, model.spec, model.betting))
            except TrialCutShort as cut_short:
                ledger.pay(cut_short.rounds)
                raise

    def _try_the_rules(self, players: list[Player], ledger: TableLedger, purse: Purse) -> None:
        player = players[0]
        model, faulty = player.model, list(player.sessions)
        ledger.flush()
        model.errs_in_plain_play = bool(ledger.mispaid) or any(
            breach.check in _OF_THE_WALLET
            for each in players
            for session in each.sessions
            for breach in session.breaches
        )
        model.meter.alone = True
        player.sessions.clear()
        player.shunned.clear()
        try:
            if model.chipless:
                client = HostileClient(player, refills=purse.refills or bool(model.sets_balance))
                client.play(most_rounds_to_run_down(self._evidence.profile))
                if model.crossed and not model.errs_in_plain_play:
                    player.sit_down().breaches.append(model.crossed)
            else:
                for script in Scenarios(model).rules():
                    player.play(script)
                failed = set(_shortest([*faulty, *player.sessions]))
                explore(player, failed, examples=self._evidence.profile.property_examples // 2, seed_value=self._seed)
        finally:
            for session in player.sessions:
                ledger.enter(session, scripted=True)
            player.sessions += faulty
        ledger.flush()
        self.play.cases, self._tried_the_rules = model.cases.copy(), True
        self.play.cases.subtract({control: self.play.cases[control] for control in player.shunned})
        # Chosen cases give the simplest example of a wrong payout, where they show one.
        settled = self._tally.of(Source.SETTLE) if ledger.mispaid else None
        shown = settled and wrong(settled, self._tally.game_of(Source.SETTLE)).any()
        tried = len(player.sessions)
        try:
            mispaid = [] if shown or model.chipless else list(ledger.mispaid.values())
            with suppress(AllowanceSpent):
                sessions = [*self._sessions, *(session for each in players for session in each.sessions)]
                self.play.recurring += filter(None, _shrink_all(player, sessions, mispaid))
        finally:  # these were kept for their faults, so their cards are no fair sample
            for seen, _ in settlements_of(each for session in player.sessions[tried:] for each in session.rounds):
                self._tally.add(seen)

    def _try_the_progressive(self, player: Player, ledger: TableLedger) -> None:
        trial = ProgressiveTrial(player, Random(self._seed))
        try:
            with suppress(AllowanceSpent):
                trial.play()
        finally:
            ledger.pay(trial.rounds)
        self.play.tried_the_progressive = player.model.meter.tried and player.model.stacks
        # The same steps bring the same cards.
        self.play.recurring += [each.actions for each in player.model.mispaid(trial.rounds) if each.stacked]


def _gravity(breach: Breach) -> tuple[int, int]:
    """Sorts first what lets a player or the house take money."""
    return (*_GRAVEST, breach.check).index(breach.check), breach.fault or len(Fault)


def _shortest(sessions: list[Session]) -> dict[BreachKey, Breach]:
    shortest: dict[BreachKey, Breach] = {}
    for breach in (breach for session in sessions for breach in session.breaches):
        shortest[breach.key] = min(shortest.get(breach.key, breach), breach, key=lambda each: len(each.actions))
    return shortest


def _shrink_all(player: Player, sessions: list[Session], mispaid: list[Round]) -> Iterator[list[Action] | None]:
    """Replays shorter forms of each fault. Of those sessions, only the ones that show it are kept."""

    def breach_of(key: BreachKey, session: Session) -> Breach | None:
        return next((breach for breach in session.breaches if breach.key == key), None)

    def paid_like(like: Round, session: Session) -> Round | None:
        return next((each for each in player.model.mispaid(session.rounds) if kind_of(each) == kind_of(like)), None)

    for key, breach in _shortest(sessions).items():
        if breach.actions:
            yield shrink(player, breach.actions, partial(breach_of, key))
    for each in mispaid:
        yield shrink(player, each.actions, partial(paid_like, each), by_itself(each))
