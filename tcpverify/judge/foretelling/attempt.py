"""Tries everything on the first cards of each stream, and says what was tried."""

from collections.abc import Sequence

from tcpverify.evidence.openings import Opening
from tcpverify.evidence.predictions import Predictions
from tcpverify.evidence.profiles import Progress, Search
from tcpverify.game.figures import counted, listed
from tcpverify.judge.foretelling import search, spans, states

_CARDS = {"shuffle": "cards of `shuffle`", "rounds": "cards of `rounds`", "table": "cards at the table"}


def try_each_stream(openings: Sequence[Opening], effort: Search, found: Predictions, progress: Progress) -> None:
    dealt = [each for each in openings if len(each.cards)]
    best = [each for each in dealt if each.whole] or dealt[:1]
    for opening in dealt:
        if own := effort if any(opening is each for each in best) else effort.further:
            try_to_foretell(opening, own, found, progress)
        else:
            found.untried.append(f"The {_CARDS[opening.op]} were not searched: the standard profile does that.")
    if dealt and not any(each.started for each in dealt):
        found.untried.append("No seed that the server took at its start was tried.")


def try_to_foretell(opening: Opening, effort: Search, found: Predictions, progress: Progress) -> None:
    """Adds what came of it to `found`. Part of a deck can be enough to fail, but is too little to count as tried."""
    if not (rows := len(opening.cards)):
        return
    found.cases += rows
    cards, seeds = _CARDS.get(opening.op, "cards"), search.SeedSearch(opening, effort)
    in_turn = opening.whole and opening.firsts == 1
    if proof := (states.proof_by_state(opening, effort.spare_draws) if in_turn else None) or seeds.proof(progress):
        found.proofs.append(proof if opening.whole else proof._replace(cards=cards))
    elif not opening.whole:
        searched = ", and no likely seed of a common generator fitted them" * bool(seeds.spans)
        found.untried.append(f"The {cards} are not whole decks, so no state could be recovered{searched}.")
    elif rows < states.LEAST_DECKS:
        found.untried.append(f"It takes {states.LEAST_DECKS} sound decks, and we had {counted(rows, 'deck')}.")
    else:
        draws = counted(effort.spare_draws, "other draw")
        found.tried.append(f"We tried the usual packs and loops on whole decks, with up to {draws} before each.")
        found.tried += [f"With any seed: {listed(states.FAMILIES)}."] * in_turn
        found.tried += [f"With likely seeds: {listed(search.FAMILIES)}.", *spans.in_words(seeds.spans, opening)]
