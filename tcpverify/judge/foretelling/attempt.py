"""Tries everything on one stream's first cards, and says what was tried."""

from tcpverify.evidence.openings import Opening
from tcpverify.evidence.predictions import Predictions
from tcpverify.evidence.profiles import Progress, Search
from tcpverify.game.figures import listed
from tcpverify.generators.loops import DECK
from tcpverify.judge.foretelling import search, states

_OF = {"shuffle": "`shuffle`", "rounds": "`rounds`", "table": "the table", "file": "the file"}


def try_to_foretell(opening: Opening, effort: Search, found: Predictions, progress: Progress) -> None:
    """Adds what came of it to `found`. Six cards can be enough to fail, but are too few to count as tried."""
    rows, width = opening.cards.shape
    if not rows:
        return
    found.cases += rows
    seeds = search.SeedSearch(opening, effort)
    proof = states.proof_by_state(opening, effort.spare_draws) if width == DECK else None
    if proof := proof or seeds.proof(progress):
        found.proofs.append(proof)
    elif width < DECK:
        searched = ", and a search of likely seeds found nothing" * bool(seeds.spans)
        found.untried.append(f"No state can be recovered from the few cards of {_OF[opening.op]}{searched}.")
    elif rows < states.LEAST_DECKS:
        found.untried.append(f"Sound decks: {rows}. {states.LEAST_DECKS} are needed.")
    else:
        found.tried.append(f"Tried on whole decks, with any seed: {listed(states.FAMILIES)}.")
        found.tried += _seeds_tried(seeds.spans)
        if not opening.started:
            found.untried.append("The server's start was not seen, so no seed that it took then was tried.")


def _seeds_tried(spans: list[search.Span]) -> list[str]:
    return []
