"""Groups the wrong answers that no rule explains, and says what each group has in common."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tcpverify.diagnosis.fit import ante_and_play
from tcpverify.diagnosis.pay_suspects import LINE_CHECKS
from tcpverify.evidence.answers import ANSWERED, NET
from tcpverify.evidence.cases import Cases, Run
from tcpverify.game.cards import HIDDEN, SUIT_NAMES, card_name, join_cards
from tcpverify.game.figures import money
from tcpverify.game.terms import CATEGORIES, LINES, WAGERS, a_hand, label
from tcpverify.oracle.hands import HANDS, KIND, Array
from tcpverify.oracle.ranking import ACE_TWO_THREE, KING_ACE_TWO
from tcpverify.oracle.settle import ALONE, TIE, UNQUALIFIED, Game

SHOWDOWN_COLUMNS = 0b11
EVERY_COLUMN = 0xFF
_ENOUGH_FOR_A_PATTERN = 12  # distinct hands; fewer share a suit or an order by chance

# By group: the check that it fails, and what is wrong.
GROUPS = {
    "classify": ("hands.classify", "Some hands are put in the wrong category"),
    "ordering": ("hands.ordering", "In some deals the better hand does not win"),
    "ace low": ("hands.ace-low-straight", "A-2-3 or K-A-2 is sometimes ranked wrongly"),
    "equal hands": ("payouts.ties", "Equal hands are not always treated as a tie"),
    "qualifying": ("payouts.dealer-qualifies", "Some deals are settled against the qualifying rule"),
    "folding": ("payouts.fold", "Some folded hands are settled wrongly"),
    "amounts": ("payouts.showdown", "Some played hands are paid the wrong amount"),
    "crediting": ("payouts.wallet", "The wallet does not always move by what the settlement shows"),
    "stakes": ("payouts.stakes", "Deals that are paid rightly at one stake are paid wrongly at another"),
    "together": (
        "payouts.wagers-together",
        "Wagers that are right alone are paid wrongly when placed together",
    ),
    **{line: (check, f"{label(line)} is paid wrongly on some deals") for line, check in LINE_CHECKS.items()},
}
_NAMES = list(GROUPS)


class Residue(NamedTuple):
    group: str
    rows: Array
    columns: Array  # for each row, a bit for every line that may be at fault


def residues(cases: Cases, game: Game, left: Array) -> Iterator[Residue]:
    rows = np.flatnonzero(left)
    if not rows.size:
        return
    wrong = cases[rows]
    if cases.settles:
        groups, columns = _settlement_groups(wrong, game, left[rows])
        groups = _by_circumstance(cases, left, rows, groups)
    else:
        name = {"classify": "classify", "qualifies": "qualifying", "compare": "ordering"}[cases.op]
        equal = (wrong.expected(game) == 0) & (cases.op == "compare")
        groups = np.where(equal, _NAMES.index("equal hands"), _NAMES.index(name))
        columns = np.full(len(rows), EVERY_COLUMN, np.uint8)
    corner = ACE_TWO_THREE | KING_ACE_TWO
    aces = corner[wrong.deals.player_kind] | corner[wrong.deals.dealer_kind]
    for number in np.unique(groups):
        name, among = _NAMES[number], groups == number
        only_aces = name in ("ordering", "classify") and aces[among].all()
        yield Residue("ace low" if only_aces else name, rows[among], columns[among])


def _settlement_groups(wrong: Cases, game: Game, bits: Array) -> tuple[Array, Array]:
    deals, lines = wrong.deals, wrong.has_lines
    ante, endings = deals.stake("ante"), game.endings(deals)
    on_ante, on_play = ante_and_play(wrong, game)
    bonus = game.settle(deals)[:, LINES.index("ante_bonus")] > 0
    showdown = (endings != ALONE) & np.where(lines, bits & SHOWDOWN_COLUMNS > 0, True)
    as_unqualified = (on_ante == ante) & (on_play == 0)
    # The amounts are those of another ending, so it is the ending that the engine got wrong.
    other_ending = showdown & (as_unqualified | (on_ante == on_play) & ((on_ante == 0) | (abs(on_ante) == ante)))
    named = showdown & (lines | other_ending)
    cases = [
        (lines & (bits == 1 << NET), "crediting"),
        (deals.folded & showdown, "folding"),
        (named & (np.isin(endings, UNQUALIFIED) | as_unqualified & (lines | ~bonus)), "qualifying"),
        (named & (endings == TIE), "equal hands"),
        (other_ending & (lines | ~as_unqualified), "ordering"),
        (showdown & lines, "amounts"),
        *((lines & (bits >> LINES.index(line) & 1 > 0), line) for line in LINE_CHECKS),
        *((wrong.wagers == 1 << WAGERS.index(wager), wager) for wager in WAGERS[1:]),
        ((wrong.wagers == 1) & bonus, "ante_bonus"),
    ]
    groups = np.select([c for c, _ in cases], [_NAMES.index(name) for _, name in cases], _NAMES.index("amounts"))
    # A wrong total of several wagers belongs with the wager that is also wrong by itself.
    # Only at the usual stakes, which are in no small ratio, can a total not look like another ending by chance.
    proven = np.unique(groups[other_ending & (wrong.run <= Run.PAIRS)])
    mixed = ~lines & (np.bitwise_count(wrong.wagers) > 1) & ~(other_ending & np.isin(groups, proven))
    if mixed.any() and (single := groups[~lines & (np.bitwise_count(wrong.wagers) == 1)]).size:
        groups[mixed] = np.bincount(single).argmax()
    else:
        groups[mixed & ~deals.folded] = _NAMES.index("amounts")
    for number in np.unique(groups):
        if _NAMES[number] in LINE_CHECKS and deals.folded[groups == number].all():
            groups[groups == number] = _NAMES.index("folding")
    return groups, np.where(lines, bits, np.where(other_ending, SHOWDOWN_COLUMNS, EVERY_COLUMN)).astype(np.uint8)


def _by_circumstance(cases: Cases, left: Array, rows: Array, groups: Array) -> Array:
    """Moves a group whose very cards are settled rightly at other stakes, or with other wagers."""
    cards, right = cases.cards_key(), (left == 0) & (cases.state == ANSWERED)
    right_with = (cards * 16 + cases.wagers)[right]
    at_other_stakes = np.isin((cards * 16 + cases.wagers)[rows], right_with)
    single = np.bitwise_count(cases.wagers) == 1
    right_alone = np.isin(cards[rows], cards[right & single])
    moved = groups.copy()
    for number in np.unique(groups):
        among = groups == number
        if at_other_stakes[among].any():
            moved[among] = _NAMES.index("stakes")
        elif right_alone[among].sum() >= _ENOUGH_FOR_A_PATTERN and not single[rows[among]].any():
            moved[among] = number if _NAMES[number] == "crediting" else _NAMES.index("together")
    return moved


def in_common(group: str, wrong: Cases, game: Game) -> str:
    """A sentence on what the cases share, or nothing."""
    if group == "stakes":
        largest = wrong.deals.stakes.max(axis=1)
        return f"The largest bet in those deals ran from {money(int(largest.min()))} to {money(int(largest.max()))}."
    seats = [
        ("the player", wrong.player_cards, wrong.deals.player),
        ("the dealer", wrong.dealer_cards, wrong.deals.dealer),
    ]
    if not wrong.settles:
        seats = [("the hand", *seats[0][1:])] if wrong.op != "compare" else []
    shared = [
        f"{seat} {'holds' if wrong.settles else 'is'} {trait}"
        for seat, cards, hands in seats
        if not (cards == HIDDEN).any() and (trait := _trait(cards, hands, game))
    ]
    return f"In every such case {' and '.join(shared)}." if shared else ""


def _trait(cards: Array, hands: Array, game: Game) -> str:
    distinct = np.unique(hands)
    if len(distinct) == 1:
        return " ".join(join_cards([card]) for card in HANDS[distinct[0], ::-1])
    if len(distinct) < _ENOUGH_FOR_A_PATTERN:
        return ""
    categories = np.unique(game.category[KIND[distinct]])
    traits: list[str] = [a_hand(CATEGORIES[categories[0]])] if len(categories) == 1 else []
    suits = np.unique(HANDS[distinct] & 3)
    held = np.flatnonzero(np.bincount(HANDS[distinct].ravel()) == len(distinct))
    if len(suits) == 1:
        traits.append(f"all {SUIT_NAMES[suits[0]]}")
    elif len(held):
        traits.append(f"with the {card_name(int(held[0]))}")
    orders = np.unique(np.argsort(cards[:5000], axis=1), axis=0)
    if len(orders) == 1:
        places = [("lowest", "middle", "highest")[place] for place in np.argsort(orders[0])]
        traits.append(f"given in the order {', '.join(places)}")
    if traits and len(categories) > 1:
        traits[0] = f"a hand {traits[0]}"
    return ", ".join(traits)
