"""Groups the wrong answers that no rule explains, by the check that each seems to break."""

from collections.abc import Iterator
from enum import Enum

import numpy as np

from tcpverify.evidence.observations import MISSING, Observations, Settlements, Source
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import LINES, PRIZE_LINES, WAGER_OF, WAGERS
from tcpverify.judge import compare
from tcpverify.judge.compare import marks_of
from tcpverify.judge.diagnosis.implied import ante_and_play, simplest_odds
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ALONE, TIE, UNQUALIFIED
from tcpverify.oracle.hands import Array
from tcpverify.oracle.settle import Game

_ENOUGH_FOR_A_PATTERN = 12  # distinct hands; fewer share a suit, an order or a stake by chance
_ENOUGH_FOR_A_LINE = 3  # wrong totals; fewer hold its prize by chance


class Group(Enum):
    """What seems to be wrong. A line with a pay table is a group too, under its name."""

    CLASSIFY = "hands.classify", "the category"
    ORDERING = "hands.ordering", "which hand wins"
    ACE_LOW = "hands.ace-low-straight", "the place of A-2-3 or K-A-2"
    EQUAL_HANDS = "payouts.ties", "a tie"
    QUALIFYING = "payouts.dealer-qualifies", "whether the dealer qualifies"
    FOLDING = "payouts.fold", "a fold"
    AMOUNTS = "payouts.showdown", "the amount on a played hand"
    CREDITING = "payouts.wallet", "the wallet, beside the amounts shown"
    SPLIT = "payouts.wagers-together", "how a right total is divided"
    STAKES = "payouts.stakes", "a deal at some stakes, and not at others"
    ROUNDING = "payouts.rounding", "a win that must be rounded"
    HAND_CAP = "payouts.cap", "a hand whose wins meet the cap"
    TOGETHER = "payouts.wagers-together", "a wager beside some others, and not beside the rest"
    BESIDE_A_PRIZE = "payouts.logged-rounds", "a total that holds a prize, where no one line can be blamed"


OF_THE_SHOWDOWN = (Group.ORDERING, Group.ACE_LOW, Group.EQUAL_HANDS, Group.QUALIFYING, Group.CLASSIFY)


def check_of(group: Group | str) -> str:
    """The check that a group fails."""
    return group.value[0] if isinstance(group, Group) else LINES[group].check


def grouped(seen: Observations, spec: Spec, game: Game, left: Array) -> Iterator[tuple[Group | str, Array, Array]]:
    """Each group with its rows and their marks. `left` has the marks that `game` does not explain."""
    prizes = [marks_of([line]) for line in PRIZE_LINES]
    # A row that gives its lines apart may show one fault in a prize, and another in the rest.
    for part in (compare.EVERY_MARK - sum(prizes), *prizes):
        if (some := left & np.uint32(part)).any():
            yield from _grouped(seen, spec, game, some)


def _grouped(seen: Observations, spec: Spec, game: Game, left: Array) -> Iterator[tuple[Group | str, Array, Array]]:
    rows, names = np.flatnonzero(left), list[Group | str]((*Group, *PRIZE_LINES))
    wrong = seen[rows]
    if isinstance(wrong, Settlements):
        groups, marks = _by_amounts(wrong, game, left[rows], names)
        _by_circumstance(Situations(seen, game), spec, left, groups, marks, names)
    else:
        name = {Source.CLASSIFY: Group.CLASSIFY, Source.QUALIFIES: Group.QUALIFYING}.get(seen.source, Group.ORDERING)
        equal = (game.order(wrong.deals) == 0) & (seen.source is Source.COMPARE)
        groups, marks = np.where(equal, names.index(Group.EQUAL_HANDS), names.index(name)), left[rows]
    aces = Situations(wrong, game).ace_low
    for number in np.unique(groups):
        group, among = names[number], groups == number
        only_aces = group in (Group.ORDERING, Group.CLASSIFY) and aces[among].all()
        yield Group.ACE_LOW if only_aces else group, rows[among], marks[among]


def _by_amounts(wrong: Settlements, game: Game, marks: Array, names: list[Group | str]) -> tuple[Array, Array]:
    """Each row's place in `names`, by what its own amounts show, and its marks with what those amounts add."""
    deals, lines = wrong.deals, wrong.itemised
    ante, endings, due = deals.stake("ante"), game.endings(deals), game.settle(deals)
    on_ante, on_play = ante_and_play(wrong, game)
    bonus, single = due["ante_bonus"] > 0, np.bitwise_count(deals.wager_set) == 1
    only_sum, own_sum = marks == compare.SUM, wrong.opens_round is None
    crediting = only_sum & (lines | (wrong.shown == sum(due.values())))
    split = ~lines & (wrong.net == sum(due.values())) & (wrong.shown == MISSING)
    showdown = (endings != ALONE) & np.where(lines, marks & compare.SHOWDOWN > 0, ~crediting & ~split & own_sum)
    as_unqualified = (on_ante == ante) & (on_play == 0)
    # The amounts are those of another ending, so it is the ending that the engine got wrong.
    other_ending = showdown & (as_unqualified | (on_ante == on_play) & ((on_ante == 0) | (abs(on_ante) == ante)))
    named = showdown & (lines | other_ending)
    signs: list[tuple[Array, Group | str]] = [
        (crediting, Group.CREDITING),
        (split, Group.SPLIT),
        (deals.folded & showdown, Group.FOLDING),
        (named & (np.isin(endings, UNQUALIFIED) | as_unqualified & (lines | ~bonus)), Group.QUALIFYING),
        (named & (endings == TIE), Group.EQUAL_HANDS),
        (other_ending & (lines | ~as_unqualified), Group.ORDERING),
        (showdown & lines, Group.AMOUNTS),
        *((marks & marks_of([line]) > 0, line) for line in PRIZE_LINES),
        *((single & (deals.stake(wager) > 0), wager) for wager in WAGERS if wager != "ante"),
        (single & bonus, "ante_bonus"),
    ]
    groups = np.select([c for c, _ in signs], [names.index(name) for _, name in signs], names.index(Group.AMOUNTS))
    # A wrong total of several wagers belongs with the wager that is also wrong by itself. Only at stakes in no small
    # ratio can it not look like another ending by chance.
    sides = deals.stakes[:, 1:]
    clear = ((sides * 2 % np.maximum(ante, 1)[:, None] > 0) | (sides == 0)).all(axis=1)
    other_ending &= lines | np.isin(groups, groups[other_ending & clear])
    by_total = only_sum & ~crediting & ~split
    mixed = by_total & ~single & ~other_ending
    if mixed.any() and (alone := groups[by_total & single]).size:
        groups[mixed] = np.bincount(alone).argmax()
        groups[mixed & ~bonus & (groups == names.index("ante_bonus"))] = names.index(Group.AMOUNTS)
    else:
        groups[mixed & ~deals.folded] = names.index(Group.AMOUNTS)
    if wrong.source is Source.LOG:
        untold = mixed & np.isin(groups, [names.index(Group.AMOUNTS), names.index(Group.FOLDING)])
        if (untold & ~deals.folded).any() and (group := _by_prizes_due(wrong[np.flatnonzero(untold)], game)):
            groups[untold] = names.index(group)
    for number in np.unique(groups):
        if names[number] in PRIZE_LINES and deals.folded[groups == number].all():
            groups[groups == number] = names.index(Group.FOLDING)

    marks = marks | other_ending * compare.SHOWDOWN | (other_ending & ~as_unqualified) * compare.ORDER
    marks |= (groups == names.index(Group.QUALIFYING)) * compare.QUALIFYING
    marks |= (by_total & ~other_ending) * compare.ANY_LINE
    for line in LINES:
        marks |= _out_of_proportion(wrong, game, line, due[line]) * compare.STAKE
    return groups, marks


def _by_prizes_due(wrong: Settlements, game: Game) -> Group | str | None:
    """The group of wrong totals, if a side bet's prize or envy is due in every one of them."""
    won = game.settle(wrong.deals)
    due = {line: won[line] > -wrong.deals.stake(line) * (WAGER_OF[line] != "ante") for line in PRIZE_LINES}
    if not np.any([rows for line, rows in due.items() if WAGER_OF[line] != "ante"], axis=0).all():
        return None
    always = [line for line, rows in due.items() if rows.all()]
    return always[0] if len(always) == 1 and len(wrong) >= _ENOUGH_FOR_A_LINE else Group.BESIDE_A_PRIZE


def _out_of_proportion(wrong: Settlements, game: Game, line: str, due: Array) -> Array:
    """Marks the wrong amounts that are no multiple of their stake, where whole odds were due and no others fit."""
    paid, stake = wrong.line(line), np.maximum(wrong.deals.stake(line), 1)
    odd = (paid != MISSING) & (paid != due) & (paid % stake > 0) & (paid != game.cap) & (not LINES[line].jackpot)
    if game.hand_cap is not None:
        odd &= ~Situations(wrong, game).over_cap
    cells = game.cells(line, wrong.deals)
    for cell in np.unique(cells[odd]):
        rows, prize = np.flatnonzero(odd & (cells == cell)), game.tables[line].prizes.item(cell)
        top = rows[stake[rows].argmax()]
        odds = simplest_odds(int(paid[top]), int(stake[top])) if stake[rows].min() < stake[top] else None
        exact = stake[rows].astype(object) * (odds or 0)
        at_other_odds = odds is not None and (abs(exact - paid[rows]) < 1).all()
        odd[rows] = prize.follows_the_stake and prize.odds.denominator == 1 and not at_other_odds
    return np.asarray(odd)


def _by_circumstance(
    situations: Situations, spec: Spec, left: Array, groups: Array, marks: Array, names: list[Group | str]
) -> None:
    """Moves each group whose cards are settled rightly at other stakes, or beside other wagers.

    Chosen cases show that on the very same cards. Dealt hands show it where some situations always go wrong on some
    bets, and often go right on the others.
    """
    seen, rows = situations.seen, np.flatnonzero(left)
    right, wagers = (left == 0) & seen.answered, seen.deals.wager_set
    cards, hand = situations.cards_key(spec), situations.category * 2 + seen.folded
    if seen.source.chosen:
        cards = hand = np.c_[seen.player, seen.dealer, seen.folded] @ 64 ** np.arange(7)
    same_wagers = cards << len(WAGERS) | wagers
    if seen.source.chosen and seen.meter is not None:  # a right answer at another meter says nothing of stakes
        meters = np.unique(seen.meter, return_inverse=True)[1]
        same_wagers, hand = (key * (meters.max() + 1) + meters for key in (same_wagers, hand))
    for number in np.unique(groups):
        among = groups == number
        mine = rows[among]
        at_other_stakes, same_hand = (right & np.isin(key, key[mine]) for key in (same_wagers, hand))
        if not seen.source.chosen and not (alone := situations.ends(ALONE))[mine].any():
            same_hand &= alone | np.isin(cards, cards[mine])  # an Ante that ends another way says nothing of these
        # Each wager that the wrong bets share must be right on such cards somewhere else.
        always = (seen.stakes[mine] > 0).all(axis=0)
        elsewhere = (seen.stakes[same_hand] > 0).sum(axis=0)[always]
        by_wagers = always.any() and elsewhere.min() >= _ENOUGH_FOR_A_PATTERN and not at_other_stakes.any()
        by_stakes = at_other_stakes.any()
        if not seen.source.chosen:
            enough = len(mine) >= _ENOUGH_FOR_A_PATTERN
            apart = any(not np.isin(each[at_other_stakes], each[mine]).any() for each in seen.stakes.T)
            apart = apart or _fixed_by_the_bet(seen, same_wagers, mine, at_other_stakes)
            by_stakes = enough and apart and at_other_stakes.sum() >= _ENOUGH_FOR_A_PATTERN
            by_wagers &= enough
            marks[among] |= compare.ANY_BET
        if by_stakes or by_wagers:  # equal hands that tie on other bets were compared rightly
            marks[among & situations.ends(TIE)[rows]] &= ~np.uint32(compare.ORDER)
        if by_stakes:
            group = _of_stakes(Situations(seen[mine], situations.game))
            groups[among], marks[among] = names.index(group), marks[among] | compare.STAKE
        elif by_wagers and names[number] not in (Group.CREDITING, Group.SPLIT):
            groups[among], marks[among] = names.index(Group.TOGETHER), marks[among] | compare.TOGETHER
    if not seen.source.chosen:
        _join_lookalikes(seen[rows], (hand << len(WAGERS) | wagers)[rows], groups, marks, names)


def _of_stakes(wrong: Situations) -> Group:
    """The group of cases that go right at other stakes."""
    if wrong.game.rounding and wrong.rounded.all():
        return Group.ROUNDING
    return Group.HAND_CAP if wrong.game.hand_cap and wrong.over_cap.all() else Group.STAKES


def _fixed_by_the_bet(seen: Observations, situation: Array, wrong: Array, right: Array) -> bool:
    """Whether a situation that went wrong on some stakes went wrong each of the many times that it met them again."""
    rows = np.r_[wrong, np.flatnonzero(right)]
    cells = np.unique(np.c_[situation[rows], seen.stakes[rows]], axis=0, return_inverse=True)[1]
    spoilt, sound = np.split(cells, [len(wrong)])
    return len(spoilt) - len(np.unique(spoilt)) >= _ENOUGH_FOR_A_PATTERN and not np.isin(sound, spoilt).any()


def _join_lookalikes(wrong: Observations, hands: Array, groups: Array, marks: Array, names: list[Group | str]) -> None:
    """A wrong total can look like another fault. Moves each group that lies wholly within the bets of a known one."""
    assert isinstance(wrong, Settlements)
    bets = np.unique(wrong.stakes, axis=0, return_inverse=True)[1]
    for group, key, mark in ((Group.STAKES, bets, compare.STAKE), (Group.TOGETHER, hands, compare.TOGETHER)):
        known = groups == names.index(group)
        within = np.isin(key, key[known]) & ~known & ~wrong.itemised
        for number in np.unique(groups[within]):
            if within[among := groups == number].all():
                groups[among] = names.index(group)
                marks[among] = compare.SUM | compare.ANY_LINE | compare.ANY_BET | mark
