"""Departures that no sensible diagnosis has a name for."""

import zlib
from collections.abc import Callable
from random import Random

from benchmarks.findings.cards import DECK, RANK, RANKS, SUITS, Cards, shape_of
from benchmarks.findings.departures import Drawn, kind
from benchmarks.findings.game import Amounts, Change, Round, Rules, losing

Slip = Callable[[Round, Amounts], None]


def _harm(rng: Random) -> tuple[str, Slip]:
    """Something that goes wrong with a winning line."""
    line = rng.choice(["ante", "play", "ante_bonus", "pair_plus", "pair_plus"])
    how = rng.choice(["lost", "pushed", "doubled", "halved", "a unit short"])

    def slip(played: Round, lines: Amounts) -> None:
        if (won := lines[line]) > 0:
            amounts = {"lost": losing(played, line), "pushed": 0, "doubled": 2 * won, "halved": won // 2}
            lines[line] = amounts.get(how, won - 1)

    return f"a win on {line} is {how}", slip


def _when(rng: Random, words: str, test: Callable[[Round], bool]) -> Drawn:
    harm, slip = _harm(rng)
    return f"{harm} {words}", lambda rules: rules.slips.append(
        lambda played, lines: slip(played, lines) if test(played) else None
    )


def _when_held(rng: Random, words: str, test: Callable[[Cards], bool], sees: int, holder: str = "player") -> Drawn:
    said, change = _when(rng, f"when the {holder} holds {words}", lambda played: test in getattr(played, holder))

    def marking(rules: Rules) -> None:
        rules.mark(test, sees)
        change(rules)

    return said, marking


def _regrade(regrade: Callable[[Cards, str], str], sees: int) -> Change:
    def change(rules: Rules) -> None:
        rules.regrades.append(regrade)
        rules.sees = max(rules.sees, sees)

    return change


def _digest(cards: Cards, salt: int) -> int:
    return zlib.adler32("".join(sorted(cards)).encode(), salt) * 2654435761 >> 20


@kind(has_name=False)
def one_suit_makes_no_flush(rng: Random) -> Drawn:
    suit, plain = rng.choice(SUITS), {"flush": "high_card", "straight_flush": "straight"}
    return suit, _regrade(lambda cards, was: plain.get(was, was) if cards[0][1] == suit else was, 1)


@kind(has_name=False)
def two_suits_are_one(rng: Random) -> Drawn:
    suits, suited = set(rng.sample(SUITS, 2)), {"high_card": "flush", "straight": "straight_flush"}
    change = _regrade(lambda cards, was: suited.get(was, was) if {card[1] for card in cards} == suits else was, 1)
    return "".join(sorted(suits)), change


@kind(has_name=False)
def one_card(rng: Random) -> Drawn:
    card = rng.choice(DECK)
    return _when_held(rng, card, lambda cards: card in cards, 1, rng.choice(["player", "player", "dealer"]))


@kind(has_name=False)
def one_rank_makes_no_pair(rng: Random) -> Drawn:
    rank = rng.randrange(2, 15)
    change = _regrade(lambda cards, was: "high_card" if was == "pair" and shape_of(cards).ranks[1] == rank else was, 0)
    return RANKS[rank - 2], change


@kind(has_name=False)
def card_order(rng: Random) -> Drawn:
    def split_pair(cards: Cards, was: str) -> str:
        return "high_card" if was == "pair" and cards[0][0] == cards[2][0] else was

    def unsorted_straight(cards: Cards, was: str) -> str:
        in_order = min(RANK[cards[0]], RANK[cards[2]]) < RANK[cards[1]] < max(RANK[cards[0]], RANK[cards[2]])
        return was if in_order else {"straight": "high_card", "straight_flush": "flush"}.get(was, was)

    regrade = rng.choice([split_pair, unsorted_straight])
    return f"{regrade.__name__} is missed", _regrade(regrade, 2)


@kind(has_name=False)
def one_suit_wins_ties(rng: Random) -> Drawn:
    suit = rng.choice(SUITS)

    def change(rules: Rules) -> None:
        rules.restrengths.append(lambda cards, _, was: (*was, any(card[1] == suit for card in cards)))
        rules.sees = max(rules.sees, 1)

    return suit, change


@kind(has_name=False)
def one_card_never_qualifies(rng: Random) -> Drawn:
    card = rng.choice(DECK[-12:])

    def change(rules: Rules) -> None:
        rules.requalifies.append(lambda cards, category, was: was and not (category == "high_card" and card in cards))
        rules.sees = max(rules.sees, 1)

    return card, change


@kind(has_name=False)
def hash_of_cards(rng: Random) -> Drawn:
    one_in, salt = rng.choice([3, 10, 50]), rng.randrange(1, 60_000)
    holder = rng.choice(["player", "dealer"])
    return _when_held(rng, f"1 hand in {one_in}", lambda cards: _digest(cards, salt) % one_in == 0, 1, holder)


@kind(has_name=False)
def one_colour(rng: Random) -> Drawn:
    suits = rng.choice(["cs", "dh"])
    return _when_held(rng, f"only {suits}", lambda cards: all(card[1] in suits for card in cards), 1)


@kind(has_name=False)
def stake_range(rng: Random) -> Drawn:
    wager = rng.choice(["ante", "pair_plus"])
    low, high = rng.choice([(100, 499), (1000, 4999), (2500, 25_000), (32_768, 10**6), (100_000, 10**6)])
    return _when(rng, f"when {wager} is {low} to {high}", lambda played: low <= played.stake(wager) <= high)


@kind(has_name=False)
def rounded_down(rng: Random) -> Drawn:
    line, unit = rng.choice(["ante", "ante_bonus", "pair_plus"]), rng.choice([5, 100, 500])

    def slip(played: Round, lines: Amounts) -> None:
        if lines[line] > 0:
            lines[line] -= lines[line] % unit

    return f"{line} to {unit}", lambda rules: rules.slips.append(slip)


@kind(has_name=False)
def combination_of_wagers(rng: Random) -> Drawn:
    tests: dict[str, Callable[[int, int], bool]] = {
        "with both wagers": lambda ante, side: bool(ante and side),
        "with one wager": lambda ante, side: not (ante and side),
        "with Pair Plus above the Ante": lambda ante, side: 0 < ante < side,
    }
    how = rng.choice(list(tests))
    return _when(rng, how, lambda played: tests[how](played.stake("ante"), played.stake("pair_plus")))


@kind(has_name=False)
def one_hand_on_one_ending(rng: Random) -> Drawn:
    rank, ending = rng.choice(RANKS), rng.choice(["win", "unqualified_better"])
    harm, slip = _harm(rng)

    def change(rules: Rules) -> None:
        mark = rules.mark(lambda cards: any(card[0] == rank for card in cards))
        rules.slips.append(
            lambda played, lines: slip(played, lines) if mark in played.player and played.ending == ending else None
        )

    return f"{harm} on {ending} with a {rank}", change
