"""Whether a finding tells the whole of an engine's fault."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from benchmarks.findings.cards import DECK, SUITS, Cards
from benchmarks.findings.cases import LEAST_STAKE, MOST_STAKE, STAKES, Case, answer, differ, fresh_cases, ways_to_bet
from benchmarks.findings.claim import Claim, Said
from benchmarks.findings.game import PAYS, Game
from benchmarks.findings.generator import Engine
from benchmarks.findings.seen import Row, Seen
from benchmarks.findings.subject import Subject, readings
from benchmarks.findings.words import number

_NEIGHBOURS = 6_000


def observable(engine: Engine) -> bool:
    """Whether the engine can be told from every game that the spec allows."""
    game = engine.game()
    return all(
        any(differ(engine, answer(game, case), answer(right, case)) for case in fresh_cases(engine, [game, right]))
        for right in map(Game, readings(engine.house))
    )


def names_it(subject: Subject, claims: Sequence[Claim]) -> bool:
    """Whether the rule predicts every answer, but for a hand's place in its new category where it gives none."""
    said = Said(subject.reading, claims)
    for case in fresh_cases(subject.engine, [subject.whole, said.game]):
        given = answer(subject.whole, case)
        if said.misses(case, given, ("net",) if subject.engine.wallet_only and "net" in given else (*given,)):
            return False
    return True


def describes_it(subject: Subject, seen: Seen, sentence: str) -> bool:
    """Whether, on fresh cases too, just those with the traits go wrong, each by the amount said and in nothing else."""
    if not (seen.amount and seen.amount.exact and len(seen.fields) == 1):
        return False
    engine, whole, right = subject.engine, subject.whole, subject.right

    def row_of(case: Case) -> Row:
        return Row(case, answer(whole, case), answer(right, case))

    for row in map(row_of, (*fresh_cases(engine, [whole, right]), *_neighbours(subject, sentence))):
        case, wrong = row.case, differ(engine, row.given, row.due)
        if case.op == seen.op:
            if wrong != (seen.has_traits(row) and seen.in_play(case)) and (wrong or not seen.has_amount(row)):
                return False
            others = {field for field in row.given if row.given[field] != row.due[field]} - {"net", *seen.fields}
            if wrong and (not seen.has_amount(row) or (others and seen.fields != ("net",))):
                return False
            if wrong and others and not engine.wallet_only:
                return False
        elif wrong:  # it must follow from an answer about the same hands
            hands = [case[1:3]] if seen.op == "compare" else [(hand,) for hand in case[1:3] if hand]
            if seen.op == "settle" or not any(
                seen.is_wrong(row_of(Case(seen.op, *each))) for each in hands if all(each)
            ):
                return False
    return True


def _neighbours(subject: Subject, sentence: str) -> Iterator[Case]:
    """Cases a step from the wrong ones, where a description that fits only those asked is likeliest to fail."""
    rng = Random(subject.engine.number)
    odds = {1, *(each for table in PAYS.values() for each in table.values())}
    figures = [number(figure) for figure in re.findall(r"[\d,]+\.\d\d", sentence)]
    edges = {figure // each + step for figure in figures for each in odds for step in (-1, 0, 1)}
    stakes = sorted(stake for stake in edges.union(*STAKES) if LEAST_STAKE <= stake <= MOST_STAKE)
    for case, *_ in rng.choices(subject.wrong, k=_NEIGHBOURS):
        cards = _nudged(rng, case.player + case.dealer) if rng.random() < 0.7 else case.player + case.dealer
        case = case._replace(player=cards[:3], dealer=cards[3:])
        if case.op == "settle" and rng.random() < 0.5:
            bets, decision = rng.choice(ways_to_bet(subject.engine.house, rng.choices(stakes, k=3)))
            case = case._replace(bets=bets, decision=decision)
        yield case


def _nudged(rng: Random, cards: Cards) -> Cards:
    """The cards in other suits, or with one changed; and each hand in another order."""
    if rng.random() < 0.5:
        suits = dict(zip(SUITS, rng.sample(SUITS, 4), strict=True))
        moved = [card[0] + suits[card[1]] for card in cards]
    else:
        moved = [*cards]
        moved[rng.randrange(len(cards))] = rng.choice([card for card in DECK if card not in cards])
    return (*rng.sample(moved[:3], 3), *rng.sample(moved[3:], len(moved) - 3))
