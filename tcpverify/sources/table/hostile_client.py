"""What a player's own client could send to a game that has no chips. The model judges each answer."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle, filterfalse, islice

from msgspec.structs import replace

from tcpverify.engines.allowance import AllowanceSpent
from tcpverify.evidence.table import WALLET
from tcpverify.judge.table.chipless import ChiplessSession
from tcpverify.judge.table.session import LostTrack, Session
from tcpverify.result.model import Action
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import FOLD, PLAY, Script, deal_on
from tcpverify.sources.table.trial_bets import TrialBets

_TRIES = 24  # of what may move money only after a win: with even chances, it is missed once in 16 million
_SECOND_DEALS = 2  # on each set of bets
_PRYING_ROUNDS = 200  # enough for a refusal that tells only the outcome
_ROUNDS_AT_THE_TOP = 24
_SPARED = 10  # times the bets, which a wallet that nothing refills must hold


class HostileClient:
    def __init__(self, player: Player, *, refills: bool) -> None:
        """A wallet that nothing `refills` is spared."""
        self._refills = refills
        self._player, self._model, self._betting = player, player.model, player.model.betting
        self._stakes, self._open = player.model.stakes, Action("open", balance=player.model.plenty)
        self._ante = self._stakes["ante"]
        self._trials = TrialBets(player.model)
        self._look_at_the_wallet = [deal_on({"ante": self._ante}), FOLD]

    def play(self, rounds_to_run_down: int) -> None:
        """A wallet is run down, to bet beyond it, only if that takes no more than so many rounds."""
        for script in self._decisions_again():
            self._player.play([self._open, *script, *self._look_at_the_wallet])
        for bets in self._unlawful_bets():
            self._bet_unlawfully(bets)
        second_bets = [{"ante": self._ante}, {"ante": self._betting.nearest(2 * self._ante, "ante")}, self._stakes]
        refused = [self._deal_twice(bets) for bets in second_bets * _SECOND_DEALS]
        if all(refused):
            self._pry(*map(deal_on, [*second_bets, {"ante": 0}, {"ante": -self._ante}]))
        self._pry(replace(PLAY, earlier=True))
        with suppress(AllowanceSpent):  # the checks say what was then left untried
            for bets in self._at_the_limits():
                self._bet_boldly(bets)
        with suppress(LostTrack, AllowanceSpent):
            self._bet_beyond_the_wallet(rounds_to_run_down * self._refills)

    def _decisions_again(self) -> Iterator[Script]:
        deal = deal_on(self._stakes)
        for first, second in ((PLAY, PLAY), (FOLD, FOLD), (FOLD, PLAY), (PLAY, FOLD)):
            yield from [[deal, first, second]] * _TRIES
        for first, second in ((PLAY, PLAY), (PLAY, PLAY), (FOLD, PLAY)):
            again = replace(second, earlier=True)
            yield from [[deal, first, deal, again, FOLD], [deal, first, deal, FOLD, again]] * (_TRIES // 3)
        if any(breach.check == WALLET for session in self._player.sessions for breach in session.breaches):
            return  # the rest would only tell the same fault less plainly
        if self._player.supervisor.engine.target.kind == "api":
            races = [(PLAY, PLAY), (PLAY, PLAY), (FOLD, FOLD), *[(PLAY, FOLD), (FOLD, PLAY)] * self._model.sees_wallet]
            for decision, other in races:
                yield from [[deal, replace(decision, beside=other.do)]] * (_TRIES // 2)
        for bets in filter(self._betting.go_together, self._trials.without_an_ante()):
            for decision in (PLAY, FOLD):
                yield from [[deal_on(bets), decision]] * (_TRIES // 4)

    def _unlawful_bets(self) -> Iterator[dict[str, int]]:
        betting = self._betting
        yield {"ante": 0}
        for wager, stake in self._stakes.items():
            yield {wager: -stake}
            yield from self._trials.beyond_the_limits(wager)
            if wager != "ante":  # a game may look only at the sum of the bets
                yield {"ante": betting.nearest(2 * max(self._ante, stake), "ante"), wager: -betting.least(wager)}
                yield {"ante": -betting.least("ante"), wager: betting.nearest(2 * max(self._ante, stake), wager)}
        yield from filterfalse(betting.go_together, self._trials.without_an_ante())
        yield from self._trials.unequal()

    def _bet_unlawfully(self, bets: dict[str, int]) -> None:
        session = self._player.play([self._open, deal_on(bets)])
        if not session.lost_track:
            taken = isinstance(session, ChiplessSession) and session.overreach
            with suppress(LostTrack):
                self._player.take(session, *([FOLD] if taken else self._look_at_the_wallet))

    def _deal_twice(self, second: dict[str, int]) -> bool:
        """Returns whether the second deal was refused, to no effect."""
        session = self._player.play([self._open, deal_on({"ante": self._ante}), deal_on(second)])
        if session.lost_track:
            return False
        both = isinstance(session, ChiplessSession) and bool(session.two_hands)
        with suppress(LostTrack):
            self._player.take(session, PLAY, *([replace(PLAY, earlier=True)] if both else self._look_at_the_wallet))
        return not (both or session.breaches)

    def _pry(self, *refused: Action) -> None:
        """Sends these in turn in many open rounds, for a refusal that leaks, or that tells only on some cards."""
        deal = deal_on({"ante": self._model.least_ante})
        session = self._player.play([self._open, deal, PLAY])
        with suppress(LostTrack):
            for action in islice(cycle(refused), 0 if session.lost_track else _PRYING_ROUNDS):
                self._player.take(session, deal, action)
                self._player.take(session, PLAY)

    def _at_the_limits(self) -> Iterator[dict[str, int]]:
        for wager in self._stakes:
            yield from self._trials.at_the_limits(wager)
        for bets in (self._trials.all_at_the_top, {"ante": self._betting.most("ante")}):
            yield from [bets] * (_ROUNDS_AT_THE_TOP // 2)

    def _bet_boldly(self, bets: dict[str, int]) -> None:
        """Each round has a session of its own, as the wallet may bear only one."""
        session = self._player.play([Action("open", balance=self._model.plenty + 2 * _SPARED * sum(bets.values()))])
        if not session.lost_track and session.bank >= sum(bets.values()) * (1 if self._refills else _SPARED):
            with suppress(LostTrack):
                self._player.take(session, deal_on(bets))
                if session.phase == "deciding":
                    self._player.take(session, PLAY)

    def _bet_beyond_the_wallet(self, most_rounds: int) -> None:
        """Only a bet within the limits shows that the wallet is minded, so it is first run down."""
        betting, top = self._betting, self._betting.most("ante")
        session = self._player.play([Action("open", balance=betting.nearest(top // 2, "ante"))])
        if not session.opened or not self._model.sees_wallet:
            return
        if session.bank // top <= most_rounds:
            self._run_down(session, top, most_rounds)
        least, step = betting.least("ante"), betting.ranges["ante"].step
        over = least + max(0, (session.bank - least) // step + 1) * step
        self._player.take(session, deal_on({"ante": over}))
        half = betting.nearest(session.bank // 2 + step, "ante")
        for wager in list(self._stakes)[1:]:
            side = betting.nearest(half, wager)
            bets = betting.legal({"ante": max(half, session.bank - side + step), wager: side})
            if sum(bets.values()) > session.bank:
                self._player.take(session, deal_on(bets))
        if half <= session.bank < 2 * half:
            self._player.take(session, deal_on({"ante": half}))
            if session.phase == "deciding":
                self._player.take(session, PLAY)
            if session.phase == "deciding":
                self._player.take(session, FOLD)
        if session.bank >= 2 * least:
            self._player.take(session, deal_on({"ante": least}), FOLD)

    def _run_down(self, session: Session, top: int, most_rounds: int) -> None:
        for _ in range(most_rounds + most_rounds // 4):  # a bonus may be paid after a fold
            if session.bank < top or (stake := self._betting.nearest(session.bank // 2, "ante")) * 2 > session.bank:
                return
            self._player.take(session, deal_on({"ante": stake}))
            if session.phase != "deciding":
                return
            self._player.take(session, FOLD)
