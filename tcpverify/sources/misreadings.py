"""Mistakes in a description that give readable but wrong rounds. One is named only if undoing it explains them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

from tcpverify.engines.api.description import Description
from tcpverify.engines.api.expressions import Expression
from tcpverify.engines.api.notation import PAYOUT_FORMATS, Amount
from tcpverify.game.cards import any_other_hand, card_numbers, join_cards
from tcpverify.game.spellings import NUMBERINGS
from tcpverify.game.wagers import LINES, WAGER_OF, label
from tcpverify.oracle.settle import Game
from tcpverify.sources.meter_misreadings import feeds_the_meter
from tcpverify.sources.trial_rounds import Tried, disagreements

_EXPLAINS = 5  # times fewer wrong rounds; not none, as the game may have a real fault too
_SCREENING = 24  # rounds that are tried at a time; a pair of mistakes must explain all of the first
_FEWEST = 8  # rounds, for a pattern in the balances to mean anything
_NOISE = Fraction(1, 1000)
_NO_WALLET = "It must be the wallet after that step. If the reply has none, use `payouts`."


class Misreading(NamedTuple):
    about: str  # two about the same thing are not tried together
    fix: str  # starts with the key to mend
    undo: Callable[[Tried], Tried | None]  # None: the round says nothing under this reading
    fewest: int = 1  # wrong rounds that it must explain


def mistake_in(description: Description, tried: Sequence[Tried], games: Sequence[Game]) -> str | None:
    """Returns what to mend, if another reading of the description explains the rounds that disagree with the rules."""
    if not (found := disagreements(tried, games)):
        return None
    if fix := _no_wallet(tried, games):
        return fix

    def left(rounds: Sequence[Tried], undone: Sequence[Misreading]) -> int:
        """The rounds still wrong, counted only until they are too many."""
        still = read = 0
        for start in range(0, len(rounds), _SCREENING):
            again = list(rounds[start : start + _SCREENING])
            for misreading in undone:
                again = [other for each in again if (other := misreading.undo(each))]
            still, read = still + disagreements(again, games), read + len(again)
            if still * _EXPLAINS > found:
                break
        return still if 3 * read > len(rounds) else found

    known = [each for each in _misreadings(description, tried, games[0]) if each.fewest <= found]
    tries: list[Sequence[Misreading]] = [(each,) for each in known]
    counts = [left(tried, each) for each in tries]
    if min(counts) * _EXPLAINS > found > len(tried) // 4:
        pairs = (pair for pair in combinations(known, 2) if pair[0].about != pair[1].about)
        tries = [pair for pair in pairs if not left(tried[:_SCREENING], pair)]
        counts = [left(tried, pair) for pair in tries]
    if not tries or min(counts) * _EXPLAINS > found:
        return None
    fixes = " ".join(each.fix for each in tries[counts.index(min(counts))])
    return f"{fixes} As the file stands, {found:,} of {len(tried):,} rounds disagree with the rules."


def plain_mistake_in(description: Description, tried: Sequence[Tried]) -> str | None:
    """Returns what to mend, for a mistake that shows without the rules."""
    for step in ("play", "fold", "deal"):
        rounds = [each for each in tried if each.last_step == step and each.dealer]
        if len(rounds) > 1 and all(each.dealer == each.player for each in rounds):
            return f"{step}.dealer: gives the same cards as deal.player in every round. Give each its own path."
    anted = [each for each in tried if each.decision]
    balance = description.steps["deal"].balance
    if anted and balance and not balance.has_matched:
        return balance.miss()
    # Whenever the stakes are taken, the wallet at the deal is near the one before it.
    gaps = [
        abs(Fraction(each.midway - each.before)) > 3 * sum(each.bets.values())
        for each in anted
        if each.midway is not None and each.before is not None
    ]
    shown = [each for each in anted if each.midway is not None]
    stuck = len({each.midway for each in shown}) == 1 < len({each.before for each in shown}) - 2
    if len(gaps) >= _FEWEST and (stuck or 10 * sum(gaps) > 9 * len(gaps)):
        return f"deal.balance: is not the wallet that the other steps show. {_NO_WALLET}"
    return None


def _misreadings(description: Description, tried: Sequence[Tried], game: Game) -> Iterator[Misreading]:
    yield from _of_cards(description)
    yield from _of_wagers(description, tried)
    yield from _of_scale(description)
    if any(step.payouts for step in description.steps.values()):
        yield from _of_payouts(description, game)
    yield Misreading(
        "hands",
        "deal.player: the rounds fit the player's and the dealer's hands being swapped. Exchange the two paths.",
        lambda each: replace(each, player=each.dealer, dealer=each.player) if each.dealer else None,
    )
    yield Misreading("decisions", "play: the rounds fit [play] and [fold] being swapped. Exchange them.", _other_choice)
    yield Misreading(
        "open",
        f"{'top_up' if 'top_up' in description.steps else 'open'}.balance: is not the wallet that play starts from.",
        lambda each: replace(each, before=None) if each.opens_session else each,
        fewest=4,
    )


def _other_choice(each: Tried) -> Tried | None:
    if each.decision == "fold":
        return replace(each, decision="play") if each.dealer else None
    return replace(each, decision=each.decision and "fold")


def _of_cards(description: Description) -> Iterator[Misreading]:
    def as_meant(meant: Sequence[int], each: Tried) -> Tried:
        player, dealer = (join_cards(meant[n] for n in card_numbers(h)) for h in (each.player, each.dealer or ""))
        return replace(each, player=player, dealer=dealer or None)

    cards = description.cards
    if cards.numbered:
        read = NUMBERINGS[cards.format]
        for name, numbering in NUMBERINGS.items():
            fix = f'card_format: the rounds fit cards numbered as "{name}". Write that.'
            yield Misreading("cards", fix, partial(as_meant, [numbering[read.index(card)] for card in range(52)]))
    if cards.numbered or cards.declares_values:
        for shift, way in ((4, "higher"), (-4, "lower")):
            fix = f"rank_values: the rounds fit each rank being one {way} than it is read. List them from two to ace."
            yield Misreading("cards", fix, partial(as_meant, [(card + shift) % 52 for card in range(52)]))


def _of_wagers(description: Description, tried: Sequence[Tried]) -> Iterator[Misreading]:
    def without(wager: str, each: Tried) -> Tried | None:
        bets = {name: stake for name, stake in each.bets.items() if name != wager}
        return replace(each, bets=bets) if bets else None

    def swapped(names: dict[str, str], each: Tried) -> Tried | None:
        bets = {names.get(wager, wager): stake for wager, stake in each.bets.items()}
        return replace(each, bets=bets) if ("ante" in bets) == ("ante" in each.bets) else None

    for wager in description.wagers:
        if wager != "ante" and not feeds_the_meter(tried, wager):  # or it was heard, and is the game's to answer for
            fix = f"deal: the server seems to ignore {{{wager}}}, which is never staked or paid. Check its name there."
            yield Misreading("wagers", fix, partial(without, wager))
    for one, other in combinations(description.wagers, 2):
        fix = f"deal: the rounds fit {{{one}}} and {{{other}}} being swapped. Exchange them."
        yield Misreading("wagers", fix, partial(swapped, {one: other, other: one}))


def _of_scale(description: Description) -> Iterator[Misreading]:
    def changed(change: Callable[[Amount], Amount], each: Tried) -> Tried:
        before, after = (None if amount is None else change(amount) for amount in (each.before, each.after))
        paid = {line: None if amount is None else change(amount) for line, amount in each.paid.items()}
        return replace(each, before=before, after=after, paid=paid)

    def times(factor: Fraction, amount: Amount) -> Amount:
        return amount * factor

    for scale in dict.fromkeys((description.money.units, 100, 1000, 10)):
        for factor, size in ((Fraction(1, scale), f"{scale:,} times"), (Fraction(scale), f"1/{scale} of")):
            fix = (
                f"money_format: every amount is {size} what the stakes would win. If stakes and replies are in "
                'different units, give both, as in money_format = { sent = "decimal", read = "minor" }.'
            )
            yield Misreading("scale", fix, partial(changed, partial(times, factor)))
    yield Misreading(
        "scale",
        'money_format: the amounts are right but for the noise of binary floats. Write "float".',
        partial(changed, lambda amount: round(amount) if abs(Fraction(amount) - round(amount)) < _NOISE else amount),
    )


def _of_payouts(description: Description, game: Game) -> Iterator[Misreading]:
    def in_formats(formats: dict[str, str], each: Tried) -> Tried:
        return replace(each, formats=formats)

    def swapped(names: dict[str, str], each: Tried) -> Tried:
        return replace(each, paid={names.get(line, line): paid for line, paid in each.paid.items()})

    def wins_alone(each: Tried) -> Tried:
        due = _due(each, game)
        wins = {line: max(0, won) for line, won in due.items()}
        if any(paid != (wins | {"net": sum(wins.values())}).get(line, 0) for line, paid in each.paid.items()):
            return each
        return replace(each, paid=due, formats=dict.fromkeys(LINES, "net"))

    def with_line(line: str, each: Tried) -> Tried:
        due, (stake, written) = _due(each, game).get(line, 0), each.terms(line)
        if not (each.paid and (due or stake)):
            return each
        key = "net" if "net" in each.paid else line
        return replace(each, paid={**each.paid, key: (each.paid.get(key) or 0) + due + stake * (written == "returned")})

    def by_the_wallet(each: Tried) -> Tried | None:
        return None if each.moved is None else replace(each, paid={})

    totals = [step.payouts for step in description.steps.values() if isinstance(step.payouts, Expression)]
    for formats in _payout_formats(description.wagers):
        used = {line: formats[line] for line in LINES if WAGER_OF[line] in description.wagers}
        first, *others = set(used.values())
        if totals and (others or first == "profit"):  # which a total cannot be written in
            continue
        lines = ", ".join(f'{line} = "{each}"' for line, each in used.items())
        written = f"{{ {lines} }}" if others else f'"{first}"'
        fix = f"payout_format: the payouts fit payout_format = {written}. Write that."
        yield Misreading("format", fix, partial(in_formats, formats))
    fix = "play.payouts: these are winnings alone, which do not tell a loss from a push. Use `balance` in their place."
    yield Misreading("format", fix, wins_alone, fewest=_FEWEST)
    if (play := description.steps.get("play")) and isinstance(paths := play.payouts, dict):
        for one, other in combinations([line for line in paths if line in LINES], 2):
            fix = f"play.payouts: the rounds fit the paths of {one} and {other} being swapped. Exchange them."
            yield Misreading("lines", fix, partial(swapped, {one: other, other: one}), fewest=_FEWEST)
        for line in ("play", "ante_bonus"):
            if line not in paths:
                fix = f"play.payouts.{line}: missing, and no other line holds what the {label(line)} wins. Add it."
                yield Misreading(line, fix, partial(with_line, line))
            elif not paths[line].has_matched:
                yield Misreading(line, paths[line].miss(), partial(with_line, line))
    for total in (each for each in totals if "sum(" in each.text):
        for line in (line for line in LINES if WAGER_OF[line] in description.wagers):
            fix = f"{total.key}: the sum seems to leave out what the {label(line)} wins. Add it."
            yield Misreading(line, fix, partial(with_line, line))
    fix = (
        "play.payouts: the wallet moves as the rules say, but these do not. Check each path and payout_format, or "
        "leave `payouts` out to have the wallet alone judged."
    )
    yield Misreading("lines", fix, by_the_wallet)


def _payout_formats(wagers: Sequence[str]) -> Iterator[dict[str, str]]:
    """One for the Ante's lines and one for side bets; and then a jackpot's own, as its prizes are quoted "for 1"."""
    jackpots = [wager for wager in wagers if LINES[wager].jackpot]
    for own in (None, *(PAYOUT_FORMATS if jackpots else ())):
        for main, side in product(PAYOUT_FORMATS, repeat=2):
            if own != side:
                usual = {line: main if WAGER_OF[line] == "ante" else side for line in LINES}
                yield usual | dict.fromkeys(jackpots, own or side)


def _due(each: Tried, game: Game) -> dict[str, int]:
    return game.settle_one(each.player, each.dealer or any_other_hand(each.player), each.bet)


def _no_wallet(tried: Sequence[Tried], games: Sequence[Game]) -> str | None:
    """Returns the fix for a step whose `balance` follows something else than the wallet."""
    if not all(each.as_round().is_sound for each in tried) or all(each.after is None for each in tried):
        return None
    dues = [[_due(each, game).values() for each in tried] for game in games]
    for step in ("play", "fold", "deal"):
        fitting: set[str] = set()
        for reading in dues:
            guesses: dict[str, set[tuple[int, Amount]]] = {}
            won = rounds = 0
            for each, lines in zip(tried, reading, strict=True):
                due = sum(lines)
                if each.last_step == step and each.after is not None:
                    rounds += 1
                    # What is left of the balance must be the same through a session, which has one bet.
                    for guess, part in (
                        ("", won + due),
                        ("never changes", 0),
                        ("is the round's win", due),
                        ("is the round's winnings", sum(max(0, line) for line in lines)),
                        ("is the wallet before the round is paid", won),
                    ):
                        guesses.setdefault(guess, set()).add((each.session, each.after - part))
                won += due
            if rounds >= _FEWEST:
                fitting |= {guess for guess, rests in guesses.items() if len(rests) == len(dict(rests)) <= rounds // 4}
        if fitting and "" not in fitting:
            return f"{step}.balance: {next(guess for guess in guesses if guess in fitting)}. {_NO_WALLET}"
    return None
