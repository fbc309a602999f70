"""Finds the hands of one disputed round, in a log or as they were typed, and has them judged."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.logs import Currency, LoggedHands
from tcpverify.evidence.observations import MISSING
from tcpverify.game.cards import HIDDEN, card_name, card_numbers
from tcpverify.game.errors import InputError
from tcpverify.game.figures import counted, listed
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import Bet, label
from tcpverify.judge.dispute import Dispute, Hand
from tcpverify.oracle.hands import hand_index
from tcpverify.result.model import Verdict
from tcpverify.sources.logs.rounds.log import RoundLog


class Found(NamedTuple):
    hands: list[Hand]
    unreadable: list[tuple[str, int, str]]  # the log's first such rows, whose ids are not known
    may_lack_rows: bool  # the round has room for a hand that is among those

    @property
    def verdict(self) -> Verdict:
        verdicts = {hand.verdict for hand in self.hands}
        if "fail" in verdicts:
            return "fail"
        return "pass" if verdicts == {"pass"} and not self.may_lack_rows else "incomplete"


def logged_round(log: RoundLog, round_id: str, spec: Spec) -> Found:
    dispute, has_ids, has_rows = Dispute(spec), False, False

    def rows_of(hands: LoggedHands) -> list[int]:
        nonlocal has_ids, has_rows
        ids = hands.round_ids(np.arange(len(hands)))
        has_ids, has_rows = has_ids or any(ids), True
        return [row for row, each in enumerate(ids) if each == round_id]

    for hands in log.chunks():
        if len(hands):
            dispute.see(hands, rows_of(hands))
        if hands.voided is not None and len(hands.voided):
            dispute.see_voids(hands.voided, rows_of(hands.voided))
    found, unreadable = dispute.finish(), log.unreadable()
    if has_rows and not has_ids:
        raise InputError("The log has no round ids. Name their column with --column round_id=NAME.")
    if not found and not unreadable:
        raise InputError(f"No row that was read has the round id {round_id[:200]!r}. Give it as the log writes it.")
    return Found(found, unreadable, bool(unreadable) and len(found) < spec.table.hands)


def typed_round(
    player: str,
    dealer: str,
    bet: Bet,
    paid: Mapping[str, int],
    currency: Currency,
    spec: Spec,
    others: Sequence[str] = (),
) -> Found:
    """Takes hands in protocol text; the dealer's may be empty. `paid` may have `net`, `returned` or both.

    `others` are more hands of the round that have a jackpot bet.
    """
    mine, theirs = card_numbers(player), card_numbers(dealer) or [HIDDEN] * 3
    if shared := [f"the {card_name(card)}" for card in mine if card in theirs]:
        raise InputError(f"Both hands hold {listed(shared)}. Give six different cards.")
    _refuse_a_bet_not_taken(bet, spec)
    held = [card for hand in (player, dealer, *others) for card in card_numbers(hand)]
    if twice := [f"the {card_name(card)}" for card in dict.fromkeys(held) if held.count(card) > 1]:
        raise InputError(f"Two hands hold {listed(twice)}. Give each --other its own cards.")
    if len(others) >= spec.table.hands:
        raise InputError(
            f"In {spec.name}, a round has at most {counted(spec.table.hands, 'hand')}. Give fewer --other."
        )
    nets = [paid["net"]] if "net" in paid else []
    nets += [paid["returned"] - sum(bet.spots().values())] if "returned" in paid else []
    hands = LoggedHands(
        file=0,
        line=np.zeros(1, np.int64),
        round_key=np.zeros(1, np.uint64),
        round_ids=lambda rows: [""],
        player=np.array([mine], np.uint8),
        dealer=np.array([theirs], np.uint8),
        stakes=np.array([bet.row], np.int64),
        folded=np.array([bet.decision == "fold"]),
        net=np.array(nets[:1] or [MISSING], np.int64),
        credited=np.array(nets[1:], np.int64) if nets[1:] else None,
        meter=None if bet.meter is None else np.array([bet.meter]),
        others=hand_index(np.array(list(map(card_numbers, others))))[None] if others else None,
        currencies=(currency,),
    )
    dispute = Dispute(spec)
    dispute.see(hands, [0])
    return Found(dispute.finish(), [], may_lack_rows=False)


def _refuse_a_bet_not_taken(bet: Bet, spec: Spec) -> None:
    ante = bet.stakes.get("ante")
    for wager, stake in bet.placed:
        if wager not in spec.wagers:
            raise InputError(f"{spec.name} has no {label(wager)} bet. Name the game that was played with --spec.")
        if ante and stake != ante and wager in spec.equal_to_ante:
            raise InputError(f"In {spec.name}, the stake on {label(wager)} must equal the Ante.")
    for wager in bet.stakes:
        if (needs := spec.stake_rule(wager).needs) and not bet.stakes.keys() & needs:
            bets = " or ".join("an Ante" if each == "ante" else label(each) for each in needs)
            flags = " or ".join("--" + each.replace("_", "-") for each in needs)
            raise InputError(f"In {spec.name}, {label(wager)} needs {bets} beside it. Give {flags}.")
