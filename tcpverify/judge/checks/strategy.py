"""The check on a game that decides for the player."""

import numpy as np

from tcpverify.evidence.record import Subject
from tcpverify.game.cards import join_cards
from tcpverify.game.figures import counted, listed
from tcpverify.game.wording import least_in_words
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.diagnosis.hand_names import hands_named
from tcpverify.judge.review import Review
from tcpverify.oracle.hands import HANDS, KIND, KIND_COUNT, Array, patterns
from tcpverify.result.model import Counterexample

_MOST_NAMED = 3
_NEEDS = "It needs `rounds` that the engine decides for itself: declare `decides`."


def _judge(check: Check, review: Review) -> Ruling:
    evidence, analysis = review.evidence, review.analysis
    in_a_log, strategy = evidence.subject is Subject.LOG, evidence.spec.table.strategy or ""
    if not (evidence.decisions and evidence.decisions.times.any()):
        return Ruling("not_tested", "No row has an Ante." if in_a_log else _NEEDS, optional=in_a_log)
    times, pattern = evidence.decisions.times, patterns()[1]
    plays = analysis.played_under(strategy)[pattern]
    either = (analysis.if_played == analysis.if_folded)[pattern] & (strategy == "best")
    against = np.where(plays, times[:, 1], times[:, 0]) * ~either
    if against.any():
        return _departures(review, plays, against, int(times.sum()))
    seen = np.bincount(KIND, times.sum(axis=1), KIND_COUNT) > 0
    # A threshold that is off by one shows only on the two kinds of hand that stand beside it.
    strength = evidence.game.strength[KIND]
    edges = np.zeros(KIND_COUNT, bool)
    for side, end in ((plays, np.argmin), (~plays, np.argmax)):
        if side.any():
            edges[KIND[side][end(strength[side])]] = True
    if (edges & ~seen).any():
        why = f"No round showed its decision on {listed(hands_named(edges & ~seen))}, where the strategy changes."
        return Ruling("not_tested", why, int(times.sum()), optional=in_a_log)
    return Ruling("pass", f"Decisions were seen on {seen.sum()} of the {KIND_COUNT} strengths.", int(times.sum()))


def _departures(review: Review, plays: Array, against: Array, rounds: int) -> Ruling:
    strategy, strength = review.evidence.spec.table.strategy or "", review.evidence.game.strength[KIND]
    parts, examples, op = [], [], "log" if review.evidence.subject is Subject.LOG else "rounds"
    for did, should, hands in (("fold", "play", plays), ("play", "fold", ~plays)):
        if len(wrong := np.flatnonzero(against * hands)):
            ends = wrong[[strength[wrong].argmin(), strength[wrong].argmax()]]
            names = hands_named(np.isin(np.arange(KIND_COUNT), KIND[wrong]))
            weakest, strongest = (hands_named(np.arange(KIND_COUNT) == KIND[hand])[0] for hand in ends)
            which = listed(names) if len(names) <= _MOST_NAMED else f"hands from {weakest} to {strongest}"
            parts.append(f"{did}ed {which} in {counted(int(against[wrong].sum()), 'round')}")
            cards = join_cards(HANDS[ends[0]].tolist())
            examples.append(
                Counterexample(op=op, player=cards, expected={"decision": should}, actual={"decision": did})
            )
    rule = {"best": "best play", "always": "to play every hand"}.get(strategy)
    rule = rule or f"to play {least_in_words(strategy)} or better, and fold the rest"
    sentence = f"Deciding for the player, the game {' and '.join(parts)}, of {rounds:,}; its strategy is {rule}."
    about = "+".join(f"wrongly {case.actual['decision']}s" for case in examples)
    return Ruling("fail", sentence, rounds, counterexamples=examples, about=about)


STRATEGY = Check(
    id="payouts.strategy",
    title="The game decides by its strategy",
    rule="Where the game plays or folds for the player, it does so by the strategy that the spec states.",
    method="The engine deals and decides rounds for itself, on many stakes and wagers. They must include the weakest "
    "hand that is played and the strongest that is folded. In a log, every decision is taken to be the game's.",
    subjects=(Subject.ENGINE, Subject.LOG),
    applies=lambda evidence: bool(evidence.spec.table.strategy),
    judge=_judge,
)
CHECKS = (STRATEGY,)
