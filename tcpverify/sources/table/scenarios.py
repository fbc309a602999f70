"""Sessions that try each rule for certain. They hold no expectations: the model judges them."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import cycle

from tcpverify.evidence.table import Round
from tcpverify.judge.table.model import TableModel
from tcpverify.result.model import Action
from tcpverify.sources.table.trial_bets import TrialBets

Script = list[Action]
DEAL, UNDO, CLEAR, VOID = Action("deal"), Action("undo"), Action("clear"), Action("void")
NEW_BET, REPEAT = Action("new_bet"), Action("repeat_bets")
REBET, DOUBLE = Action("rebet_and_deal"), Action("double_and_deal")
PLAY, FOLD = Action("play", seat=0), Action("fold", seat=0)


@cache
def decision(seat: int, plays: bool) -> Action:
    return Action("play" if plays else "fold", seat=seat)


@lru_cache(1_024)  # long play keeps every action, and repeats most
def chip(wager: str, amount: int, seat: int = 0) -> Action:
    return Action("chip", seat=seat, wager=wager, amount=amount)


def chips(bets: dict[str, int], seat: int = 0) -> Script:
    return [chip(wager, stake, seat) for wager, stake in bets.items()]


def deal_on(bets: dict[str, int]) -> Action:
    """For a game that has no chips."""
    return Action("deal", bets=bets)


def by_itself(now: Round) -> Script:
    """A session of this one round, with the balance that it had."""
    placed = [action for seat, stakes in now.bets.items() for action in chips(stakes, seat)]
    return [
        Action("open", balance=now.balance),
        *placed,
        DEAL,
        *(Action(do, seat) for seat, do in now.decisions.items()),
    ]


class Scenarios:
    def __init__(self, model: TableModel) -> None:
        self.model, self.stakes = model, model.stakes
        self.ante = self.stakes["ante"]
        self.larger = model.betting.nearest(2 * self.ante, "ante")
        self.trials = TrialBets(model)
        self.plain = model.plain
        self.next = [NEW_BET] * ("new_bet" in model.actions)

    def open(self, balance: int | None = None) -> Action:
        return Action("open", balance=self.model.plenty if balance is None else balance)

    def rules(self) -> list[Script]:
        sessions = [
            *self._controls(),
            *self._refusals(),
            *self._needs(),
            *self._voids(),
            *self._seats(),
            *self._overflows(),
            *self._limits(),
        ]  # the dearest last
        return [each for each in sessions if all(action.do in self.model.actions for action in each[1:])]

    def _controls(self) -> Iterator[Script]:
        start, bets, ante = self.open(), chips(self.stakes), chip("ante", self.ante)
        yield [start, ante, *bets, DEAL, PLAY, *self.next, ante, DEAL, FOLD]
        yield [start, *bets, ante, *[UNDO] * (len(bets) + 2), ante, DEAL, PLAY]
        # Chips that read differently backwards show which end undo takes from.
        yield [start, *bets, UNDO]
        yield [start, ante, chip("ante", self.larger), UNDO]
        yield [start, *bets, ante, CLEAR, CLEAR, ante, DEAL, PLAY]
        yield [start, *bets, CLEAR, ante, UNDO, UNDO]
        if free := self.model.doubling:  # beside a fixed stake, doubling may be refused
            yield [start, *chips(free), DEAL, PLAY, DOUBLE, PLAY]
        for decision in (PLAY, FOLD):
            played = [start, *bets, DEAL, decision]
            yield [*played, NEW_BET, ante, DEAL, PLAY]
            yield [*played, *self.next, REPEAT, DEAL, PLAY, *self.next, ante, DEAL, PLAY, *self.next, REPEAT]
            yield [*played, *self.next, REPEAT, CLEAR, ante, DEAL, PLAY]
            yield [*played, REBET, PLAY, REBET, FOLD, *self.next, ante, DEAL, PLAY, REBET, PLAY]
            yield [*played, DOUBLE, PLAY, DOUBLE, FOLD]
            yield [*played, DOUBLE, PLAY, REBET, PLAY]
            for control in (UNDO, CLEAR):
                yield [*played, control]
                yield [*played, *self.next, ante, control, control]

    def _limits(self) -> Iterator[Script]:
        model, betting, top = self.model, self.model.betting, self.trials.all_at_the_top
        start = self.open(model.plenty + 20 * model.seats * len(self.stakes) * max(model.maxima.values()))
        for seat in {0, model.seats - 1}:
            play = Action("play", seat=seat)
            for wager, rule in model.rules.items():
                for bets in (*self._at_printed_limits(wager), *self.trials.beyond_the_limits(wager)):
                    yield [start, *chips(bets, seat), DEAL, *[play] * ("ante" in bets)]
                if not rule.most:
                    continue
                full = chips(model.in_company(wager, model.tops[wager], self.ante), seat)
                yield [start, *full, chip(wager, betting.least(wager), seat), DEAL, play]
                for half in (rule.most // 2, rule.most // 2 + betting.ranges[wager].step):
                    bets = model.in_company(wager, betting.nearest(half, wager), model.least_ante)
                    yield [start, *chips(bets, seat), DEAL, play, DOUBLE, play]
        for wager in model.rules:
            for bets in (*self.trials.beyond_the_limits(wager), *self._at_printed_limits(wager)):
                yield from self._beside_a_lawful_seat(start, bets)
        if all(model.maxima.values()):
            yield [start, *self._round([top] * model.seats, "p")]

    def _at_printed_limits(self, wager: str) -> list[dict[str, int]]:
        most, least = self.model.rules[wager].most, self.model.betting.least(wager)
        return [bets for bets in self.trials.at_the_limits(wager) if most or bets[wager] == least]

    def _beside_a_lawful_seat(self, start: Action, bets: dict[str, int]) -> Iterator[Script]:
        """Each seat is held to the rules by itself. Unlawful bets are tried before the lawful seat as well as after."""
        last = self.model.seats - 1
        for seat in (last, 0)[: 2 - self.model.betting.takes(bets)] if last else ():
            seats = [{} if 0 < each < last else bets if each == seat else self.stakes for each in range(last + 1)]
            yield [start, *self._round(seats, "p")]

    def _needs(self) -> Iterator[Script]:
        start, last = self.open(), self.model.seats - 1
        for bets in self.trials.unequal():
            yield [start, *chips(bets), DEAL, PLAY]
            yield from self._beside_a_lawful_seat(start, bets)
        for bets in self.trials.without_an_ante():
            yield [start, *chips(bets), DEAL, PLAY, FOLD]
            yield from self._beside_a_lawful_seat(start, bets)
        for wager, stake in self.stakes.items():
            for needed in self.model.betting.needs(wager):
                company = chips(self.model.with_no_ante(needed, self.stakes[needed]) or {"ante": self.ante})
                yield [start, *company, chip(wager, stake), DEAL, FOLD]
                # What it needs is taken back, or is on another seat.
                yield [start, chip(wager, stake), *company, *[UNDO] * len(company), DEAL]
                yield from [[start, *company, chip(wager, stake, last), DEAL]] * bool(last)

    def _refusals(self) -> Iterator[Script]:
        start, ante, bets = self.open(), chip("ante", self.ante), chips(self.stakes)
        staked = sum(self.stakes.values())
        for wager, stake in self.stakes.items():
            for amount in (0, -stake):
                yield [start, chip(wager, amount), *bets, chip(wager, amount), DEAL, PLAY]
                yield [start, *chips({"ante": self.ante, wager: amount}), DEAL, PLAY]
            yield [self.open(stake - 1), chip(wager, stake), DEAL]
        for wager in list(self.stakes)[1:]:
            yield [self.open(self.stakes[wager]), chip(wager, self.stakes[wager]), DEAL]
        yield [self.open(staked - 1), *bets, DEAL]
        yield [self.open(2 * self.ante), ante, DEAL, PLAY]
        yield [self.open(2 * self.ante - 1), ante, DEAL, PLAY, FOLD]
        for again in (REBET, DOUBLE, REPEAT):
            # A folded Ante leaves too little, unless a bonus happens to be paid on it.
            deal = [DEAL] * (again == REPEAT)
            yield from [[self.open(2 * self.ante), ante, DEAL, FOLD, again, *deal, FOLD, again]] * 2
            yield [start, again]
        for action in (DEAL, PLAY, FOLD):
            yield [start, action]
        for decision in (PLAY, FOLD):
            yield [start, ante, decision, DEAL, PLAY]
            for second in (PLAY, FOLD):
                yield from [[start, *bets, DEAL, decision, second, second]] * 3
        for second in (PLAY, FOLD):  # only a round that paid can pay twice, and half do not
            yield from [[start, *[*bets, DEAL, PLAY, second, *self.next] * 5]] * 4
        for action in (*bets, DEAL, UNDO, CLEAR, NEW_BET, REPEAT, REBET, DOUBLE):
            yield [start, ante, DEAL, action, PLAY]
            yield [start, ante, DEAL, PLAY, *self.next, ante, DEAL, action, PLAY]
        yield [start, ante, DEAL, ante, DEAL, PLAY]

    def _overflows(self) -> Iterator[Script]:
        """Single rounds from the top of a 32-bit wallet, often enough that one is won."""
        for top in (2**31 - 1, 2**32 - 1) if self.model.sets_balance else ():
            yield from [[self.open(top), chip("ante", self.ante), DEAL, PLAY]] * 14 * (top <= self.model.largest_wallet)

    def _voids(self) -> Iterator[Script]:
        start, bets = self.open(), chips(self.stakes)
        yield [start, *bets, DEAL, VOID, PLAY, VOID, *self.next, *bets, DEAL, PLAY]
        yield from [[start, *bets, DEAL, PLAY, VOID]] * 3
        # Often enough to void a winning hand.
        yield from [[start, *[*bets, DEAL, VOID, *self.next] * 3]] * 10
        if self.model.seats > 1:
            for decision in (PLAY, FOLD):
                yield [start, *bets, *chips(self.stakes, 1), DEAL, decision, VOID]

    def _seats(self) -> Iterator[Script]:
        if (last := self.model.seats - 1) == 0:
            return
        start, two = self.open(), [*chips(self.plain), chip("ante", self.ante, last)]
        play, fold = Action("play", seat=last), Action("fold", seat=last)
        yield [start, *two, DEAL, play, fold, PLAY, play]
        yield [start, *two, DEAL, PLAY, PLAY, FOLD, play, play]
        yield [start, two[-1], DEAL, PLAY, play]
        # Unequal Antes show whose Play bet is taken.
        antes = [self.ante, *[self.larger] * last]
        yield [start, *self._round([{"ante": ante} for ante in antes], "p")]
        # Often enough to show a pattern, if one seat's decision touches another's pay.
        for decisions in ("pf", "fp") * 4:
            yield [start, *self._round([{"ante": self.ante}] * (last + 1), decisions)]
        yield [start, *two, UNDO, UNDO]
        yield [start, *two, CLEAR]
        yield [self.open(3 * self.ante), chip("ante", self.ante), two[-1], DEAL, PLAY, play, fold]
        for again in ([REBET], [DOUBLE], [*self.next, REPEAT, DEAL]):
            yield [start, *two, DEAL, FOLD, play, *again, PLAY, play]

    def _round(self, seats: list[dict[str, int]], decisions: str) -> Script:
        """`decisions` gives each Ante in turn a p, to play, or an f."""
        asked = [seat for seat, bets in enumerate(seats) if "ante" in bets]
        bets = [action for seat, stakes in enumerate(seats) for action in chips(stakes, seat)]
        choices = cycle("play" if each == "p" else "fold" for each in decisions)
        return [*bets, DEAL, *(Action(do, seat=seat) for seat, do in zip(asked, choices, strict=False))]
