"""The check that fails only when cards were named before they were seen."""

from tcpverify.evidence import cards as ids
from tcpverify.evidence.predictions import Proof
from tcpverify.evidence.record import Subject
from tcpverify.judge.checks import chance
from tcpverify.judge.checks.base import Check, Ruling
from tcpverify.judge.review import Review


def _judge(check: Check, review: Review) -> Ruling:
    found = chance.cards_of(review).predictions
    if found.proofs:
        # One generator may be caught in several ways. A proof from the cards alone says most.
        first: dict[str, Proof] = {}
        for proof in sorted(found.proofs, key=lambda proof: proof.by_rewinding):
            first.setdefault(proof.generator, proof)
        return Ruling("fail", " ".join(map(_told, first.values())), found.cases)
    tried, untried = dict.fromkeys(found.tried), dict.fromkeys(found.untried)
    if not tried:
        return Ruling("not_tested", " ".join(untried) or "There were no cards to foretell.")
    opening = "No cards were foretold. That does not show that the generator is strong."
    return Ruling("pass", " ".join([opening, *tried, *untried]), found.cases)


def _told(proof: Proof) -> str:
    source = ", ".join(filter(None, [proof.generator, proof.seeding]))
    return f"The {proof.cards} can be predicted: they come from {source}. {proof.feat} Use {proof.remedy} instead."


PREDICTABLE = Check(
    id=ids.PREDICTABLE,
    title="The cards could not be foretold by known means",
    rule="Nobody can work out the next cards from earlier ones, or from the clock.",
    method="The audit tries to recover the state or the seed of well-known weak generators from the cards, and has "
    "a Python or JavaScript kit put the language's ordinary generator back. It fails only if it then names cards "
    "before it sees them.",
    judge=_judge,
    required=False,
    subjects=(Subject.ENGINE, Subject.DECKS),
)
