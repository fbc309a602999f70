"""Rounds as a description reads them, kept in a form that can be read again in another way."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tcpverify.engines.answers import is_payable, read_settlement
from tcpverify.engines.api.notation import Amount, as_number, net_win
from tcpverify.evidence.table import Round, settlements_of
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Bet, Decision
from tcpverify.judge.compare import wrong
from tcpverify.oracle.settle import Game


@dataclass(frozen=True, kw_only=True)
class Tried:
    session: int
    opens_session: bool
    bets: dict[str, int]
    decision: Decision | None
    player: str
    dealer: str | None
    # The wallet, where it was shown.
    before: Amount | None
    midway: Amount | None
    after: Amount | None
    paid: Mapping[str, Amount | None]  # as the server wrote them, by line or as `net`; None is "push"
    formats: Mapping[str, str]  # by line
    meter: Amount | None = None  # as last shown in the round
    stacked: bool = False

    @cached_property
    def bet(self) -> Bet:
        return Bet.of(self.bets, self.decision or "play")

    @property
    def last_step(self) -> str:
        return self.decision or "deal"

    @property
    def moved(self) -> Amount | None:
        return None if self.before is None or self.after is None else self.after - self.before

    def terms(self, line: str) -> tuple[int, str]:
        """The stake and the payout format of a line, or of `net`."""
        spots = self.bet.spots()
        if line == "net":
            return sum(spots.values()), self.formats[next(iter(spots))]
        return spots.get(line, 0), self.formats[line]

    @cached_property
    def won(self) -> dict[str, Amount]:
        return {line: 0 if paid is None else net_win(paid, *self.terms(line)) for line, paid in self.paid.items()}

    @cached_property
    def unpayable(self) -> bool:
        return not all(is_payable(as_number(amount)) for amount in (self.moved or 0, *self.won.values()))

    def as_round(self) -> Round:
        """Its `moved` is set only if it can be judged."""
        now = Round({0: self.bets}, {0: self.player}, False, [], session=self.session, dealer=self.dealer)
        now.balance = -1 if self.before is None else int(self.before)
        now.stacked = self.stacked
        now.decisions = {0: self.decision} if self.decision else {}
        seen = self.dealer or not (self.decision == "play" or now.needs_dealer)
        if seen and now.is_sound and not self.unpayable:
            won = {line: int(amount) for line, amount in self.won.items()}
            if won and (result := read_settlement(won)):
                now.results, now.moved, now.shows_wallet = {0: result}, sum(won.values()), False
            if self.moved is not None:
                now.moved, now.shows_wallet = int(self.moved), True
        return now


def games_of(spec: Spec) -> list[Game]:
    return [Game.of(reading) for reading in spec.readings()]


def count_wrong(rounds: Iterable[Round], games: Sequence[Game]) -> int:
    """Returns how many rounds break the rules, under the reading of the spec that suits them best."""
    blocks = [seen for seen, _ in settlements_of(rounds)]
    return min(sum(int((wrong(seen, game) > 0).sum()) for seen in blocks) for game in games)


def disagreements(tried: Sequence[Tried], games: Sequence[Game]) -> int:
    return count_wrong((each.as_round() for each in tried), games) + sum(each.unpayable for each in tried)
