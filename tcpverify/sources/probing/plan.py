"""Chooses the cases on hands and payouts that a profile calls for, and asks them."""

from collections.abc import Iterator
from importlib import import_module
from threading import Thread

import numpy as np
from numpy.random import Generator

from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Cards, Observations, Purpose, Settlements, Source
from tcpverify.evidence.record import Evidence
from tcpverify.game.wagers import JACKPOT_WAGER, RANKING, WAGERS, Bet
from tcpverify.judge.compare import wrong
from tcpverify.judge.returns import pays_by_wallet
from tcpverify.oracle import choosing
from tcpverify.oracle.choosing import ALL_HANDS
from tcpverify.oracle.hands import KIND, Array, equal_hands, rows_of_each
from tcpverify.oracle.settle import Game
from tcpverify.sources.probing.follow_up import follow_up
from tcpverify.sources.probing.prober import Prober, Questions
from tcpverify.sources.probing.sweep import Sweeper, plan_sweeps

_REPEATS = 1000
_OF_EACH_PRIZE = 16  # deals, on each set of wagers
_OF_EACH_TOP_PRIZE = 2  # dealer hands, beside one for each ending


def probe(prober: Prober, evidence: Evidence, seed: int, sweeper: Sweeper) -> None:
    """Asks all that the areas in scope need, and adds the laws, sweeps and repeats to the evidence."""
    # Hypothesis is slow to import, so it loads while the engine works through the enumerations.
    loading = Thread(target=import_module, args=["tcpverify.sources.probing.properties"])
    loading.start()
    rng, game = np.random.default_rng(seed % 2**64), Game.of(evidence.spec)
    betting, profile, areas, tally = evidence.betting, evidence.profile, evidence.areas, prober.tally
    arrange = choosing.in_every_order if profile.enumerates else choosing.in_any_order
    equals = Questions(Purpose.EQUALS, arrange((ALL_HANDS, equal_hands()), rng))
    random = Questions(Purpose.RANDOM, choosing.in_any_order((ALL_HANDS, choosing.random_dealers(ALL_HANDS, rng)), rng))
    meeting = choosing.all_pairs(rng) if profile.enumerates else choosing.neighbours(game, rng)
    pairs = Questions(Purpose.PAIRS if profile.enumerates else Purpose.NEIGHBOURS, choosing.in_any_order(meeting, rng))

    if "hands" in areas:
        prober.ask_all(Source.CLASSIFY, [equals], "Naming hands")
        prober.ask_all(Source.COMPARE, [equals, random, pairs], "Comparing hands")
    if "payouts" in areas:
        prober.ask_all(Source.QUALIFIES, [equals], "Qualifying hands")
    if betting.wagers:
        plan = [equals._replace(bet=betting.together()), *_wager_sets(evidence, random.cards, rng)]
        plan += [pairs._replace(bet=betting.together(decision)) for decision in betting.decisions]
        plan += [*_prizes_and_stakes(evidence, game, rng), *_top_prizes(evidence, game, rng)]
        plan += _prizes_together(evidence.betting, game, rng)
        prober.ask_all(Source.SETTLE, plan, "Settling deals")
    settled = tally.of(Source.SETTLE)
    by_wallet = isinstance(settled, Settlements) and pays_by_wallet(settled)
    del settled
    if by_wallet and len(betting.wagers) > 1 and "ante" in betting.wagers:
        # Only a wager by itself shows its share of a total.
        alone = [pairs._replace(bet=betting.alone("ante", decision)) for decision in betting.decisions]
        prober.ask_all(Source.SETTLE, alone, "Settling the Ante alone")

    game = tally.game_of(Source.SETTLE)
    loading.join()
    from tcpverify.sources.probing.properties import try_laws

    evidence.laws = list(try_laws(prober, evidence, game, seed))
    if profile.every_deal and {"payouts", "rtp"} & set(areas) and prober.offers(Source.SETTLE) and betting.wagers:
        evidence.sweeps = sweeper.gather(prober, game, plan_sweeps(betting, game, by_wallet), rng)
    follow_up(prober, evidence.spec, betting)
    for source in Source:
        if source.chosen and (seen := tally.of(source)):
            evidence.asked_twice[source] = _ask_again(prober, seen, game, rng)


def _wager_sets(evidence: Evidence, random: Cards, rng: Generator) -> Iterator[Questions]:
    """The same deals on every set of wagers, played and folded.

    Every hand is put on all the wagers together, and on each alone where a return is read from that or the profile
    enumerates. Two hands of each strength will do for the rest.
    """
    betting = evidence.betting
    whole = [betting.together(decision) for decision in betting.decisions]
    whole += [betting.alone(wager) for wager in betting.wagers if wager != "ante" and WAGERS[wager].by_ranking]
    whole += [betting.on(betting.needs(wager)[:1]) for wager in betting.wagers]
    if evidence.profile.enumerates:
        whole += [betting.alone(wager, decision) for wager in betting.wagers for decision in betting.decisions]
    some = rows_of_each(KIND, 2, rng)
    for bet in _every_bet(evidence):
        yield Questions(Purpose.RANDOM, random if bet in whole else (random[0][some], random[1][some]), bet)


def _every_bet(evidence: Evidence) -> list[Bet]:
    betting = evidence.betting
    return list(dict.fromkeys(betting.on(wagers, each) for wagers in betting.wager_sets for each in betting.decisions))


def _prizes_and_stakes(evidence: Evidence, game: Game, rng: Generator) -> Iterator[Questions]:
    """Deals made for the prizes that the ranking does not decide; then one deal of every kind, at many stakes."""
    betting, kinds = evidence.betting, [np.hstack(choosing.in_any_order(choosing.every_situation(game, rng), rng))]
    for wager in betting.wagers:
        for grading in {line.grading for line in WAGERS[wager].lines} - {RANKING}:
            cards, grades = choosing.made_for(grading, rng, every=evidence.profile.enumerates)
            kinds.append(cards[rows_of_each(grades, 1, rng)])
            few = cards[rows_of_each(grades, _OF_EACH_PRIZE, rng)]
            whole = (*map(betting.together, betting.decisions), betting.alone(wager))
            for bet in _every_bet(evidence):
                some = cards if bet in whole else few
                yield Questions(Purpose.PRIZES, (some[:, :3], some[:, 3:]), bet)
    cards, varied = np.concatenate(kinds), betting.varied(rng, evidence.profile.stake_bands)
    varied += [betting.legal(betting.usual | {w: stake}) for w in betting.wagers for stake in betting.awkward(w)]
    singles = [{name: stakes[name] for name in betting.alone(wager).stakes} for stakes in varied for wager in stakes]
    together = [Bet.of(stakes, decision) for stakes in varied for decision in betting.decisions]
    for bet in dict.fromkeys([*together, *map(Bet.of, singles)]):
        yield Questions(Purpose.STAKES, (cards[:, :3], cards[:, 3:]), bet)


def _prizes_together(betting: Betting, game: Game, rng: Generator) -> Iterator[Questions]:
    """Every way for the wagers to win at once, at everyday stakes and at the top, where a cap on the hand is met."""
    cards = choosing.in_any_order(choosing.prizes_together(game, betting.wagers, rng), rng)
    sets = betting.wager_sets if game.hand_cap else [betting.wagers]
    stakes = [betting.usual, *map(betting.at_the_top, sets)]
    for bet in dict.fromkeys(Bet.of(each, decision) for each in stakes for decision in betting.decisions):
        yield Questions(Purpose.PRIZES, cards, bet)


def _top_prizes(evidence: Evidence, game: Game, rng: Generator) -> Iterator[Questions]:
    """The rarest hands in every card order, on every bet; and where the meter can be set, at many meters."""
    cards = choosing.in_every_order(choosing.rare_prizes(game, rng, _OF_EACH_TOP_PRIZE), rng)
    yield from (Questions(Purpose.PRIZES, cards, bet) for bet in _every_bet(evidence))
    betting, jackpot = evidence.betting, game.jackpot
    if jackpot.meter and JACKPOT_WAGER in betting.wagers and evidence.hello and evidence.hello.sets_meter:
        least = jackpot.seed or jackpot.meter
        odd = (least + rng.integers(1, 10**power) for power in range(2, 12))
        # Past the ends of a 32-bit float and of a 32-bit integer.
        meters = sorted({least, least + 1, *map(int, odd), *(max(least, 2**bits + 1) for bits in (24, 31, 32))})
        few = choosing.in_any_order(choosing.every_situation(game, rng), rng)
        for bet in dict.fromkeys([betting.alone(JACKPOT_WAGER), *map(betting.together, betting.decisions)]):
            yield from (Questions(Purpose.METERS, few, bet.at(meter)) for meter in meters)


def _ask_again(prober: Prober, seen: Observations, game: Game, rng: Generator) -> Array:
    """Repeats early cases, once any state in the engine has had time to tell, and wrong ones. Returns their rows."""
    early = np.flatnonzero(seen.asked_for(Purpose.EQUALS, Purpose.RANDOM) & ~seen.failed)
    missed = np.flatnonzero(wrong(seen, game))
    swept = seen.purpose[missed] == Purpose.SWEEP
    groups = ((early, _REPEATS), (missed[~swept], _REPEATS // 10), (missed[swept], _REPEATS))
    rows = np.concatenate([rng.choice(some, min(most, len(some)), replace=False) for some, most in groups])
    by_bet = {bet: rows[among] for bet, among in seen[rows].by_bet().items()}
    for bet, same in by_bet.items():
        prober.ask(seen.source, Questions(Purpose.REPEAT, (seen.player[same], seen.dealer[same]), bet))
    return np.concatenate([rows[:0], *by_bet.values()])
