"""Reads the sentences about endings, pay tables, stakes and the wallet."""

from collections.abc import Callable, Collection

from benchmarks.findings.cases import Case
from benchmarks.findings.claim import PLAIN, Claim, Fields
from benchmarks.findings.game import LINES, PAYS, SHOWDOWNS, UNQUALIFIED, Amounts, Round, Rules, losing
from benchmarks.findings.words import any_of, category_of, items, line_of, look_up, multiple_of, named, number, require

PLAYED = (*SHOWDOWNS, *UNQUALIFIED)
_WORSE, _EQUAL, _BETTER = UNQUALIFIED
_UNQUALIFIED = "when the dealer does not qualify"
_OCCASIONS = {
    "on any hand": (*PLAYED, "fold", "no_ante"),
    "on a fold": ("fold",),
    "after a fold": ("fold",),
    "without an ante": ("no_ante",),
    "when the dealer wins": ("loss",),
    "on a tie": ("tie",),
    "when the player wins": ("win",),
    "when the hand ties or loses": ("loss", "tie"),
    _UNQUALIFIED: UNQUALIFIED,
    f"{_UNQUALIFIED} and is not beaten": (_WORSE, _EQUAL),
    f"{_UNQUALIFIED} but holds the better hand": (_WORSE,),
    f"{_UNQUALIFIED} and the hands are equal": (_EQUAL,),
    f"{_UNQUALIFIED} and holds the worse hand": (_BETTER,),
    "unless the player beats a qualifying dealer": ("loss", "tie", *UNQUALIFIED),
    "unless the player holds the better hand": ("loss", "tie", _WORSE, _EQUAL),
    "on a played hand": PLAYED,
    "beside an ante": (*PLAYED, "fold"),
}
# Each gives a line's amount, or the wallet's error, from what the line is due and its stake.
Amount = Callable[[int, int], int]
_WITHHELD: dict[str, Amount] = {
    "is not paid": lambda won, stake: min(won, 0),
    "is lost, even with a winning hand,": lambda won, stake: -stake,
    "is returned unsettled": lambda won, stake: 0,
    "is returned in place of its prize": lambda won, stake: min(won, 0),
    "is not collected from a losing hand": lambda won, stake: max(won, 0),
}
_STAKE_ADDED: dict[str, Amount] = {
    "wins": lambda won, stake: won + stake * (won > 0),
    "wins or pushes": lambda won, stake: won + stake * (won >= 0),
    "on every hand": lambda won, stake: won + stake,
}
_ROYAL = named("suited a-k-q")


def _scope(fields: Fields, where: Callable[[Round], bool] = lambda _: True) -> Callable[[Case], Fields]:
    return lambda case: fields if case.op == "settle" and where(PLAIN.round(*case[1:])) else ()


def ending(endings: Collection[str], paid: tuple[int, int], fields: Fields = ("ante", "play")) -> Claim:
    scope = _scope(fields, lambda played: played.ending in endings)
    settable = (endings == ("tie",) and paid in ((1, 1), (-1, -1))) or (endings, paid) == (UNQUALIFIED, (0, 0))
    return Claim(lambda rules: rules.endings.update(dict.fromkeys(endings, paid)), scope, settable=settable)


def unqualified_antes(*antes: int) -> Claim:
    """What the Ante wins against a dealer who does not qualify, for a worse, an equal and a better hand."""
    paid = {each: (ante, 0) for each, ante in zip(UNQUALIFIED, antes, strict=True)}
    return ending(UNQUALIFIED, (0, 0))._replace(change=lambda rules: rules.endings.update(paid))


def line_cap(cap: str) -> Claim:
    return _slip(LINES, lambda won, _: min(won, number(cap)))._replace(settable=True)


def _apart(when: str, ante: str, play: str | None, ante_due: str, play_due: str | None) -> Claim:
    endings = _OCCASIONS[when]
    due = PLAIN.rules.endings[endings[0]]
    require(due == (multiple_of(ante_due), multiple_of(play_due or "")), f"the rules give {due}")
    return ending(endings, (multiple_of(ante), multiple_of(play or "")))


def _antes(words: str) -> int:
    if words == "break even":
        return 0
    way, times, *_ = words.split()
    return ({"the": 1, "twice": 2}.get(times) or int(times)) * (1 if way == "win" else -1)


def _together(when: str, found: str, right: str) -> Claim:
    endings = _OCCASIONS[when]
    require(sum(PLAIN.rules.endings[endings[0]]) == _antes(right), "the rules give another sum")
    return ending(endings, (_antes(found), 0), ("showdown",))


def _slip(lines: Collection[str], amount: Amount, where: Callable[[Round], bool] = lambda _: True) -> Claim:
    def slip(played: Round, paid: Amounts) -> None:
        if where(played):
            # The Ante Bonus has no stake of its own to push or lose.
            own = (line for line in lines if line != "ante_bonus" or paid[line])
            paid.update({line: amount(paid[line], played.stake(line)) for line in own})

    scope = _scope((*lines,), lambda played: where(played) and any(map(played.stake, lines)))
    return Claim(lambda rules: rules.slips.append(slip), scope)


def odds(line: str, prize: str, paid: int, due: int | None, short: bool = False) -> Claim:
    """`short` leaves out a Mini Royal, which is otherwise a straight flush."""
    royal = prize == "mini_royal"
    prize = "straight_flush" if royal else prize
    printed = look_up(PAYS, line).get(prize, 0 if line == "ante_bonus" else -1)
    require(due in (None, printed), f"the rules give {printed} to 1")
    rows = _scope((line,), lambda played: played.stake(line) > 0 and played.prize(line) == prize)
    if not (royal or short):
        settable = paid > 0 or (prize == [*PAYS[line]][-1] and paid == (0 if line == "ante_bonus" else -1))
        return Claim(lambda rules: rules.pays[line].update({prize: paid}), rows, settable=settable)

    def change(rules: Rules) -> None:
        rules.mark(_ROYAL)
        _slip(
            [line],
            lambda won, stake: paid * stake if won > 0 else won,
            lambda played: played.category == prize and (_ROYAL in played.player) == royal,
        ).change(rules)

    return Claim(change, lambda case: rows(case) if _ROYAL(case.player) == royal else (), settable=paid > 0)


def _odds(line: str, paid: str, prize: str, short: str | None, due: str) -> Claim:
    return odds(line_of(line), category_of(prize), multiple_of(paid), multiple_of(due), bool(short))


def _shifted(name: str, step: int) -> Claim:
    line = line_of(name)
    scope = _scope((line,), lambda played: played.stake(line) > 0 and played.prize(line) in PAYS[line])
    shifted = {prize: printed + step for prize, printed in PAYS[line].items()}
    return Claim(lambda rules: rules.pays[line].update(shifted), scope)


def on_fold(name: str, fate: str) -> Claim:
    line = line_of(name)

    def change(rules: Rules) -> None:
        lost = {*rules.house.lost_on_fold} - {line} | ({line} if fate == "lost" else set())
        rules.house = rules.house._replace(lost_on_fold=(*lost,))

    scope = _scope((line,), lambda played: played.ending == "fold" and played.stake(line) > 0)
    return Claim(change, scope, settable=line != "six_card_bonus")


def _wallet(names: str, error: Amount) -> Claim:
    lines = [*map(line_of, items(names))]

    def slip(played: Round, paid: Amounts) -> int:
        return sum(error(paid[line], played.stake(line)) for line in lines)

    scope = _scope(("wallet",), lambda played: any(map(played.stake, lines)))
    return Claim(lambda rules: rules.wallet_slips.append(slip), scope)


def _paid_on(name: str, how: str, one: str | None, several: str | None, if_placed: str | None) -> Claim:
    line, spots = line_of(name), [*map(line_of, items(one or several or ""))]

    def applies(played: Round) -> bool:
        return played.stake(line) > 0 and (not if_placed or all(map(played.stake, spots)))

    def chips(played: Round) -> int:
        return sum(map(played.stake, spots)) if applies(played) else played.stake(line)

    def slip(played: Round, paid: Amounts) -> None:
        if "lost" in how and paid[line] == losing(played, line) < 0:
            paid[line] = -chips(played)

    def change(rules: Rules) -> None:
        rules.prize_stakes[line] = chips
        rules.slips.append(slip)

    return Claim(change, _scope((line,), lambda p: applies(p) and ("lost" in how or p.prize(line) in PAYS[line])))


_WHEN = f"({any_of(_OCCASIONS)})"
_BOTH = "the ante <fate>(?: and the play bet <fate>)?"
_SUM = r"(break even|(?:win|lose) (?:the amount of|twice|\d+ times) the ante)"
_ROW = "on <category>( short of a mini royal)?"
_AS_DUE = "(?:settle it by its pay table|forfeit it)"
_ANTE_WINS = "; under the rules the ante wins and the play bet is returned"
_TO_ONE = '; the rules pay the printed odds "to 1"'
PAY_SENTENCES: dict[str, Callable[..., Claim]] = {
    "ties are paid to the (player|dealer); the rules return both bets": lambda side: ending(
        ("tie",), (1, 1) if side == "player" else (-1, -1)
    ),
    f"{_WHEN}, {_BOTH}; under the rules {_BOTH}": _apart,
    f"{_WHEN}, the ante and the play bet together {_SUM}; under the rules they {_SUM}": _together,
    f"<line> <fate> {_ROW}; under the rules it <fate>": _odds,
    f"<line> <fate> {_ROW}, as much as more than one line together; the rules pay only the highest, <any>": _odds,
    "<line> is (lost|paid) after a fold; the rules (?:pay|forfeit) it": on_fold,
    f"<line> ({any_of(_WITHHELD)}) {_WHEN}; the rules {_AS_DUE}": lambda line, fate, when: _slip(
        [line_of(line)], _WITHHELD[fate], lambda played: played.ending in _OCCASIONS[when]
    ),
    f'<line> pays one stake too little, as if its odds were "for 1"{_TO_ONE}': lambda line: _shifted(line, -1),
    f"<line> pays one stake too much on every prize{_TO_ONE}": lambda line: _shifted(line, 1),
    f"the stake is counted as winnings on <line+>, (?:when it |when each )?({any_of(_STAKE_ADDED)}); "
    "the rules only hand it back": lambda lines, when: _slip([*map(line_of, items(lines))], _STAKE_ADDED[when]),
    "<line> (prizes are paid|is won and lost) on (?:<line>(?:'s)? stake|the stakes of <line+> together)"
    "(, where there is one|, where all are placed)?; the rules (?:settle it|pay them) on (?:its own|the ante alone)": (
        _paid_on
    ),
    f"{_UNQUALIFIED}, the ante wins only for the better hand, and any other bet of the two is returned{_ANTE_WINS}": (
        lambda: unqualified_antes(0, 0, 1)
    ),
    f"{_UNQUALIFIED}, the ante is settled by the two hands and the play bet is returned{_ANTE_WINS}": (
        lambda: unqualified_antes(-1, 0, 1)
    ),
    "each line's win is capped at <money>; the rules have no cap": line_cap,
    "a win on <line> is capped at <money>; the rules pay it in full": lambda line, cap: _slip(
        [line_of(line)], lambda won, _: min(won, number(cap))
    ),
    "a win on <line> is rounded down to a multiple of <money>; the rules pay it in full": lambda line, unit: _slip(
        [line_of(line)], lambda won, _: won - won % number(unit) * (won > 0)
    ),
    "<line>(?: stake)? is never taken from the wallet": lambda line: _wallet(line, lambda _, stake: stake),
    "<line>(?: stake)? is taken from the wallet twice": lambda line: _wallet(line, lambda _, stake: -stake),
    "the wallet does not get back the stake on <line+> when (?:it|each) (wins|pushes)": lambda lines, when: _wallet(
        lines, lambda won, stake: -stake * (won > 0 if when == "wins" else won == 0)
    ),
    "<line> prizes never reach the wallet": lambda line: _wallet(line, lambda won, _: -max(won, 0)),
    "<line> prizes reach the wallet twice": lambda line: _wallet(line, lambda won, _: max(won, 0)),
}
