"""Gathers the evidence on hands and payouts that a profile calls for."""

from dataclasses import dataclass, field
from importlib import import_module
from threading import Thread

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from tcpverify.evidence import dealing
from tcpverify.evidence.answers import ANSWERED, NET, UNASKED
from tcpverify.evidence.cases import NO_TERMS, Cases, Ledger, Run
from tcpverify.evidence.dealing import ALL_HANDS, Hands
from tcpverify.evidence.inquiry import RULE_OPS, Inquiry, Plan
from tcpverify.evidence.profiles import Profile
from tcpverify.evidence.stakes import Betting
from tcpverify.evidence.sweep.record import Sweeps
from tcpverify.evidence.sweep.run import Sweeper, plan_sweeps
from tcpverify.game.spec import FOLD_RULES, Spec, readings
from tcpverify.game.terms import Terms, label
from tcpverify.oracle.hands import KIND, Array
from tcpverify.oracle.settle import Game

_REPEATS = 1000


@dataclass
class Evidence:
    spec: Spec  # with the engine's own behaviour in place of anything `unstated`
    profile: Profile
    betting: Betting
    cases: dict[str, Cases] = field(default_factory=lambda: {op: Ledger(op).cases() for op in RULE_OPS})
    mishaps: list[tuple[str, str]] = field(default_factory=list)
    unfinished: set[str] = field(default_factory=set)  # checks whose properties were cut short
    changed: dict[str, tuple[Array, Array]] = field(default_factory=dict)  # by op: rows asked first, and again

    sweeps: Sweeps | None = None
    not_kept: dict[str, int] = field(default_factory=dict)  # by op: cases that were checked and let go

    @property
    def game(self) -> Game:
        return Game.of(self.spec)


def gather(inquiry: Inquiry, spec: Spec, profile: Profile, areas: set[str], seed: int, sweeper: Sweeper) -> Evidence:
    # Hypothesis is slow to import, so it loads while the engine works through the enumerations.
    loading = Thread(target=import_module, args=["tcpverify.evidence.properties"])
    loading.start()
    rng, game = np.random.default_rng(seed % 2**64), Game.of(spec)
    betting = Betting.allowed(spec, inquiry.asker.engine.hello)
    arrange = dealing.in_every_order if profile.enumerates else dealing.in_any_order
    equals = arrange((ALL_HANDS, dealing.equal_hands()), rng)
    random = dealing.in_any_order((ALL_HANDS, dealing.random_dealers(ALL_HANDS, rng)), rng)
    run = Run.PAIRS if profile.enumerates else Run.NEIGHBOURS
    pairs = dealing.all_pairs(rng) if profile.enumerates else dealing.neighbours(game, rng)
    pairs = dealing.in_any_order(pairs, rng)

    plans: dict[str, Plan] = {"qualifies": [(Run.EQUALS, equals, NO_TERMS)]}
    if "hands" in areas:
        plans["classify"] = [(Run.EQUALS, equals, NO_TERMS)]
        plans["compare"] = [
            (Run.EQUALS, equals, NO_TERMS),
            (Run.RANDOM, random, NO_TERMS),
            (run, pairs, NO_TERMS),
        ]
    if "payouts" not in areas:
        del plans["qualifies"]
    if betting.wagers:
        plans["settle"] = [(Run.EQUALS, equals, betting.together())]
        plans["settle"] += _each_wager(betting, random, profile, rng)
        plans["settle"] += [(run, pairs, betting.together(decision)) for decision in betting.decisions]
        plans["settle"] += _six_cards(betting, profile, rng)
        plans["settle"] += _stakes(betting, game, profile, rng)
    for op in inquiry.ledgers:
        if op in plans and inquiry.offers(op):
            inquiry.ask_all(op, plans[op])

    settled = inquiry.ledgers["settle"].cases()
    by_wallet = pays_by_wallet(settled)
    if by_wallet and len(betting.wagers) > 1 and "ante" in betting.wagers:
        # Only a wager by itself shows its share of a total.
        inquiry.ask_all(
            "settle",
            [(run, pairs, betting.alone("ante", each)) for each in betting.decisions],
            "Settling the Ante alone",
        )
    spec = settle_unstated(spec, settled)
    evidence = Evidence(spec, profile, betting, mishaps=inquiry.asker.mishaps)
    del settled
    loading.join()
    from tcpverify.evidence.properties import try_properties

    evidence.unfinished = try_properties(
        inquiry, evidence.game, betting, areas=areas, examples=profile.property_examples, seed_value=seed
    )
    if profile.every_deal and areas & {"payouts", "rtp"} and inquiry.offers("settle") and betting.wagers:
        evidence.sweeps = sweeper.gather(inquiry, evidence.game, plan_sweeps(betting, game, by_wallet), rng)
    for op, ledger in inquiry.ledgers.items():
        first = _ask_again(inquiry, ledger.cases(), evidence.game, rng)
        cases = evidence.cases[op] = ledger.cases()
        again = np.flatnonzero(cases.run == Run.REPEAT)
        answered = (cases.state[first] == ANSWERED) & (cases.state[again] == ANSWERED)
        differs = answered & (cases.code[first] != cases.code[again])
        evidence.changed[op] = first[differs], again[differs]
    return evidence


def pays_by_wallet(cases: Cases) -> bool:
    """Whether `net` tells of money that the lines do not."""
    return any(answer.has_net and answer.values[NET] != sum(answer.values[:NET]) for answer in cases.answers)


def settle_unstated(spec: Spec, cases: Cases) -> Spec:
    """The spec with each `unstated` rule set to whichever behaviour the engine's folds are nearer."""
    folded = np.array([terms.decision == "fold" for terms in cases.terms]).take(cases.term)
    folds = cases[np.flatnonzero(folded & (cases.state == ANSWERED))[:30_000]]
    if len(choices := readings(spec)) == 1 or not len(folds):
        return spec
    misses = [int(np.bitwise_count(folds.wrong(Game.of(reading))).sum()) for reading in choices]
    best = [reading for reading, count in zip(choices, misses, strict=True) if count == min(misses)]
    # A rule on which the best readings differ never came up.
    seen = {
        rule: values.pop() for rule in FOLD_RULES if len(values := {getattr(each.rules, rule) for each in best}) == 1
    }
    return replace(spec, rules=replace(spec.rules, **seen))


def unstated_notes(printed: Spec, found: Spec) -> list[str]:
    return [
        f"The rules do not say what becomes of {label(line)} after a fold. "
        f"Either is allowed; in this engine it is {getattr(found.rules, rule)}."
        for rule, line in FOLD_RULES.items()
        if line in printed.pays and getattr(printed.rules, rule) != getattr(found.rules, rule)
    ]


def _each_wager(betting: Betting, random: Hands, profile: Profile, rng: Generator) -> Plan:
    """The same deals on every wager together and on each alone."""
    whole = [betting.together(decision) for decision in betting.decisions]
    whole += [betting.alone(wager) for wager in betting.wagers if wager == "pair_plus"]
    if betting.side_bets_need_ante:
        whole.append(betting.alone("ante"))
    rest = [betting.alone(wager, decision) for wager in betting.wagers for decision in betting.decisions]
    # Two hands of each strength will do for the rest, unless the profile enumerates.
    order = rng.permutation(len(KIND))
    some = np.concatenate([way[np.unique(KIND[way], return_index=True)[1]] for way in (order, order[::-1])])
    sample = random if profile.enumerates else (random[0][some], random[1][some])
    deals = dict.fromkeys(rest, sample) | dict.fromkeys(whole, random)
    return [(Run.RANDOM, cards, terms) for terms, cards in deals.items()]


def _six_cards(betting: Betting, profile: Profile, rng: Generator) -> Plan:
    """Deals built for the wagers that look at both hands: played, folded and alone."""
    deals: dict[str, Hands] = {}
    if "six_card_bonus" in betting.wagers:
        deals["six_card_bonus"] = dealing.in_any_order(dealing.six_card_sets(rng, every_set=profile.enumerates), rng)
    if "prime" in betting.wagers:
        deals["prime"] = dealing.every_suit_pattern(rng)
    return [
        (Run.SIX_CARDS, cards, terms)
        for wager, cards in deals.items()
        for terms in dict.fromkeys([*map(betting.together, betting.decisions), betting.alone(wager)])
    ]


def _stakes(betting: Betting, game: Game, profile: Profile, rng: Generator) -> Plan:
    deals = [dealing.every_situation(game, rng)]
    if "six_card_bonus" in betting.wagers:
        deals.append(dealing.every_six_card_line(rng))
    if "prime" in betting.wagers:
        deals.append(dealing.every_prime_line(rng))
    players, dealers = map(np.concatenate, zip(*deals, strict=True))
    cards = dealing.in_any_order((players, dealers), rng)
    varied = betting.varied(rng, profile.stake_bands)
    singles = [{name: bets[name] for name in betting.alone(wager).bets} for bets in varied for wager in bets]
    terms = [Terms.of(bets, decision) for bets in varied for decision in betting.decisions]
    return [(Run.STAKES, cards, each) for each in dict.fromkeys([*terms, *map(Terms.of, singles)])]


def _ask_again(inquiry: Inquiry, cases: Cases, game: Game, rng: Generator) -> Array:
    """Repeats early cases, once any state in the engine has had time to tell, and wrong ones."""
    early = np.flatnonzero((cases.run <= Run.RANDOM) & np.isin(cases.state, (ANSWERED, UNASKED)))
    wrong = np.flatnonzero(cases.wrong(game))
    swept = cases.run[wrong] == Run.SWEEP
    groups = ((early, _REPEATS), (wrong[~swept], _REPEATS // 10), (wrong[swept], _REPEATS))
    rows = np.concatenate([rng.choice(some, min(most, len(some)), replace=False) for some, most in groups])
    rows = rows[np.argsort(cases.term[rows], kind="stable")]
    for term in np.unique(cases.term[rows]):
        same = rows[cases.term[rows] == term]
        inquiry.ask(cases.op, Run.REPEAT, (cases.player_cards[same], cases.dealer_cards[same]), cases.terms[term])
    return rows
