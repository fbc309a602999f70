"""The rows of a round log, in columns. A row is one hand; a round may have several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tcpverify.game.cards import HIDDEN
from tcpverify.oracle.hands import Array, hand_index
from tcpverify.oracle.settle import Deals


@dataclass(frozen=True, eq=False, kw_only=True)
class LoggedHands:
    """Readable rows of one file, in its order. Money is int64 minor units; cards are uint8, as logged."""

    file: int  # its place among the files given
    line: Array  # as an editor counts them; the row number for Parquet
    round_key: Array  # uint64, a hash of the round id; all different if the log has no ids
    round_ids: Callable[[Array], Sequence[str]]  # of some rows, as written; valid until the next chunk is read
    player: Array  # (rows, 3); a card may be repeated, which is a finding
    dealer: Array
    stakes: Array  # (rows, 4), by terms.WAGERS; may be negative, which is a finding
    folded: Array  # never true without an Ante
    net: Array  # the player's net win on the row
    credited: Array | None = None  # the net win again, by the total returned, if the log gives both
    play: Array | None = None  # the Play bet, if logged
    # Net wins, where the log gives them apart: each under the terms.LINES that it covers.
    parts: dict[tuple[str, ...], Array] = field(default_factory=dict)
    # By "day" or a column's name: each row's place among the labels, and the labels, which only ever grow.
    groups: dict[str, tuple[Array, Sequence[str]]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.line)

    @cached_property
    def shown(self) -> Array:
        return np.asarray(self.dealer[:, 0] != HIDDEN)

    @cached_property
    def deals(self) -> Deals:
        """A hand that is hidden, or holds a card twice, is -1."""
        dealer = hand_index(np.minimum(self.dealer, 51))
        return Deals(hand_index(self.player), dealer, self.stakes, self.folded)
