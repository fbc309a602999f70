"""What a round pays, when, and what may be known of it before it ends."""

from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.answers import COLUMNS, NET, Answer
from tcpverify.game.cards import CARDS
from tcpverify.game.figures import money
from tcpverify.game.terms import LINES, Terms, label
from tcpverify.oracle.settle import SIX_CARD_WAGERS
from tcpverify.result.model import Counterexample
from tcpverify.table.breach import TIMING, WALLET, Breach, Hand, Payout, Round
from tcpverify.table.house import House
from tcpverify.table.view import View, is_hand


def _stand_in(cards: str) -> str:
    """A dealer's hand for wagers that do not depend on one."""
    return "".join([card for card in CARDS[:6] if card not in cards][:3])


def early_payments(house: House, now: Round) -> set[int] | None:
    """The totals that may have been paid with a decision still due; None if the hidden cards decide them."""
    if any(wager in SIX_CARD_WAGERS for bets in now.bets.values() for wager in bets):
        return None
    when, totals = house.spec.table.pair_plus_paid, {0}
    for seat, bets in now.bets.items():
        if seat not in now.own_lines:
            cards = now.cards[seat]
            distinct = len({cards[:2], cards[2:4], cards[4:]}) == 3
            now.own_lines[seat] = house.games[0].settle_one(cards, _stand_in(cards), Terms.of(bets)) if distinct else {}
        lines = now.own_lines[seat]
        back = bets.get("pair_plus", 0) + lines.get("pair_plus", 0)
        timed = "ante" in bets and when != "unstated"
        house.seen[TIMING] += bool(timed and back and not now.decisions)
        sides = {back if when == "deal" else 0} if timed else {0, back}
        totals = {
            total + side + bonus for total in totals for side in sides for bonus in {0, lines.get("ante_bonus", 0)}
        }
    return totals


def exposure(now: Round, view: View) -> str:
    """How the table gives the dealer's hand away while a decision is due, if it does."""
    if is_hand(view.dealer):
        return "The dealer's cards are shown while a decision is still due."
    for seat, result in view.results.items():
        if "ante" in now.bets.get(seat, ()) and now.decisions.get(seat) != "fold":
            telling = ("ante", "play") if result.has_lines else ("net",)
            if any(result.values[COLUMNS.index(line)] for line in telling):
                return "A hand's result, which tells of the dealer's cards, is given while a decision is still due."
    return ""


def total(result: Answer) -> int:
    return result.values[NET] if result.has_net else sum(result.values[:NET])


def _agrees(hand: Hand) -> bool:
    result = hand.result
    if result is None or not result.values:
        return True
    lines = tuple(hand.due.get(line, 0) for line in LINES)
    return total(result) == sum(lines) and (not result.has_lines or result.values[:NET] == lines)


def misplaced_payout(house: House, now: Round, view: View, moved: int) -> Breach | None:
    """The breach, without its actions, if the round was not paid as the rules say."""
    six_cards = any(wager in SIX_CARD_WAGERS for bets in now.bets.values() for wager in bets)
    if not now.dealer and (six_cards or "play" in now.decisions.values()):
        if now.decisions or now.shown_ended:
            raise ProtocolError(
                "A round at the table ended without a `dealer`, though a wager depended on the dealer's cards. "
                'Hint: give the hand, as in "dealer":"QsTd3c", with the last decision.'
            )
        return Breach(TIMING, "A round with no Ante did not end at the deal.", Counterexample(op="table"))
    payouts = {}
    for game in house.every_game if "fold" in now.decisions.values() else house.games[:1]:
        hands = []
        for seat, cards in now.cards.items():
            due = game.settle_one(cards, now.dealer or _stand_in(cards), now.terms(seat))
            hands.append(Hand(cards, now.terms(seat), due, view.results.get(seat)))
        payouts[game] = Payout(hands, now.dealer or "", moved, now.rebet)
    fitting = [game for game, payout in payouts.items() if not payout.excess and all(map(_agrees, payout.hands))]
    payout = payouts[house.games[0]]
    house.seen[TIMING] += not now.decisions and any(won > 0 for hand in payout.hands for won in hand.due.values())
    if not (kept := [game for game in house.games if game in fitting]):
        return _breach(payout, wavers=bool(fitting))
    if len(payouts) > 1:
        house.games = kept
    return None


def _breach(payout: Payout, *, wavers: bool) -> Breach:
    due = payout.moved - payout.excess
    sentence = f"A round moved the wallet by {money(payout.moved)} where the rules give {money(due)}."
    if wavers:
        sentence = "The table pays a bonus after some folds and not after others."
    elif not payout.excess:
        sentence = "The result shown for a hand is not what the rules give, though the wallet moved rightly."
    case = Counterexample(op="table", dealer=payout.dealer or None, expected={"net": due}, actual={"net": payout.moved})
    if len(payout.hands) > 1:
        case.note = " ".join(map(_in_words, payout.hands))
    else:
        [hand] = payout.hands
        case.player, case.bets, case.decision = hand.cards, hand.terms.bets, hand.terms.decision
        case.expected = hand.due | case.expected
        if hand.result and hand.result.has_lines:
            shown = zip(LINES, hand.result.values, strict=False)
            case.actual = {line: won for line, won in shown if won or line in hand.due} | case.actual
    return Breach(WALLET, sentence, case, payout)


def _in_words(hand: Hand) -> str:
    due = ", ".join(f"{label(line)} {money(won)}" for line, won in hand.due.items())
    return f"{hand.cards} is due {due}" + (
        f", and is shown {money(total(hand.result))} in all." if not _agrees(hand) and hand.result else "."
    )
