"""Files wrong payouts under the check whose rule explains them, so that one fault fails one check."""

from collections.abc import Callable, Sequence

from tcpverify.engines.engine import Engine
from tcpverify.engines.messages import EngineFault, Refusal, terms_fields
from tcpverify.evidence.answers import ANSWERED, NET, Answer, read_answer
from tcpverify.game.cards import CARDS
from tcpverify.game.terms import LINES
from tcpverify.table.breach import CONTROLS, PLAY_BET, SEATS, TIMING, WALLET, Breach, Hand, Payout
from tcpverify.table.paying import total

SHARED = "shared"  # in place of a check: `settle` makes the same mistake
_PATTERN = 4  # fewer wrong rounds than this may share a trait by chance

LEADS = {
    PLAY_BET: "The Play bet is not the Ante.",
    TIMING: "Side bets without an Ante are not paid at the deal.",
    SEATS: "Hands that are paid rightly alone are not when several are dealt.",
    CONTROLS: "Bets that are placed again are not the ones that are settled.",
}


def _play_line(payout: Payout) -> int:
    return sum(hand.due.get("play", 0) for hand in payout.hands)


def _unpaid_at_the_deal(payout: Payout) -> bool:
    unsettled = all(not hand.terms.ante and not hand.result for hand in payout.hands)
    return unsettled and payout.moved == -sum(sum(hand.terms.bets.values()) for hand in payout.hands)


def _wrong_play_bet(payouts: Sequence[Payout]) -> bool:
    """A larger or smaller bet errs in step with the Play line, on wins and losses alike, and never on a push."""
    single = [(payout.excess, _play_line(payout)) for payout in payouts if len(payout.hands) == 1]
    in_step = {(excess * line > 0) - (excess * line < 0) for excess, line in single}
    return in_step in ({1}, {-1}) and len({line > 0 for _, line in single}) == 2


class Blame:
    def __init__(self, engine: Engine, breaches: Sequence[Breach]) -> None:
        self._engine, self._can_settle = engine, engine.offers("settle")
        self._shared: dict[str, bool] = {}
        self.shared_lines: set[str] = set()  # those on which `settle` errs as the table does
        own = [breach.payout for breach in breaches if breach.payout and not self._is_shared(breach.payout)]
        traits: dict[str, Callable[[Payout], bool]] = {
            TIMING: _unpaid_at_the_deal,
            CONTROLS: lambda payout: payout.rebet,
            SEATS: lambda payout: len(payout.hands) > 1,
        }
        self._traits: dict[str, Callable[[Payout], bool]] = {}
        known = {breach.check for breach in breaches}
        for check, trait in traits.items():
            having = sum(map(trait, own))
            # Other faults seldom leave a winning side bet unpaid; any fault may show in a rebet or at a full table.
            telling = check == TIMING or having == len(own)
            if telling and having >= (1 if check in known else _PATTERN):
                self._traits[check] = trait
                own = [payout for payout in own if not trait(payout)]
        self._rest = PLAY_BET if _wrong_play_bet(own) else WALLET

    def check_of(self, breach: Breach) -> str:
        if not (payout := breach.payout):
            return breach.check
        if self._is_shared(payout):
            return SHARED
        return next((check for check, trait in self._traits.items() if trait(payout)), self._rest)

    def _is_shared(self, payout: Payout) -> bool:
        if (key := repr(payout)) not in self._shared:
            answers = [self._settle(hand, payout.dealer) for hand in payout.hands]
            pairs = [(hand, answer) for hand, answer in zip(payout.hands, answers, strict=True) if answer]
            self._shared[key] = (
                len(pairs) == len(answers)
                and sum(total(answer) for _, answer in pairs) == payout.moved
                and all(_same(hand.result, answer) for hand, answer in pairs)
            )
            for hand, answer in pairs * self._shared[key]:
                lines = zip(LINES, answer.values, strict=False) if answer.has_lines else ()
                self.shared_lines |= {line for line, won in lines if won != hand.due.get(line, 0)}
        return self._shared[key]

    def _settle(self, hand: Hand, dealer: str) -> Answer | None:
        if not self._can_settle:
            return None
        dealer = dealer or "".join([card for card in CARDS if card not in hand.cards][:3])
        try:
            [raw] = self._engine.request("settle", {**terms_fields(hand.terms), "cases": [[hand.cards, dealer]]}, 1)
        except (EngineFault, Refusal):  # the `payouts` area reports these
            self._can_settle = False
            self._engine.restart()
            return None
        answer = read_answer("settle", bytes(raw))
        return answer if answer.state == ANSWERED else None


def _same(shown: Answer | None, settled: Answer) -> bool:
    if shown is None or not shown.values:
        return True
    if shown.has_lines and settled.has_lines:
        return shown.values[:NET] == settled.values[:NET]
    return total(shown) == total(settled)
