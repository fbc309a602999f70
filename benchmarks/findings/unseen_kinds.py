"""Departures held back from the usual catalogue. Once the diagnosis is tuned to one, it measures nothing here."""

from random import Random

from benchmarks.findings.cards import ACE, TEN, Cards, Ranks, shape_of
from benchmarks.findings.departures import Drawn, kind
from benchmarks.findings.game import CATEGORIES, SHOWDOWNS, UNQUALIFIED, Amounts, Game, Key, Round, Rules, losing


@kind(has_name=False, unseen=True)
def prize_read_from_the_dealer(rng: Random) -> Drawn:
    line = rng.choice(["ante_bonus", "pair_plus"])

    def change(rules: Rules) -> None:
        plain = Game(rules.house)
        marks = {name: rules.mark(lambda cards, name=name: plain.hand(cards).category == name) for name in CATEGORIES}  # type: ignore[misc]

        def slip(played: Round, lines: Amounts) -> None:
            if played.ending in SHOWDOWNS + UNQUALIFIED:
                odds = rules.pays[line].get(next(name for name, mark in marks.items() if mark in played.dealer))
                lines[line] = odds * played.stake(line) if odds else losing(played, line)

        rules.slips.append(slip)

    return f"{line}, on a played hand", change


@kind(has_name=False, unseen=True)
def player_is_tested_for_qualifying(_: Random) -> Drawn:
    def change(rules: Rules) -> None:
        plain = Game(rules.house)
        mark = rules.mark(lambda cards: plain.hand(cards).qualifies)

        def slip(played: Round, lines: Amounts) -> None:
            if played.ending in (endings := SHOWDOWNS + UNQUALIFIED):
                ending = (SHOWDOWNS if mark in played.player else UNQUALIFIED)[endings.index(played.ending) % 3]
                lines["ante"], lines["play"] = (played.stake("ante") * times for times in rules.endings[ending])

        rules.slips.insert(0, slip)

    return "in place of the dealer", change


@kind(has_name=False, unseen=True)
def overflow(rng: Random) -> Drawn:
    bits = rng.choice([16, 24])

    def slip(_: Round, lines: Amounts) -> None:
        lines.update({line: won % 2**bits for line, won in lines.items() if won > 0})

    return f"wins are kept in {bits} bits", lambda rules: rules.slips.append(slip)


@kind(unseen=True)
def commission(rng: Random) -> Drawn:
    line, percent = rng.choice(["play", "pair_plus"]), rng.choice([2, 5])

    def slip(_: Round, lines: Amounts) -> None:
        lines[line] -= max(lines[line], 0) * percent // 100

    return f"{percent}% of a win on {line}", lambda rules: rules.slips.append(slip)


@kind(unseen=True)
def one_prize_a_hand(rng: Random) -> Drawn:
    other = rng.choice(["pair_plus", "play"])

    def slip(_: Round, lines: Amounts) -> None:
        if min(lines["ante_bonus"], lines[other]) > 0:
            lines[min("ante_bonus", other, key=lines.__getitem__)] = 0

    return f"only the higher of ante_bonus and {other}", lambda rules: rules.slips.append(slip)


@kind(has_name=False, unseen=True)
def flush_loop_stops_short(_: Random) -> Drawn:
    def regrade(cards: Cards, was: str) -> str:
        return {"high_card": "flush", "straight": "straight_flush"}.get(was, was) if cards[0][1] == cards[1][1] else was

    def change(rules: Rules) -> None:
        rules.regrades.append(regrade)
        rules.sees = 2

    return "the third card's suit is not looked at", change


@kind(has_name=False, unseen=True)
def straight_by_span(_: Random) -> Drawn:
    def regrade(cards: Cards, was: str) -> str:
        ranks = shape_of(cards).ranks
        return "straight" if was == "pair" and ranks[0] - ranks[2] == 2 else was

    return "highest less lowest is two, even with a pair", lambda rules: rules.regrades.append(regrade)


@kind(has_name=False, unseen=True)
def blackjack_values(rng: Random) -> Drawn:
    where = rng.choice([("high_card",), ("high_card", "flush")])

    def key(ranks: Ranks) -> Key:
        return tuple(rank if rank == ACE else min(rank, TEN) for rank in ranks)

    return f"court cards are tens in {', '.join(where)}", lambda rules: rules.tie_breaks.update(
        dict.fromkeys(where, key)
    )


@kind(unseen=True)
def table_off_by_one(rng: Random) -> Drawn:
    line = rng.choice(["ante_bonus", "pair_plus"])

    def change(rules: Rules) -> None:
        table = rules.pays[line]
        rules.pays[line] = dict(zip(table, [*table.values()][1:], strict=False))

    return f"{line} pays the odds of the line below", change


@kind(has_name=False, unseen=True)
def credit_only_when_ahead(_: Random) -> Drawn:
    def slip(played: Round, lines: Amounts) -> int:
        staked, net = sum(played.stake(line) for line in lines if line != "ante_bonus"), sum(lines.values())
        return -staked - net if net < 0 else 0

    return "a round that loses overall gives nothing back", lambda rules: rules.wallet_slips.append(slip)
