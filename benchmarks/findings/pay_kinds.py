"""Departures in what endings, pay tables and the wallet pay."""

from random import Random

from benchmarks.findings.departures import Drawn, kind
from benchmarks.findings.game import PAYS, UNQUALIFIED, Amounts, Round, Rules, losing


def _ending(endings: tuple[str, ...], paid: tuple[int, int]) -> Drawn:
    words = f"{', '.join(endings)}: Ante {paid[0]}, Play {paid[1]}"
    return words, lambda rules: rules.endings.update(dict.fromkeys(endings, paid))


def _other_odds(rng: Random, line: str) -> Drawn:
    changed = {}
    for prize in rng.sample(list(PAYS[line]), rng.choice([1, 1, 2])):
        odds = PAYS[line][prize]
        changed[prize] = rng.choice([odds + 1, odds * 2, odds + 5, odds - 1 or 3, odds * 5 // 6 or 2])
    return f"{line} {changed}", lambda rules: rules.pays[line].update(changed)


@kind()
def ties(rng: Random) -> Drawn:
    return _ending(("tie",), rng.choice([(1, 1), (-1, -1), (-1, -1), (-1, 0), (1, 0)]))


@kind()
def unqualified_dealer(rng: Random) -> Drawn:
    if rng.random() < 0.4:
        return _ending(("unqualified_worse",), rng.choice([(-1, -1), (-1, -1), (0, 0), (-1, 0)]))
    return _ending(UNQUALIFIED, rng.choice([(1, 1), (0, 0), (0, 1), (1, -1)]))


@kind()
def other_ending(rng: Random) -> Drawn:
    slips = [("win", (1, 0)), ("win", (1, 2)), ("win", (0, 1)), ("loss", (-1, 0)), ("fold", (0, 0)), ("fold", (-1, -1))]
    ending, paid = rng.choice(slips)
    return _ending((ending,), paid)


@kind()
def odds(rng: Random) -> Drawn:
    return _other_odds(rng, rng.choice(["pair_plus", "pair_plus", "ante_bonus"]))


@kind(six_cards=True)
def six_card_odds(rng: Random) -> Drawn:
    return _other_odds(rng, "six_card_bonus")


@kind()
def whole_table(rng: Random) -> Drawn:
    line, how = rng.choice(["pair_plus", "ante_bonus"]), rng.choice(["for 1", "lines add up", "lowest line missing"])

    def change(rules: Rules) -> None:
        table = rules.pays[line]
        if how == "for 1":
            table.update({prize: odds - 1 for prize, odds in table.items()})
        elif how == "lines add up":
            table["straight_flush"] += table.get("straight", 0) + table.get("flush", 0)
            table["three_of_a_kind"] += table.get("pair", 0)
        else:
            table.popitem()

    return f"{line}, {how}", change


@kind()
def withheld_prize(rng: Random) -> Drawn:
    line = rng.choice(["ante_bonus", "pair_plus"])
    choices = [("loss",), UNQUALIFIED, ("loss", "tie"), ("loss", "tie", *UNQUALIFIED)]
    endings = rng.choice(choices + [("fold",)] * 2 * (line == "pair_plus"))

    def slip(played: Round, lines: Amounts) -> None:
        if played.ending in endings and lines[line] > 0:
            lines[line] = losing(played, line)

    return f"{line} on {', '.join(endings)}", lambda rules: rules.slips.append(slip)


@kind()
def wrong_stake(rng: Random) -> Drawn:
    line, stakes = rng.choice(
        [
            ("pair_plus", ("ante",)),
            ("pair_plus", ("ante",)),
            ("pair_plus", ("ante", "pair_plus")),
            ("ante_bonus", ("pair_plus",)),
            ("ante_bonus", ("ante", "play")),
            ("ante_bonus", ("ante", "pair_plus")),
        ]
    )
    words = f"{line} on {' + '.join(stakes)}"
    return words, lambda rules: rules.prize_stakes.update({line: lambda played: sum(map(played.stake, stakes))})


@kind()
def stake_counted_as_winnings(rng: Random) -> Drawn:
    where = rng.choice([("pair_plus",), ("ante", "play"), ("ante", "play", "pair_plus"), ("ante_bonus",)])
    pushes = rng.random() < 0.5 and "play" in where

    def slip(played: Round, lines: Amounts) -> None:
        for line in where:
            if lines[line] > 0 or (pushes and lines[line] == 0):
                lines[line] += played.stake(line)

    return f"{', '.join(where)}{', pushes too' * pushes}", lambda rules: rules.slips.append(slip)


@kind()
def wallet(rng: Random) -> Drawn:
    line = rng.choice(["ante", "play", "play", "pair_plus"])
    how = rng.choice(["never debited", "never debited", "debited twice", "not returned on a win", "bonus not credited"])

    def slip(played: Round, lines: Amounts) -> int:
        if how == "bonus not credited":
            return -lines["ante_bonus"]
        if how == "not returned on a win":
            return -played.stake(line) * (lines[line] > 0)
        return played.stake(line) * (1 if how == "never debited" else -1)

    return how if how == "bonus not credited" else f"{line} {how}", lambda rules: rules.wallet_slips.append(slip)


@kind()
def cap(rng: Random) -> Drawn:
    most, where = rng.choice([100_000, 500_000, 2_500_000, 10_000_000]), rng.choice(["pair_plus", "every line"])

    def slip(played: Round, lines: Amounts) -> None:
        lines.update({line: min(won, most) for line, won in lines.items() if where in (line, "every line")})

    return f"{where} at {most}", lambda rules: rules.slips.append(slip)
