"""A spec's rules in plain sentences, so that a report states what was really tested."""

from collections.abc import Iterator

from tcpverify.game.cards import RANK_NAMES, RANKS
from tcpverify.game.figures import counted, listed, money
from tcpverify.game.spec import Rules, Spec, TableRules, WagerRules
from tcpverify.game.wagers import LINES, PRIZE_LINES, RANKING, a_hand, label, wager_label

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
_NOT_QUALIFIED = {
    "ante_wins": "the Ante wins 1 to 1 and the Play bet is returned, whoever has the better hand.",
    "push": "the Ante and the Play bet are both returned, whoever has the better hand.",
    "ante_wins_if_higher": "the Play bet is returned, and the Ante wins 1 to 1 if the player's hand is better, "
    "and is returned if it is not.",
    "ante_by_showdown": "the Play bet is returned, and the Ante wins 1 to 1 if the player's hand is better, "
    "is lost if it is worse, and {tie} if the hands are equal.",
}
_ANTE_ON_A_TIE = {"push": "is returned", "player": "wins 1 to 1", "dealer": "is lost"}
_BONUS_ON_A_WIN = "Paid on the Ante for the player's hand, only if it beats the dealer or the dealer does not qualify."
_NEEDS = {
    (): "may be placed without an Ante",
    ("ante",): "needs an Ante beside it",
    ("ante", "pair_plus"): "needs an Ante or Pair Plus beside it",
}
_ROUNDED = {
    "down": "down to a multiple of {unit}",
    "up": "up to a multiple of {unit}",
    "nearest": "to the nearest multiple of {unit}; a half goes up",
    "nearest_even": "to the nearest multiple of {unit}; a half goes to the even multiple",
}
_ON_FOLD = {
    "paid": "It is still paid after a fold.",
    "lost": "It is lost after a fold.",
    "unstated": "The rules do not say whether it is paid after a fold; either is accepted if consistent.",
}


def rules_in_words(spec: Spec) -> list[tuple[str, str]]:
    """Each rule as (heading, sentences)."""
    rules = spec.rules
    words = [
        ("The deal", _deal(spec.table)),
        ("Hand ranking", _ranking(rules)),
        ("Aces", f"{_ACE_LOW[rules.ace_low_straight]} K-A-2 is not a straight."),
        ("Wagers", _wagers(spec)),
        (
            "Ante and Play",
            "The player folds and loses the Ante, or adds a Play bet equal to it. Against a dealer who "
            "qualifies, both win 1 to 1 if the player's hand is better and are lost if it is worse."
            + _strategy(spec.table.strategy),
        ),
        ("Dealer qualifies", _qualifying(rules)),
        ("Ties", f"If the dealer qualifies and the hands are equal, Ante and Play {_TIE[rules.tie]}."),
        *((label(table), _pay_table(spec, table)) for table in PRIZE_LINES if table in spec.pays),
    ]
    if spec.pays:
        words.append(("Highest winner only", "Each pay table pays only the best line that a hand makes."))
    if limits := " ".join(filter(None, [*_stakes(spec), _caps(spec), _rounding(spec)])):
        words.append(("Limits", limits))
    if spec.minimum_return:
        play = "the game's built-in strategy" if spec.table.strategy else "best play"
        least = f"Under {play}, every wager returns at least {spec.minimum_return}."
        words.append(("Least return", least + _jackpot_counted(spec.jackpot)))
    return words


def _ranking(rules: Rules) -> str:
    words = f"Best first: {', '.join(map(label, rules.hand_order))}. Suits have no rank."
    if (rank := rules.best_three_of_a_kind) == "A":
        return words
    return f"{words} {'-'.join(rank * 3)} is the best three of a kind; the others follow from A-A-A down."


def _deal(table: TableRules) -> str:
    deal = "One 52-card deck is shuffled for every round. Player and dealer get three cards each."
    if table.hands == 1:
        return deal
    return f"{deal} Up to {table.hands} hands play against one dealer hand. {_DECISION_ORDER[table.decision_order]}"


def _wagers(spec: Spec) -> str:
    if len(spec.wagers) == 1:
        return "Ante and Play, with no side bet."
    needs = {wager: _NEEDS[spec.stake_rule(wager).needs] for wager in spec.wagers[1:]}
    if len(set(needs.values())) == 1:
        need = f"A side bet {needs[spec.wagers[1]]}."
    else:
        need = " ".join(f"{label(wager)} {words}." for wager, words in needs.items())
    tied = "".join(f" Beside an Ante, the stake on {label(wager)} must equal it." for wager in spec.equal_to_ante)
    return f"{'; '.join(map(wager_label, spec.wagers))}. {need}{tied}"


def least_in_words(least: str) -> str:
    """A rank or a whole hand, as a spec gives the least that qualifies: 'queen-high', 'Q-6-4'."""
    return least if "-" in least else f"{RANK_NAMES[RANKS.index(least)]}-high"


def strategy_in_words(strategy: str) -> str:
    """'best play', 'always play', 'Q-6-4 or better'."""
    return f"{strategy} play" if strategy in ("best", "always") else f"{least_in_words(strategy)} or better"


def _strategy(strategy: str | None) -> str:
    if not strategy:
        return ""
    played = {"best": "just the hands that gain by it", "always": "every hand"}
    words = played.get(strategy) or f"{strategy_in_words(strategy)}, and folds the rest"
    return f" The game decides for the player: it plays {words}."


def _qualifying(rules: Rules) -> str:
    if rules.dealer_qualifies == "always":
        return "The dealer always qualifies."
    otherwise = _NOT_QUALIFIED[rules.dealer_not_qualified].format(tie=_ANTE_ON_A_TIE[rules.tie])
    return f"The dealer needs {least_in_words(rules.dealer_qualifies)} or better. Otherwise {otherwise}"


def _pay_table(spec: Spec, table: str) -> str:
    line, printed = PRIZE_LINES[table], spec.prizes(table)
    prizes = "; ".join(f"{label(name)} {each.in_words(for_one=line.jackpot)}" for name, each in printed.items())
    on_a_win = table == "ante_bonus" and spec.rules.ante_bonus_paid != "always"
    # A table may single out some hands of a category, and leave the rest of it unpaid.
    singles_out = line.grading is RANKING and list(printed)[-1] in RANKING.special
    otherwise = f"Anything {'else' if singles_out else 'less'} {'loses' if line.losing else 'earns no bonus'}."
    words = [_BONUS_ON_A_WIN if on_a_win else line.paid_on, f"It pays: {prizes}.", otherwise]
    if line.jackpot:
        words += _jackpot(spec.rules_of(table))
    elif not all(each.follows_the_stake for each in printed.values()):
        words.append("A fixed prize is the same at any stake, and the stake is returned with it.")
    return " ".join([*words, _ON_FOLD[spec.on_fold(table)]])


def _jackpot(own: WagerRules) -> Iterator[str]:
    yield "A prize is all that comes back: the stake is not added to it."
    if own.meter:
        yield f"Returns are stated with the meter at {money(own.meter)}."
    if own.contribution:
        yield f"The meter grows by {own.contribution} of each stake."
    if own.seed:
        yield f"Once won, the meter goes back to {money(own.seed)}."
    if own.envy:
        earned = listed([f"{money(amount)} for {a_hand(category)}" for category, amount in own.envy.items()])
        yield f"Envy: when a hand has this bet, each other hand of the round that has it too wins {earned}."


def _jackpot_counted(own: WagerRules) -> str:
    where = "at the stated meter" if not own.seed else "in the long run" if own.contribution else "at its seed"
    return f" The jackpot counts {where}." * bool(own.meter)


def _stakes(spec: Spec) -> Iterator[str]:
    table = spec.limits.min, spec.limits.max
    own = {wager: rule for wager in spec.wagers if (rule := spec.stake_rule(wager))[:2] != table}
    spots = [(label(wager), rule[:2]) for wager, rule in own.items()]
    if any(table) and len(own) < len(spec.wagers):
        spots.append((f"Each {'other ' * bool(own)}betting spot", table))
    for number, (spot, (least, most)) in enumerate(spots):
        bounds = (("exactly", least),) if own and least == most else (("at least", least), ("at most", most))
        amounts = " and ".join(f"{word} {amount:,}" for word, amount in bounds if amount)
        yield f"{spot} takes {amounts} minor units{' (such as cents)' * (not number)}."


def _caps(spec: Spec) -> str:
    line, hand = spec.limits.max_payout, spec.limits.max_hand_payout
    caps = [f"No line of a hand wins more than {line:,}."] if line else []
    caps += [f"The winning lines of a hand come to at most {hand:,} together."] if hand else []
    free = [f"No cap touches {label(wager)}." for wager in spec.wagers if caps and LINES[wager].jackpot]
    return " ".join(caps + free)


def _rounding(spec: Spec) -> str:
    if rounding := spec.rounding:
        how = _ROUNDED[rounding.direction].format(unit=counted(rounding.unit, "minor unit"))
        return f"A win at odds that are not whole is rounded {how}."
    uneven = any(spec.whole_step(wager) > 1 for wager in spec.wagers)
    return "The rules do not say how a fraction of a minor unit is rounded; either way is accepted." * uneven
