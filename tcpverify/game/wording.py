"""A spec's rules in plain sentences, so that a report states what was really tested."""

from tcpverify.game.cards import RANK_NAMES, RANKS
from tcpverify.game.spec import Limits, Spec, TableRules
from tcpverify.game.wagers import CATEGORIES, PRIZE_LINES, label, wager_label

_ACE_LOW = {
    "lowest": "A-2-3 is the lowest straight.",
    "second_highest": "A-2-3 is the second-highest straight, below only A-K-Q.",
    "highest": "A-2-3 is the highest straight, above A-K-Q.",
    "none": "A-2-3 is not a straight: the ace is only ever high.",
}
_TIE = {"push": "are returned", "player": "each win 1 to 1", "dealer": "are lost"}
_DECISION_ORDER = {
    "by_seat": "They are played or folded in the order of their seats.",
    "any": "They may be played or folded in any order.",
}
_ON_FOLD = {
    "paid": "It is still paid after a fold.",
    "lost": "It is lost after a fold.",
    "unstated": "The rules do not say whether it is paid after a fold; either is accepted if consistent.",
}


def rules_in_words(spec: Spec) -> list[tuple[str, str]]:
    """Each rule as (heading, sentences)."""
    rules = spec.rules
    ranking = ", ".join(label(category) for category in reversed(CATEGORIES[:-1]))
    words = [
        ("The deal", _deal(spec.table)),
        ("Hand ranking", f"Best first: {ranking}. Suits have no rank."),
        ("Aces", f"{_ACE_LOW[rules.ace_low_straight]} K-A-2 is not a straight."),
        ("Wagers", _wagers(spec)),
        (
            "Ante and Play",
            "The player folds and loses the Ante, or adds a Play bet equal to it. Against a dealer who "
            "qualifies, both win 1 to 1 if the player's hand is better and are lost if it is worse.",
        ),
        ("Dealer qualifies", _qualifying(rules.dealer_qualifies)),
        ("Ties", f"If the dealer qualifies and the hands are equal, Ante and Play {_TIE[rules.tie]}."),
        *((label(table), _pay_table(spec, table)) for table in PRIZE_LINES if table in spec.pays),
    ]
    if spec.pays:
        words.append(("Highest winner only", "Each pay table pays only the best line that a hand makes."))
    if spec.limits != Limits():
        words.append(("Limits", _limits(spec.limits)))
    if spec.minimum_return:
        words.append(("Least return", f"Under best play, every wager returns at least {spec.minimum_return}."))
    return words


def _deal(table: TableRules) -> str:
    deal = "One 52-card deck is shuffled for every round. Player and dealer get three cards each."
    if table.hands == 1:
        return deal
    return f"{deal} Up to {table.hands} hands play against one dealer hand. {_DECISION_ORDER[table.decision_order]}"


def _wagers(spec: Spec) -> str:
    if len(spec.wagers) == 1:
        return "Ante and Play, with no side bet."
    need = "needs an Ante beside it" if spec.rules.side_bets_need_ante else "may be placed without an Ante"
    tied = "".join(f" Beside an Ante, the stake on {label(wager)} must equal it." for wager in spec.equal_to_ante)
    return f"{'; '.join(map(wager_label, spec.wagers))}. A side bet {need}.{tied}"


def least_in_words(least: str) -> str:
    """A rank or a whole hand, as a spec gives the least that qualifies: 'queen-high', 'Q-6-4'."""
    return least if "-" in least else f"{RANK_NAMES[RANKS.index(least)]}-high"


def _qualifying(rank: str) -> str:
    if rank == "always":
        return "The dealer always qualifies."
    return (
        f"The dealer needs {least_in_words(rank)} or better. Otherwise the Ante wins 1 to 1 "
        "and the Play bet is returned, whoever has the better hand."
    )


def _pay_table(spec: Spec, table: str) -> str:
    line = PRIZE_LINES[table]
    prizes = "; ".join(
        f"{label(name)} {each.in_words(for_one=line.jackpot)}" for name, each in spec.prizes(table).items()
    )
    otherwise = "Anything less loses." if line.losing else "Anything less earns no bonus."
    return f"{line.paid_on} It pays: {prizes}. {otherwise} {_ON_FOLD[spec.on_fold(table)]}"


def _limits(limits: Limits) -> str:
    bounds = (("at least", limits.min), ("at most", limits.max))
    amounts = " and ".join(f"{word} {amount:,}" for word, amount in bounds if amount is not None)
    cap = f" No line of a hand wins more than {limits.max_payout:,}." if limits.max_payout else ""
    return f"Each betting spot takes {amounts} minor units (such as cents).{cap}"
