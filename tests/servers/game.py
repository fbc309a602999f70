"""The sessions, wallets and rounds behind every shape of server. Money is in minor units."""

import random
import secrets
import threading
from dataclasses import dataclass, field
from itertools import accumulate

from tests.servers.rules import ACE, DECK, Rules

LARGE_WALLET = 1_000_000_000
_LEAKS = {"leaks_dealer", "leaks_in_header", "leaks_in_cookie"}
FINISHED_ROUNDS_KEPT = 8  # in each session


@dataclass(frozen=True)
class Settings:
    spec: str = "three-card-stud"
    seed: int | None = None  # without one the shuffle is secure
    leave_after: int = 200
    token_life: int = 50
    race_window: float = 0.02
    throttle_every: int = 97
    retry_after: int = 0


@dataclass
class Counts:
    requests: int = 0
    rounds: int = 0
    staked: int = 0  # every accepted bet, Play included
    throttled: int = 0
    too_soon: int = 0  # requests on a connection that had been told to wait
    spans: dict = field(default_factory=dict, repr=False)  # each session's first and last request

    @property
    def sessions(self):
        return len(self.spans)

    @property
    def most_sessions(self):
        """The most at once. A session is active from its first request to its last, so timing plays no part."""
        spans = list(self.spans.values())
        changes = sorted([(first, 1) for first, _ in spans] + [(last + 1, -1) for _, last in spans])
        return max(accumulate(change for _, change in changes), default=0)


class Refusal(Exception):
    def __init__(self, status, reason):
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class View:
    """What a reply may show. Each shape spells it in its own way."""

    round: int
    player: list
    balance: int | None
    dealer: list | None = None
    returned: dict | None = None  # by line, stakes included; None while the round is open
    leaked_dealer: list | None = None
    leaked_outcome: str | None = None


@dataclass
class Round:
    id: int
    bets: dict
    player: list
    dealer: list
    decision: str | None = None
    returned: dict = field(default_factory=dict)
    last_view: View | None = None


@dataclass
class Wallet:
    balance: int
    held: int = 0  # staked, but under `debits_at_end` still shown in the balance


@dataclass
class Session:
    token: str
    wallet: Wallet
    dealt: int = 0
    open: dict = field(default_factory=dict)
    finished: dict = field(default_factory=dict)


class Game:
    """Callers hold `lock`."""

    def __init__(self, planted, settings, step):
        self.planted, self.settings, self.step = planted, settings, step
        self.rules = Rules(settings.spec, planted)
        self.random = random.SystemRandom() if settings.seed is None else random.Random(settings.seed)
        self.lock = threading.Condition()
        self.counts = Counts()
        self.sessions = {}
        self.shared = Wallet(0 if "small_wallet" in planted else LARGE_WALLET)

    def open(self, balance=LARGE_WALLET):
        if balance < 0:
            raise Refusal(422, "A balance cannot be negative.")
        wallet = Wallet(LARGE_WALLET if "fixed_wallet" in self.planted else balance)
        if "shared_account" in self.planted:
            wallet = self.shared
        if "small_wallet" in self.planted:
            wallet.balance = wallet.held + 4 * self.rules.max
        session = Session(secrets.token_hex(12), wallet)
        self.sessions[session.token] = session
        return self.session(session.token)

    def session(self, token):
        if token not in self.sessions:
            raise Refusal(401, "There is no such session.")
        now = self.counts.requests
        self.counts.spans.setdefault(token, [now, now])[1] = now
        return self.sessions[token]

    def top_up(self, session, amount):
        if amount <= 0 or "small_wallet" in self.planted:
            raise Refusal(422, "That cannot be paid in.")
        session.wallet.balance += amount

    def deal(self, session, bets):
        if not session.open:
            self._expire(session, "tokens_expire")
        bets = {wager: stake for wager, stake in bets.items() if stake}
        earlier = next(iter(session.open.values()), None)
        if earlier and "resumes_round" in self.planted:
            return self._open_view(session, earlier)
        if earlier and "free_second_deal" in self.planted:
            del session.open[earlier.id]
            return self._start(session, earlier.bets)
        try:
            if earlier and not self.planted & {"several_open", "second_deal_forfeits"}:
                raise Refusal(409, "A round is open.")
            self._check(session, bets)
        except Refusal:
            if "debits_refused_bet" in self.planted:
                session.wallet.balance -= min(max(sum(bets.values()), 0), session.wallet.balance)
            raise
        if earlier and "second_deal_forfeits" in self.planted:
            del session.open[earlier.id]
        self._take(session, sum(bets.values()))
        return self._start(session, bets)

    def decide(self, session, round_id, decision):
        self._expire(session, "tokens_expire_mid_round")
        if round_id in session.finished:
            return self._decide_again(session, session.finished[round_id], decision)
        if round_id not in session.open:
            raise Refusal(404, "There is no such round.")
        dealt = session.open[round_id]
        if "paid_twice_race" in self.planted:
            self.lock.wait(self.settings.race_window)  # lets another request in between the check and the write
            if dealt.decision:
                return self._pay_again(session, dealt)
        if "play_and_fold_race" in self.planted:
            self.lock.wait(self.settings.race_window)
            if dealt.decision == decision:
                raise Refusal(409, "The round is over.")
        if decision == "play":
            self._raise(session, dealt)
        return self._finish(session, dealt, decision)

    def _expire(self, session, habit):
        if habit in self.planted and session.dealt >= self.settings.token_life:
            del self.sessions[session.token]
            raise Refusal(401, "The session has expired.")

    def _check(self, session, bets):
        if not bets and "takes_zero_bet" not in self.planted:
            raise Refusal(422, "There is no bet.")
        for stake in bets.values():
            if stake < 0 and "takes_negative_bet" in self.planted:
                continue
            if stake > self.rules.max and "takes_over_limit" in self.planted:
                continue
            if not self.rules.min <= stake <= self.rules.max or stake % self.step:
                raise Refusal(422, "A bet is outside the limits.")
        self._afford(session, sum(bets.values()))

    def _afford(self, session, amount):
        if amount > session.wallet.balance - session.wallet.held and "takes_over_wallet" not in self.planted:
            raise Refusal(402, "The wallet does not cover the bet.")

    def _take(self, session, amount):
        self.counts.staked += amount
        if "debits_at_end" in self.planted:
            session.wallet.held += amount
        else:
            session.wallet.balance -= amount

    def _start(self, session, bets):
        self.counts.rounds += 1
        session.dealt += 1
        biased = "biased_shuffle" in self.planted and self.random.randrange(4) == 0
        player = self.random.sample([card for card in DECK if card[0] != ACE] if biased else DECK, 3)
        dealt = Round(self.counts.rounds, bets, player, self._draw(player))
        if "ante" not in bets:
            return self._finish(session, dealt, None)
        session.open[dealt.id] = dealt
        return self._open_view(session, dealt)

    def _draw(self, gone):
        return self.random.sample([card for card in DECK if card not in gone], 3)

    def _raise(self, session, dealt):
        ante = dealt.bets["ante"]
        if "crashes_on_sevens" in self.planted and [rank for rank, _ in dealt.player].count(7) == 2:
            raise Refusal(500, "Internal error.")
        self._afford(session, ante)
        self._take(session, ante)
        if "play_not_debited" in self.planted:
            session.wallet.balance += ante
        high = "dealer_redraws_high" in self.planted and 2 * ante >= self.rules.max
        if (high or "dealer_redraws" in self.planted) and self._outcome(dealt) in ("win", "unqualified"):
            dealt.dealer = self._draw(dealt.player + dealt.dealer)

    def _outcome(self, dealt):
        return self.rules.outcome(dealt.player, dealt.dealer)

    def _finish(self, session, dealt, decision):
        stakes = {**dealt.bets, "play": dealt.bets["ante"]} if decision == "play" else dealt.bets
        lines = self.rules.settle(dealt.player, dealt.dealer, dealt.bets, decision)
        dealt.decision = decision
        dealt.returned = {line: stakes.get(line, 0) + win for line, win in lines.items()}
        session.wallet.balance += sum(dealt.returned.values())
        if "debits_at_end" in self.planted:
            session.wallet.held -= sum(stakes.values())
            session.wallet.balance -= sum(stakes.values())
        session.open.pop(dealt.id, None)
        session.finished[dealt.id] = dealt
        if len(session.finished) > FINISHED_ROUNDS_KEPT:
            del session.finished[next(iter(session.finished))]
        dealt.last_view = self._final_view(session, dealt)
        return dealt.last_view

    def _decide_again(self, session, dealt, decision):
        if (dealt.decision, decision) == ("fold", "play") and "play_after_fold" in self.planted:
            self._raise(session, dealt)
            # The fold is undone, so that only taking the decision is wrong.
            session.wallet.balance += sum(dealt.bets.values()) - sum(dealt.returned.values())
            self._take(session, sum(dealt.bets.values()))
            self.counts.staked -= sum(dealt.bets.values())
            return self._finish(session, dealt, decision)
        if "replays_any_decision" in self.planted:
            return dealt.last_view
        if decision == dealt.decision:
            if "paid_twice" in self.planted:
                return self._pay_again(session, dealt)
            if self.planted & {"paid_twice_refused", "paid_twice_cached"}:
                self._pay_again(session, dealt)
            if self.planted & {"replays_decision", "paid_twice_cached"} and "paid_twice_refused" not in self.planted:
                return dealt.last_view
        raise Refusal(409, "The round is over.")

    def _pay_again(self, session, dealt):
        session.wallet.balance += sum(dealt.returned.values())
        return self._final_view(session, dealt)

    def _open_view(self, session, dealt):
        return View(
            dealt.id,
            self._shown(dealt.player),
            None if "no_deal_balance" in self.planted else session.wallet.balance,
            leaked_dealer=dealt.dealer if self.planted & _LEAKS else None,
            leaked_outcome=self._outcome(dealt) if "leaks_outcome" in self.planted else None,
        )

    def _final_view(self, session, dealt):
        needed = dealt.decision == "play" or "six_card_bonus" in dealt.bets
        shown = needed or (dealt.decision == "fold" and "hides_dealer" not in self.planted)
        dealer = self._shown(dealt.dealer) if shown else None
        return View(dealt.id, self._shown(dealt.player), session.wallet.balance, dealer, dealt.returned)

    def _shown(self, hand):
        return sorted(hand, reverse=True) if "sorted_hands" in self.planted else hand
