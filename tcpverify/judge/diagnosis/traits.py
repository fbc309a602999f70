"""What some cases have in common: the few traits that best set them apart from the others."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from tcpverify.evidence.observations import Observations, Settlements, Source
from tcpverify.game.cards import HIDDEN, RANK_NAMES, SUIT_NAMES, card_name, join_cards
from tcpverify.game.figures import money
from tcpverify.game.wagers import CATEGORIES, JACKPOT_WAGER, PRIZE_LINES, RANKING, WAGERS, Grading, a_hand, label
from tcpverify.judge.compare import unknown_jackpots
from tcpverify.judge.diagnosis.hand_names import TRIPLE, hands_named
from tcpverify.judge.diagnosis.scopes import Where
from tcpverify.judge.situations import Situations
from tcpverify.oracle.endings import ALONE, FOLD, LOSE, PLAYED, TIE, UNQUALIFIED, WIN
from tcpverify.oracle.hands import HAND_COUNT, HANDS, KIND, KIND_COUNT, KIND_SUITED, Array
from tcpverify.oracle.ranking import STRAIGHT_FLUSH
from tcpverify.oracle.settle import total

_MOST_TRAITS, _MOST_LISTED = 4, 3
_BY_CHANCE = 1e-4  # of a trait that so many cases could share by chance, nothing is said
_LEAST_GAIN = 0.2  # of the other cases, which a trait must rule out
_SCREENED = 100  # cases, on which every trait is tried first
_ENDINGS = {
    (FOLD,): "the player folds",
    (ALONE,): "there is no Ante",
    (TIE,): "the player ties with a qualifying dealer",
    (WIN,): "the player beats a qualifying dealer",
    (LOSE,): "the player loses to a qualifying dealer",
    UNQUALIFIED: "the player plays and the dealer does not qualify",
    (LOSE, TIE, WIN): "the player plays and the dealer qualifies",
    (*UNQUALIFIED, WIN): "the Ante is due to win",
    PLAYED: "the player plays",
}
_A_HAND = re.compile(r"\b\w-\w-\w\b")
_RELATIONS = {np.equal: "equal to", np.greater: "above", np.less: "below", np.not_equal: "other than"}
_A_RANK = [f"{'an' if name[0] in 'ae' else 'a'} {name}" for name in RANK_NAMES]


class Trait(NamedTuple):
    words: str
    where: Where
    tallied: bool = False  # the tally counts dealt rows by it, so it holds for those not kept too

    @property
    def lists_hands(self) -> int:
        """How many."""
        return len(_A_HAND.findall(self.words))


def shared_traits(cases: Situations, rows: Array, among: Array) -> tuple[list[Trait], Array]:
    """Traits that all these rows have, and the rows `among` those marked that have them too."""
    mine = Situations(cases.seen[rows], cases.game)
    return _telling(_traits(mine), mine, cases, among)


def hand_traits(cases: Situations, rows: Array, among: Array) -> list[Trait]:
    """The same, by the player's cards alone."""
    mine = Situations(cases.seen[rows], cases.game)
    return _telling(_of_one_hand(mine, "player", "the hand"), mine, cases, among)[0]


def _telling(traits: Iterable[Trait], mine: Situations, cases: Situations, among: Array) -> tuple[list[Trait], Array]:
    few = Situations(mine.seen[:: len(mine.seen) // _SCREENED + 1], cases.game)
    holds = {trait: trait.where(cases) for trait in traits if trait.where(few).all() and trait.where(mine).all()}
    if not mine.seen.source.chosen:  # any few dealt rounds hold a few hands
        holds = {trait: has for trait, has in holds.items() if 2 * trait.lists_hands < len(mine.seen)}
    # Few deals are tried at many stakes, so a list of hands may only look like what those cases share.
    pools = [holds, {trait: has for trait, has in holds.items() if not trait.lists_hands}]
    found = [_fewest(pool, mine.seen, among) for pool in pools[: 1 + (len(pools[1]) < len(holds))]]
    return min(found, key=lambda each: (np.count_nonzero(each[1]), len(each[0])))


def _fewest(holds: dict[Trait, Array], rows: Observations, among: Array) -> tuple[list[Trait], Array]:
    """Takes the trait that rules out most, until none rules out many."""
    chosen, matching, deals = list[Trait](), among, rows.deals
    times = len(np.unique(deals.player * np.int64(HAND_COUNT) + deals.dealer))  # one deal on many bets counts once
    while holds and len(chosen) < _MOST_TRAITS and (before := np.count_nonzero(matching)) > len(rows):
        after = {trait: np.count_nonzero(matching & has) for trait, has in holds.items()}
        least = min(after.values())
        # The plainer of two that are nearly as good comes first; the other may only fit the sample more snugly.
        best = next(trait for trait in after if after[trait] - len(rows) <= (least - len(rows)) * 1.02)
        sets_apart = after[best] == len(rows) > 1 and rows.source.chosen
        by_chance = (after[best] / before) ** times > _BY_CHANCE and not sets_apart
        if before - after[best] < _LEAST_GAIN * (before - len(rows)) or by_chance:
            break
        chosen, matching = [*chosen, best], matching & holds[best]
    for trait in list(chosen):
        others = [each for each in chosen if each is not trait]
        if np.array_equal(np.all([among, *(holds[each] for each in others)], axis=0), matching):
            chosen = others
    return sorted(chosen, key=list(holds).index), matching


def _traits(mine: Situations) -> Iterator[Trait]:
    """Those that the cases may share, the plainest first."""
    seen = mine.seen
    both_shown = seen.source not in (Source.CLASSIFY, Source.QUALIFIES) and (seen.dealer != HIDDEN).all()
    holders = {"player": "the player", "dealer": "the dealer"}
    if not isinstance(seen, Settlements):
        holders = {"player": "the first hand", "dealer": "the second hand"} if both_shown else {"player": "the hand"}
    else:
        for endings, words in _ENDINGS.items():
            yield _trait(words, Situations.ends, *endings, tallied=True)
    if both_shown:
        yield from _of_both_hands(mine)
    for side, holder in holders.items():
        if side == "player" or both_shown:
            yield from _of_one_hand(mine, side, holder)
    if both_shown:
        yield from _of_either_hand(mine)
    if isinstance(seen, Settlements):
        yield from _of_the_bets(mine)


@cache
def _holdings() -> dict[str, Array]:
    """What a hand may hold, whatever the rules; each marks some of HANDS."""
    ranks, suits = HANDS >> 2, HANDS & 3
    red = np.isin(suits, [SUIT_NAMES.index("diamonds"), SUIT_NAMES.index("hearts")])
    found = {f"only {name}": (suits == suit).all(axis=1) for suit, name in enumerate(SUIT_NAMES)}
    found |= {"only red cards": red.all(axis=1), "only black cards": ~red.any(axis=1)}
    found |= {"cards of one suit": KIND_SUITED[KIND], "cards of one colour": red.all(axis=1) | ~red.any(axis=1)}
    found |= {"cards of more than one suit": ~KIND_SUITED[KIND]}
    found |= {"cards of three suits": (suits != np.roll(suits, 1, axis=1)).all(axis=1)}
    found |= {f"the {card_name(card)}": np.isin(HANDS, card).any(axis=1) for card in range(52)}
    found |= {words: (ranks == rank).any(axis=1) for rank, words in enumerate(_A_RANK)}
    found |= {f"{words} as the highest card": ranks[:, 2] == rank for rank, words in enumerate(_A_RANK)}
    found |= {
        f"two or more {name}{'es' if name == 'six' else 's'}": (ranks == n).sum(axis=1) > 1
        for n, name in enumerate(RANK_NAMES)
    }
    for suit, name in enumerate(SUIT_NAMES):
        count = (suits == suit).sum(axis=1)
        found |= {f"a {name[:-1]}": count > 0, f"two or more {name}": count > 1, f"no {name[:-1]}": count == 0}
    return found


def _by_category(mine: Situations, categories: Array) -> dict[str, Array]:
    held, category = np.unique(np.minimum(categories, STRAIGHT_FLUSH)), mine.game.category[KIND]
    floors = {each: mine.game.strength[mine.game.category == each].min() for each in held.tolist()}
    worst = min(floors, key=floors.__getitem__)
    found = {f"{a_hand(CATEGORIES[worst])} or better": mine.game.strength[KIND] >= floors[worst]}
    if len(held) <= _MOST_LISTED:
        words = " or ".join(a_hand(CATEGORIES[each]) for each in held)
        found = {words: np.isin(np.minimum(category, STRAIGHT_FLUSH), held)} | found
    return found


def _by_ranks(kinds: Array) -> dict[str, Array]:
    """The hands with the ranks of these kinds, if they are few."""
    marked = np.isin(np.arange(KIND_COUNT), kinds)
    sets = (np.isin(TRIPLE, TRIPLE[kinds]), marked)
    return {" or ".join(hands_named(each)): each[KIND] for each in sets if len(np.unique(TRIPLE[each])) <= _MOST_LISTED}


def _trait(words: str, test: Callable[..., Array], *values: object, tallied: bool = False) -> Trait:
    return Trait(words, lambda cases: test(cases, *values), tallied)


def _holds(cases: Situations, side: str, hands: Array) -> Array:
    held = getattr(cases.seen.deals, side)
    return np.asarray(hands.take(held) & (held >= 0))


def _of_one_hand(mine: Situations, side: str, holder: str) -> Iterator[Trait]:
    hands, cards = getattr(mine.seen.deals, side), getattr(mine.seen, side)
    for words, marked in _by_category(mine, mine.game.category[KIND[hands]]).items():
        yield _trait(f"{holder} holds {words}", _holds, side, marked, tallied=side == "player")
    exactly = {" ".join(join_cards([card]) for card in HANDS[hands[0], ::-1]): np.arange(HAND_COUNT) == hands[0]}
    for words, marked in (_by_ranks(KIND[hands]) | _holdings() | exactly).items():
        yield _trait(f"{holder} holds {words}", _holds, side, marked)

    def sorted_so(cases: Situations, way: int, so: bool) -> Array:
        given = getattr(cases.seen, side).astype(np.int16)
        return np.asarray(((np.diff(given >> 2) * way >= 0).all(axis=1) == so) & (given[:, 0] != HIDDEN))

    def placed(cases: Situations, at: int, some: Array) -> Array:
        return np.isin(getattr(cases.seen, side)[:, at], some)

    for (way, end), so in product(((1, "lowest"), (-1, "highest")), (True, False)):
        yield _trait(f"{holder}'s cards {'come' if so else 'do not come'} {end} rank first", sorted_so, way, so)
    deck = np.arange(52).reshape(13, 4)
    for at, place in enumerate(("first", "second", "third")):
        rank, suit = divmod(int(cards[0, at]), 4)
        yield _trait(f"{holder}'s {place} card is a {SUIT_NAMES[suit][:-1]}", placed, at, deck[:, suit])
        yield _trait(f"{holder}'s {place} card is {_A_RANK[rank]}", placed, at, deck[rank])


def _of_either_hand(mine: Situations) -> Iterator[Trait]:
    def either(cases: Situations, hands: Array) -> Array:
        return np.asarray(_holds(cases, "player", hands) | _holds(cases, "dealer", hands))

    deals, holdings = mine.seen.deals, dict[str, Array]()
    for kind in (deals.player_kind[:1], deals.dealer_kind[:1]):
        holdings |= _by_category(mine, mine.game.category[kind]) | _by_ranks(kind)
    for words, marked in (holdings | _holdings()).items():
        yield _trait(f"one hand or both hold {words}", either, marked)


def _of_both_hands(mine: Situations) -> Iterator[Trait]:
    def shown(words: str, test: Callable[..., Array], *values: object) -> Trait:
        return Trait(words, lambda cases: test(cases, *values) & (cases.seen.deals.dealer >= 0))

    def ranks(cases: Situations) -> tuple[Array, Array]:
        return cases.seen.player >> 2, cases.seen.dealer >> 2

    order = int(mine.game.order(mine.seen.deals)[0])
    first = "the player's hand" if isinstance(mine.seen, Settlements) else "the first hand"
    relation = f"{first} is the {'better' if order > 0 else 'worse'}" if order else "the hands are equal"
    yield shown(relation, lambda cases: cases.game.order(cases.seen.deals) == order)
    yield shown("the hands are of one category", lambda cases: cases.same_category)
    yield shown("the hands have the same highest rank", lambda c: np.equal(*(each.max(axis=1) for each in ranks(c))))
    yield shown("the hands share a rank", lambda c: (ranks(c)[0][:, :, None] == ranks(c)[1][:, None]).any(axis=(1, 2)))
    six = "some of the six cards have the same rank"
    yield shown(six, lambda cases: (np.diff(np.sort(np.hstack(ranks(cases)))) == 0).any(axis=1))
    for line in PRIZE_LINES.values():
        if line.grading is not RANKING and mine.staked(line.name).all():
            grades = np.unique(mine.seen.deals.grades(line.grading))
            made = " or ".join(a_hand(line.grading.categories[grade]) for grade in grades)
            if len(grades) <= _MOST_LISTED:
                yield shown(f"the cards make {made} for {line.label}", _graded, line.grading, grades)


def _graded(cases: Situations, grading: Grading, grades: Array) -> Array:
    return np.isin(cases.seen.deals.grades(grading), grades)


def _meter_reaches(cases: Situations, least: int) -> Array:
    return np.zeros(len(cases.seen), bool) if cases.seen.meter is None else np.asarray(cases.seen.meter >= least)


def _of_the_bets(mine: Situations) -> Iterator[Trait]:
    def staking(cases: Situations, wager: str, least: int, most: int) -> Array:
        stake = cases.seen.deals.stake(wager)
        return np.asarray((least <= stake) & (stake <= most))

    def uneven(cases: Situations, wager: str, unit: int) -> Array:
        return np.asarray(cases.seen.deals.stake(wager) % unit > 0)

    def related(cases: Situations, one: str, test: np.ufunc, other: str) -> Array:
        deals = cases.seen.deals
        return np.asarray(test(deals.stake(one), deals.stake(other)) & cases.staked(one) & cases.staked(other))

    def due(cases: Situations, line: str) -> Array:
        return total(cases.game.settle(cases.seen.deals), (line,) if line else ())

    placed = [wager for wager in WAGERS if mine.staked(wager).all()]
    lines = [line for line in PRIZE_LINES if mine.staked(line).all()]
    for wager in WAGERS:
        name = "an Ante" if wager == "ante" else label(wager)
        yield _trait(f"{name} is placed", Situations.staked, wager, tallied=True)
        yield _trait(f"{name} is not placed", staking, wager, 0, 0, tallied=True)
    for line in lines:
        yield _trait(f"{label(line)} is due a prize", lambda cases, line: due(cases, line) > 0, line)
        yield _trait(f"{label(line)} is due no prize", lambda c, line: c.staked(line) & (due(c, line) <= 0), line)
    for (other, one), (test, words) in product(combinations(placed, 2), _RELATIONS.items()):
        yield _trait(f"the {label(one)} stake is {words} the {label(other)} stake", related, one, test, other)
    for wager in placed:
        name, stakes = f"the {label(wager)} stake", mine.seen.deals.stake(wager)
        least, most = int(stakes.min()), int(stakes.max())
        yield _trait(f"{name} is {money(least)}", staking, wager, least, least)
        for unit in (100, 10, 2):
            yield _trait(f"{name} is no multiple of {money(unit)}", uneven, wager, unit)
        yield _trait(f"{name} is {money(least)} or more", staking, wager, least, np.iinfo(np.int64).max)
        yield _trait(f"{name} is {money(most)} or less", staking, wager, 1, most)
        yield _trait(f"{name} is from {money(least)} to {money(most)}", staking, wager, least, most)
    if (meter := mine.seen.meter) is not None and (lowest := int(meter.min())) > 0:
        yield _trait(f"the meter is {money(lowest)} or more", _meter_reaches, lowest)
    unknown = isinstance(mine.seen, Settlements) and unknown_jackpots(mine.seen, mine.game).any()
    for line in ("", *lines):
        if not (unknown and line in ("", JACKPOT_WAGER)) and (least := int(due(mine, line).min())) > 0:
            words = f"{label(line) if line else 'the player'} is due {money(least)} or more"
            yield _trait(words, lambda cases, line, least: due(cases, line) >= least, line, least)
