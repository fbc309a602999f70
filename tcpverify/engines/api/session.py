"""One session with a described server, as a transport that answers `hello` and the `table` op."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from decimal import Decimal
from threading import Barrier, BrokenBarrierError, Event
from typing import Any

import msgspec
from msgspec import Raw

from tcpverify.engines.api.client import NOT_LOGGED_IN, Answer, Client
from tcpverify.engines.api.expressions import Misfit
from tcpverify.engines.api.reading import read_amount, read_hand, read_meter, read_payouts
from tcpverify.engines.api.server import Dealt, Login, Server
from tcpverify.engines.api.steps import Step
from tcpverify.engines.api.templates import encode_json
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import PROTOCOL, Interrupted, ProtocolError, Reply, SessionLost
from tcpverify.engines.retries import NotActedOn, Setback
from tcpverify.engines.transport import Output
from tcpverify.evidence.offer import TableOffer
from tcpverify.game.wagers import WAGERS
from tcpverify.result.model import Action

Result = dict[str, Any]

_MAY_BE_EXPIRY = (403, 404, 410)  # some servers refuse a bad bet with these too
_CLOSING_SECONDS = 2.0
_MEETING_SECONDS = 5.0  # for two connections to be ready
_MOST_UNDECIDED = 16
_REFUSED_HINT = "If this reply is a refusal, say how to tell with `refused`."


class _Request(msgspec.Struct):
    id: int
    op: str
    cases: list[Action] = []


_decode_request = msgspec.json.Decoder(_Request).decode


class Session:
    pid: int | None = None

    def __init__(self, server: Server, target: Target, interrupt: Event) -> None:
        self.server, self.output = server, Output()  # a server prints nothing here
        self._target, self._interrupt, self._timeout = target, interrupt, target.timeout
        self._steps, self._money = server.description.steps, server.description.money
        self._client, self._login = Client(server, interrupt), Login()
        self._rounds: list[Dealt] = []  # the last two
        self._undecided: list[Dealt] = []
        self._wallet: int | Decimal | None = None  # as last shown; it only tells a refusal from an expiry

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        if self._interrupt.is_set():
            raise Interrupted
        asked, self._timeout = _decode_request(request), timeout
        if asked.op == "hello":
            return Reply(asked.id, protocol=PROTOCOL), self._hello()
        if asked.op != "table":
            return Reply(asked.id, error="a described API offers only `table`"), b""
        return Reply(asked.id, [Raw(encode_json(self._act(action))) for action in asked.cases]), b""

    def close(self) -> None:
        self._client.close()
        with closing(Client(self.server, Event(), _CLOSING_SECONDS)) as last:  # even after an interruption
            self._fold_what_is_open(last, min(self._timeout, _CLOSING_SECONDS))

    def _hello(self) -> bytes:
        description = self.server.description
        return encode_json(
            {
                "name": description.name or self.server.endpoint.name,
                "version": description.version or "unknown",
                "ops": ["table"],
                "wagers": description.wagers,
                "stakes": description.stakes,
                "max_batch": 1,
                "table": TableOffer(1, ("deal", "play", "fold", *["stack"] * ("stack" in self._steps)), "with_deal"),
            }
        )

    def _act(self, action: Action) -> Result:
        if action.do == "open":
            result = self._open(action.balance or 0)
        elif action.do == "deal":
            result = self._deal(action.bets or {})
        elif action.do in ("play", "fold"):
            result = self._decide(action)
        elif action.do == "stack" and "stack" in self._steps:
            return _given(self._stack(action))
        else:
            return _unsent(f"the description has no step for `{action.do}`")
        if result.get("balance") is not None or not result.get("refused"):
            self._wallet = result.get("balance")
        return _given(result)

    def _open(self, wish: int) -> Result:
        self._fold_what_is_open(self._client, self._timeout)
        if "open" in self._steps or self._login.cookies:
            self._wallet = None
        self._login, self._rounds, result = Login(), [], Result()
        if step := self._steps.get("open"):
            answer = self._send(step, {"balance": self._money.written(wish)})
            if answer.refused and "balance" in step.names and self.server.granted not in (None, wish):
                wish = self.server.granted or 0  # it was only a wish
                answer = self._send(step, {"balance": self._money.written(wish)})
            if answer.refused or answer.status == 500:
                raise (Misfit if answer.refused else Setback)(self._client.told(step, self._login, answer))
            self.server.granted = self.server.granted or wish
            result = self._wallet_shown(step, answer)
            self._wallet = result["balance"]
        if (step := self._steps.get("top_up")) and (short := wish - int(self._wallet or 0)) > 0:
            answer = self._send(step, {"amount": self._money.written(short), "balance": self._money.written(wish)})
            if answer.refused:
                return result | {"why": self._client.told(step, self._login, answer)}
            if answer.status == 500:
                raise Setback(self._client.told(step, self._login, answer))
            result = {"meter": result.get("meter")} | self._wallet_shown(step, answer)
        return result

    def _wallet_shown(self, step: Step, answer: Answer) -> Result:
        self._need_json(step, answer, needed=bool(step.keep or step.balance))
        self._keep(step, answer, {}, needed=True)
        balance = read_amount(self._money, step.balance, answer.data, needed=True)
        return {"balance": balance, "sent": answer.sent} | self._meter_shown(step, answer)

    def _meter_shown(self, step: Step, answer: Answer) -> Result:
        return _given({"meter": read_meter(self._money, step.meter, answer.data)})

    def _need_session(self) -> None:
        if "open" in self._steps and not self._steps["open"].keep.keys() <= self._login.kept.keys():
            raise SessionLost("No session is open.")

    def _stack(self, action: Action) -> Result:
        if not (action.hands and len(action.hands) == 1 and action.dealer):
            return _unsent("a described server has one seat")
        self._need_session()
        step = self._steps["stack"]
        answer = self._send(step, self.server.description.cards.stacked(action.hands[0], action.dealer))
        if answer.status == 500:
            return {"error": self._client.why(self._login, answer)}
        if answer.refused:
            return self._refusal(step, answer, honest=False)
        return self._wallet_shown(step, answer) | {"sent": None}  # a hook may echo the cards, and no player sees it

    def _deal(self, bets: dict[str, int]) -> Result:
        step, server, allowance = self._steps["deal"], self.server, self._target.allowance
        self._need_session()
        stakes = {wager: self._money.written(bets.get(wager, 0)) for wager in WAGERS}
        dealt = Dealt(self._login, bets, stakes | {f"{wager}?": stakes[wager] for wager in bets if wager in stakes})
        cost = sum(max(0, stake) for stake in (*bets.values(), bets.get("ante", 0)))
        honest = server.is_lawful(bets) and not self._undecided and self._affords(cost)
        allowance.take(cost)
        try:
            first = last = self._send(step, dealt.values)
        except (NotActedOn, SessionLost):
            allowance.give_back(cost)
            raise
        except ProtocolError:
            self._may_be_open(dealt)
            raise
        if _accepted(first):
            self._keep(step, first, dealt.values, needed=False)
            self._may_be_open(dealt)  # from here on it can be folded, whatever else goes wrong
            if step.poll:
                self._keep(step, first, dealt.values, needed=True)
                last = self._client.poll(step, self._login, dealt.values, self._timeout)
        if last.status == 500:
            self._may_be_open(dealt)
            return {"error": self._client.why(self._login, last)}
        if last.refused:
            allowance.give_back(cost)
            self._forget(dealt)
            if honest and server.lost_a_deal and not self._rounds:
                raise ProtocolError(
                    f"{self._client.told(step, self._login, last)} The reply to an earlier deal was lost, "
                    "so its round may still be open. Hint: end it on the server."
                )
            return self._refusal(step, last, honest=honest)
        result = self._dealt(dealt, first, last)
        latest = self._rounds[-1] if self._rounds else None
        if latest and latest in self._undecided and self._is_shown_again(latest, dealt):
            allowance.give_back(cost)
            self._forget(dealt)
        else:
            self._rounds = [*self._rounds[-1:], dealt]
        server.lost_a_deal = False
        return result

    def _dealt(self, dealt: Dealt, first: Answer, last: Answer) -> Result:
        step, cards, reply = self._steps["deal"], self.server.description.cards, last.data
        lawful, goes_on = self.server.is_lawful(dealt.bets), bool(dealt.bets.get("ante"))
        self._need_json(step, last, needed=True)
        assert step.player
        step.player.need(reply, "" if lawful and self._undecided in ([], [dealt]) else _REFUSED_HINT)
        dealt.cards = read_hand(cards, step.player, reply, needed=True) or ""
        for each, answer in zip(step.with_poll, (first, last), strict=False):
            self._keep(each, answer, dealt.values, needed=goes_on and lawful)
        seat: Result = {"cards": dealt.cards}
        dealer, balance, payouts, meter = step.dealer, step.balance, step.payouts, step.meter
        if not goes_on and (play := self._steps.get("play")):  # the round has ended, so it may look as after a play
            dealer, balance, payouts = dealer or play.dealer, balance or play.balance, payouts or play.payouts
            meter = meter or play.meter
        result = {
            "balance": read_amount(self._money, balance, reply, needed=False),
            "seats": [seat],
            "dealer": read_hand(cards, dealer, reply, needed=False),
            "sent": _sent(first, last),
            "meter": read_meter(self._money, meter, reply),
        }
        if not goes_on:
            read_amount(self._money, step.balance, reply, needed=lawful)
            spots = {wager: stake for wager, stake in dealt.bets.items() if stake}
            if won := read_payouts(self._money, payouts, reply, spots, needed=lawful and bool(step.payouts)):
                seat["result"] = won
            elif result["balance"] is None and self.server.is_lawful(dealt.bets):
                raise Misfit(
                    "deal: a round with no Ante ends here, and nothing shows what it paid. Add `balance` or `payouts`."
                )
        return result

    def _is_shown_again(self, latest: Dealt, dealt: Dealt) -> bool:
        names = self.server.description.of_the_round
        return latest.cards == dealt.cards and all(latest.values.get(n) == dealt.values.get(n) for n in names)

    def _may_be_open(self, dealt: Dealt) -> None:
        if dealt.bets.get("ante") and dealt not in self._undecided:
            self._undecided = [*self._undecided[-_MOST_UNDECIDED:], dealt]

    def _forget(self, dealt: Dealt) -> None:
        if dealt in self._undecided:
            self._undecided.remove(dealt)

    def _decide(self, action: Action) -> Result:
        step = self._steps.get(action.do)
        if step is None or len(self._rounds) <= action.earlier:
            return _unsent("there is no such round")
        dealt = self._rounds[-1 - action.earlier]
        if not self._can_name(step, dealt):
            return _unsent("the deal's reply did not name the round")
        unnamed = not step.names & self.server.description.of_the_round
        if action.earlier and unnamed and self._rounds[-1] in self._undecided:  # it would decide the latest
            return _unsent("the description cannot name an earlier round")
        due = dealt in self._undecided and not action.earlier
        honest = due and (action.do == "fold" or self._affords(dealt.bets["ante"]))
        if not action.beside:
            return self._decided(action.do, dealt, self._send(step, dealt.values), honest=honest, needed=due)
        if action.beside != action.do:
            return self._play_and_fold(dealt, action.do, action.beside)
        # The one that settled the round comes first: the other may be a refusal, or an empty replay.
        first, second = sorted(self._send_at_once([step, step], dealt), key=lambda each: self._rank(step, each))
        result = self._decided(action.do, dealt, first, honest=honest, needed=due)
        again = self._decided(action.do, dealt, second, honest=False, needed=False, beside=_accepted(first))
        return result | {"again": _given(again)}

    def _play_and_fold(self, dealt: Dealt, *decisions: str) -> Result:
        """Only the wallet can show which was taken, as either reply may tell of the other's outcome."""
        if not all(self._can_name(self._steps[each], dealt) for each in decisions):
            return _unsent("the deal's reply did not name the round")
        answers = self._send_at_once([self._steps[each] for each in decisions], dealt)
        taken = any(map(_accepted, answers))
        first, second = (
            self._decided(decision, dealt, answer, honest=False, needed=False, beside=taken) | {"seats": None}
            for decision, answer in zip(decisions, answers, strict=True)
        )
        return first | {"again": _given(second)}

    def _rank(self, step: Step, answer: Answer) -> tuple[bool, int]:
        paths = [
            step.dealer,
            step.balance,
            *(step.payouts.values() if isinstance(step.payouts, dict) else [step.payouts]),
        ]
        return not _accepted(answer), sum(
            path.find(answer.data) is None for path in [*paths, *step.keep.values()] if path
        )

    def _decided(
        self, decision: str, dealt: Dealt, first: Answer, *, honest: bool, needed: bool, beside: bool = False
    ) -> Result:
        """`needed`: the reply must be as described, which a replay need not. `beside`: its twin was accepted."""
        step, last, values = self._steps[decision], first, dealt.values
        if _accepted(first):
            self._keep(step, first, values, needed=needed)
            if step.poll and self._can_name(step.poll, dealt):
                with suppress(*() if needed else (Misfit,)):
                    last = self._client.poll(step, self._login, values, self._timeout)
                    self._keep(step.poll, last, values, needed=needed and _accepted(last))
        if last.status == 500:
            return {"error": self._client.why(self._login, last)}
        if last.refused:
            return self._refusal(step, last, honest=honest, in_round=dealt in self._undecided, logged_in=beside)
        if dealt in self._undecided:
            self._end(dealt, decision)
        self._need_json(step, last, needed=needed)
        spots = {wager: stake for wager, stake in dealt.bets.items() if stake}
        spots |= {"play": spots["ante"]} if dealt.decision == "play" else {}
        cards, dealer = self.server.description.cards, step.dealer or self._steps["play"].dealer
        hand = read_hand(cards, dealer, last.data, needed=needed and decision == "play")
        balance = read_amount(self._money, step.balance, last.data, needed=needed)
        won = read_payouts(self._money, step.payouts, last.data, spots, needed=needed)
        result = {"balance": balance, "seats": won and [{"result": won}], "dealer": hand, "sent": _sent(first, last)}
        # A reply that is given again may hold the meter as it stood the first time.
        return result | (self._meter_shown(step, last) if needed else {})

    def _end(self, dealt: Dealt, decision: str) -> None:
        self._forget(dealt)
        dealt.decision = decision
        if decision == "fold":
            self._target.allowance.give_back(max(0, dealt.bets["ante"]))

    def _refusal(
        self, step: Step, answer: Answer, *, honest: bool, in_round: bool = False, logged_in: bool = False
    ) -> Result:
        if (answer.status in NOT_LOGGED_IN and not logged_in) or (honest and answer.status in _MAY_BE_EXPIRY):
            self._target.replies.lost += in_round  # too many such could hide the rounds that a server would lose
            raise SessionLost(self._client.told(step, self._login, answer))
        self._keep(step, answer, {}, needed=False)
        balance = read_amount(self._money, step.balance, answer.data, needed=False)
        return {"refused": True, "why": self._client.why(self._login, answer), "balance": balance, "sent": answer.sent}

    def _affords(self, amount: int) -> bool:
        return self._wallet is None or self._wallet >= amount

    def _can_name(self, step: Step, dealt: Dealt) -> bool:
        """Whether each of the round's kept values that the step's request needs is known."""
        return step.names & self.server.description.of_the_round <= dealt.values.keys()

    def _keep(self, step: Step, answer: Answer, of_the_round: dict[str, Any], *, needed: bool) -> None:
        for name, path in step.keep.items():
            if (value := path.need(answer.data) if needed else path.find(answer.data)) is None:
                continue
            if name in self.server.description.of_the_round:
                of_the_round[name] = value
            else:
                self._login.kept[name] = value
            if name in self.server.description.tokens:
                self.server.hidden.add(str(value))

    def _need_json(self, step: Step, answer: Answer, *, needed: bool) -> None:
        if needed and answer.data is None:
            raise Misfit(f"{self._client.told(step, self._login, answer)} That holds no JSON to read.")

    def _send(self, step: Step, values: dict[str, Any]) -> Answer:
        return self._client.send(step, self._login, values, self._timeout)

    def _send_at_once(self, steps: list[Step], dealt: Dealt) -> list[Answer]:
        meeting = Barrier(2)

        def meet() -> None:
            with suppress(BrokenBarrierError):
                meeting.wait(_MEETING_SECONDS)

        def send(step: Step) -> Answer:
            with closing(Client(self.server, self._interrupt)) as client:
                return client.send(step, self._login, dealt.values, self._timeout, meet)

        self._client.close()  # a server may serve only one connection at a time
        try:
            with ThreadPoolExecutor(2) as pool:
                return list(pool.map(send, steps))
        except NotActedOn as setback:
            raise Setback(str(setback)) from None  # the other may have been

    def _fold_what_is_open(self, client: Client, timeout: float) -> None:
        """Folds this session's open rounds, and any that others had to leave, so that the account can deal again."""
        server, rounds, self._undecided = self.server, self._undecided, []
        with suppress(IndexError):
            while True:
                rounds.append(server.abandoned.popleft())
        for number, dealt in enumerate(rounds):
            step = self._steps["fold"]
            if not self._can_name(step, dealt):
                server.lost_a_deal = True
                continue
            try:
                answer = client.send(step, dealt.login, dealt.values, timeout)
            except SessionLost:
                continue
            except ProtocolError:
                server.abandoned.extend(rounds[number:])
                return
            if _accepted(answer):
                self._end(dealt, "fold")
                self._wallet = None
                if step.poll:  # until it is settled, the wallet may still move
                    kept = {name: path.find(answer.data) for name, path in step.keep.items()}
                    with suppress(ProtocolError):
                        client.poll(step, dealt.login, dealt.values | kept, timeout)
            elif answer.status in NOT_LOGGED_IN and dealt.login is not self._login:
                server.lost_a_deal = True


def _given(result: Result) -> Result:
    return {key: value for key, value in result.items() if value is not None}


def _accepted(answer: Answer) -> bool:
    return answer.status < 300 and not answer.refused


def _sent(first: Answer, last: Answer) -> object:
    return first.sent if first is last else [first.sent, last.sent]


def _unsent(why: str) -> Result:
    """Returns a refusal that is our own, and so shows nothing of the server."""
    return {"refused": True, "unsent": True, "why": f"not sent, as {why}"}
