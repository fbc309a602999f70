"""Takes in observations as they come, and keeps what the judge will need of them."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from tcpverify.evidence.observations import Observations, Settlements, Source, State
from tcpverify.game.spec import Spec
from tcpverify.judge.compare import reading_of, wrong
from tcpverify.judge.sightings import Sightings
from tcpverify.judge.situations import Situations
from tcpverify.oracle.hands import Array, group, marked
from tcpverify.oracle.settle import Game

_MOST_ALIKE = 1_000  # rows kept of one situation and outcome


class Tally:
    """Chosen cases are all kept, since the profile bounds them. So are rounds whose hands share a wallet.

    Other hands that the game dealt may run to millions. They are compared as they come, and counted by their situation
    and by the readings of the rules under which they are wrong. The first of each such kind are kept, and the weights
    of those add up to the count.
    """

    def __init__(self, spec: Spec, *, counts_situations: bool = False) -> None:
        self.spec, self._games = spec, [Game.of(reading) for reading in spec.readings()]
        self.sightings = Sightings(spec, self._games[0]) if counts_situations else None
        self.lacking_a_dealer = 0  # rounds that could not be settled, as a bet on six cards was shown only three
        self._blocks: dict[Source, list[Observations]] = defaultdict(list)
        self._kinds: dict[Source, list[Array]] = defaultdict(list)  # of the rows kept
        self._counts: dict[Source, dict[int, int]] = defaultdict(dict)  # by kind

    def add(self, seen: Observations) -> None:
        if isinstance(seen, Settlements) and not seen.source.chosen and seen.opens_round is None:
            self.add_dealt(seen, np.ones(len(seen), bool))
        elif len(seen):
            self._blocks[seen.source].append(seen)
            if self.sightings and isinstance(seen, Settlements) and not seen.source.chosen:
                game = self._games[0]
                self.sightings.add(seen, np.ones(len(seen), bool), Situations(seen, game), game.settle(seen.deals))

    def add_dealt(self, seen: Settlements, among: Array) -> dict[str, Array]:
        """Adds the rows marked, and returns what every row is due under the reading that suits it best."""
        first, *others = self._games
        situations = Situations(seen, first)
        due = first.settle(seen.deals, situations.ending)
        if self.sightings:
            self.sightings.add(seen, among, situations, due)
        missed = (wrong(seen, first, due) > 0).view(np.uint8)  # a bit for each reading
        for bit, game in enumerate(others, 1):
            # Only folds differ between readings, and only where the hand would have won.
            differs = np.any([game.pays[line] != first.pays[line] for line in self.spec.unstated], axis=(0, 2))
            rows = np.flatnonzero(seen.folded & differs.take(situations.prize_category))
            missed |= (missed & 1) << bit
            if len(rows):
                folds = seen[rows]
                other = game.settle(folds.deals)
                right = rows[(hit := wrong(folds, game, other) == 0)]
                missed[rows] = missed[rows] & ~np.uint8(1 << bit) | ~hit * np.uint8(1 << bit)
                for line in self.spec.unstated:
                    due[line] = np.require(due[line], requirements="W")
                    due[line][right] = other[line][hit]
        if self.sightings:
            self.sightings.add_wrong(seen.folded[among & (missed == (1 << len(self._games)) - 1)])
        outcome = missed if seen.answered.all() else missed + (seen.state.astype(np.int64) << len(self._games))
        self._keep(seen, among, situations.key(self.spec) * (len(State) << len(self._games)) + outcome)
        return due

    def _keep(self, seen: Settlements, among: Array, kinds: Array) -> None:
        counts, sizes = self._counts[seen.source], np.bincount(marked(kinds, among))
        room = np.zeros(len(sizes) + 1, np.int32)
        for kind in np.flatnonzero(sizes).tolist():
            room[kind] = _MOST_ALIKE - min(counts.get(kind, 0), _MOST_ALIKE)
            counts[kind] = counts.get(kind, 0) + int(sizes[kind])
        rows = np.flatnonzero((room > 0).take(kinds, mode="clip") & among)
        rows = rows[np.argsort(kinds[rows], kind="stable")]
        place = np.arange(len(rows)) - np.searchsorted(kinds[rows], kinds[rows])
        if len(rows := np.sort(rows[place < room[kinds[rows]]])):
            self._blocks[seen.source].append(seen[rows])
            self._kinds[seen.source].append(kinds[rows])

    def of(self, source: Source) -> Observations | None:
        """The rows kept so far, in the order in which they came."""
        if not (blocks := self._blocks.get(source)):
            return None
        blocks[:] = [blocks[0].joined(blocks)]
        if source not in self._kinds:
            return blocks[0]
        kinds, weight = np.concatenate(self._kinds[source]), np.ones(len(blocks[0]), np.int64)
        for row in group(kinds)[0].tolist():
            weight[row] += max(0, self._counts[source][int(kinds[row])] - _MOST_ALIKE)
        return replace(blocks[0], weight=weight)

    def observed(self) -> dict[Source, Observations]:
        return {source: seen for source in Source if (seen := self.of(source))}

    def game_of(self, source: Source) -> Game:
        """The game under the reading of its `unstated` rules that one source has shown so far."""
        return Game.of(reading_of(self.spec, filter(None, [self.of(source)])))
