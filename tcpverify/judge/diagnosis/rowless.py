"""The causes that are no wrong answer to a case: stoppages, and breaches of the table's rules."""

from collections.abc import Hashable

from tcpverify.evidence import table
from tcpverify.evidence.observations import State
from tcpverify.evidence.record import Evidence
from tcpverify.judge.diagnosis.cause import Cause
from tcpverify.result.model import Counterexample

NO_ANSWERS = {
    State.STOPPED: "The engine dies or hangs on a legal case.",
    State.THREW: "A legal case ends in an error: the engine throws, or its adapter rejects what it returned.",
    State.UNPAYABLE: "A win is not a whole number of minor units.",
}
_STOPS = {"classify": "hands.answers", "compare": "hands.answers", "table": table.ANSWERS}


def breached_checks(evidence: Evidence) -> set[str]:
    return evidence.table.breached if evidence.table else set()


def add_rowless_causes(evidence: Evidence, causes: dict[Hashable, Cause]) -> None:
    """Adds to `causes`, in which one that wrong payouts at the table showed is under the id of its check."""

    def under(key: Hashable, check: str, sentence: str, about: str = "") -> Cause:
        return causes.setdefault(key, Cause(check, [sentence], about=about))

    play, told = evidence.table or table.TablePlay(), set[str]()
    # Steps that keep meeting a wrong payout show one cause mended only if there is no other.
    paid_wrongly = [cause for cause in causes.values() if any(source.op == "table" for source in cause.marks)]
    for case in paid_wrongly[0].counterexamples if len(paid_wrongly) == 1 else ():
        case.recurs = case.actions in play.recurring
    for breach in play.breaches:
        check, breach.case.recurs = breach.check, breach.actions in play.recurring
        if breach.case.unpayable:
            cause = under((State, State.UNPAYABLE), check, NO_ANSWERS[State.UNPAYABLE], State.UNPAYABLE.name)
            cause.also_fails = (table.WALLET,)
        else:  # a breach that was seen directly says more than a payout that was put down to it
            cause = under(breach.key if check in told else check, check, breach.sentence)
            told.add(check)
            cause.sentences, cause.about = [breach.sentence], breach.fault.name if breach.fault else ""
        cause.counterexamples.insert(0, breach.case)
    cards = evidence.cards
    fault = cards.fault or cards.starts.fault if cards and evidence.watches_rules else None
    if fault and fault.op == "rounds":  # in a black box, that is a deal which was not settled
        cause = under(fault.op, "payouts.answers", fault.actual["error"], "dealing")
        cause.counterexamples, cause.also_fails = [fault], ("shuffle.answers",)
    for op, message, actions in evidence.stoppages:
        check = _STOPS.get(op, "payouts.answers")
        if check not in causes:
            sentence = f"The engine stopped during `{op}`, and no one case could be shown to cause it. {message}"
            case = Counterexample(op=op, actions=list(actions), actual={"error": message})
            under(check, check, sentence, State.STOPPED.name).counterexamples += [case] * bool(actions)
