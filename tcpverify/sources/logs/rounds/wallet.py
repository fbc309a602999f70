"""Joins a wallet's transactions into rounds, wherever in the log each one stands."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcpverify.game.cards import HIDDEN
from tcpverify.game.wagers import WAGERS
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.rounds.cells import Cells, scramble
from tcpverify.sources.logs.rounds.entries import Entries, Faults, Gap, RowCounts, joined
from tcpverify.sources.logs.rounds.gaps import NAME_THE_WAGERS, SpecReadings
from tcpverify.sources.logs.rounds.grouped import Grouped
from tcpverify.sources.logs.rounds.refunds import DOUBTS, Transaction, refunded
from tcpverify.sources.logs.rounds.voids import as_voided
from tcpverify.sources.logs.rounds.words import FOLDED, NO_BET, ON_PLAY, PLAYED, UNSAID, Kind

MOST_TRANSACTIONS = 5_000_000  # all are held at once
_ROUNDS_AT_ONCE = 100_000
_ODDLY_DIVIDED = (
    "Its round's bets name no wager, and are not just an Ante and its Play bet: one is a side bet, or was taken in "
    f"error. {NAME_THE_WAGERS}"
)


class Wallet:
    def __init__(
        self, parts: list[Entries], spoilt: Array, lost: int, left_out: list[Array], rules: SpecReadings | None
    ) -> None:
        """`spoilt` has the round keys of unreadable rows, and `lost` counts those whose round is not known.

        `left_out` has the round keys of the rows that did not meet --where.
        """
        files = np.repeat(np.array([part.file for part in parts], np.int16), [len(part) for part in parts])
        rows = joined(parts)
        parts.clear()  # to halve the memory
        join = _Join(rows, files)
        join.faults.insert(0, (np.isin(join.hands.round_key, spoilt), "A row of its round cannot be read."))
        gap = join.weighed(rules, lost, left_out) if rules else None
        self._hands, self._file = replace(join.hands, gap=gap, kind=join.void), files[join.rounds.first]
        self._faults = join.faults + [(marked & ~join.void, why) for marked, why in join.hands.omissions()]
        self._never_began = ~join.rounds.max(~np.asarray(rows.failed))

    def rounds(self, file: int, counts: RowCounts, size: int) -> Iterator[Entries]:
        """Yields the rounds that begin in one file, so many at a time."""
        every = np.flatnonzero((self._file == file) & ~self._never_began)
        for start in range(0, len(every), size):
            rows = every[start : start + size]
            some = replace(self._hands.take(rows), file=file)
            some = counts.without(some, [(marked[rows], reason) for marked, reason in self._faults])
            voided = some.take(np.flatnonzero(void := np.asarray(some.kind)))
            yield replace(some.take(np.flatnonzero(~void)), voided=as_voided(voided, voided.net))


class _Join:
    """The rounds that some transactions make. Masks are [round]."""

    def __init__(self, rows: Entries, files: Array) -> None:
        self._rows, self._bet = rows, np.asarray(rows.bet)
        self._kind = np.where(np.asarray(rows.failed), np.uint8(Kind.FAILED), np.asarray(rows.kind))
        self.rounds = rounds = _rounds_of(rows)
        self.void, self._unclear = np.zeros((2, len(rounds.first)), bool)
        self._doubt = np.zeros(len(rounds.first), np.uint8)
        self._standing = self._kind == Kind.BET  # [row]: bets that no other replaced
        # Some logs give all of a round's transactions one id.
        self._has_ids = rows.transaction is not None and len(np.unique(rows.transaction)) > len(rounds.first)
        amounts = self._amounts()
        net, marked = rounds.sum(amounts), rounds.max(np.asarray(rows.marked_void))
        self._refunded = rounds.max((self._kind == Kind.VOID) & (amounts != 0)) & ~marked
        self._has_bet = rounds.max(self._kind == Kind.BET)
        self.faults: Faults = [
            *((self._doubt == doubt, reason) for doubt, reason in DOUBTS.items()),
            (~self._has_bet, "The log has no bet for its round."),
            (marked & ~self.void & (net != 0), "It is marked void, but no transaction takes back its amounts."),
        ]
        self.void |= marked
        self.hands = self._hands(net)
        surely, self._maybe_twice = self._twice(files)
        self.faults.append((surely, "One of its round's transactions is there twice: exported twice, or made twice."))

    def weighed(self, rules: SpecReadings, lost: int, left_out: list[Array]) -> Array:
        """Settles what only the rules can: whether a refund was a push. Returns what each round may lack."""
        hands, rounds, gap = self.hands, self.rounds, np.zeros(len(self.hands), np.uint8)
        sound = ~np.logical_or.reduce([marked for marked, _ in (*self.faults, *hands.omissions())])
        broken = np.ones(len(hands), bool)
        for some in np.array_split(np.flatnonzero(sound), 1 + len(hands) // _ROUNDS_AT_ONCE):
            broken[some] = rules.broken_by(hands.take(some))
        is_settled = ~broken & (hands.folded | (hands.dealer[:, 0] != HIDDEN))
        self.void &= ~(is_settled & self._refunded & (hands.net != 0))
        broken &= sound & ~self.void
        if not broken.any():
            return gap
        bets = rounds.sum(self._standing)
        gap[self._at_edge() & (~rounds.max(self._kind == Kind.WIN) | (bets < bets.max()))] = Gap.EDGE
        gap[self._unclear], gap[self._maybe_twice] = Gap.REFUND, Gap.TWICE
        gap[np.isin(hands.round_key, hands.round_key[~self._has_bet & (hands.net != 0)])] = Gap.ELSEWHERE
        keys = hands.round_key[broken]
        cut = [some[np.isin(some, keys)] for some in left_out]
        gap[np.isin(hands.round_key, np.concatenate([keys[:0], *cut]))] = Gap.LEFT_OUT
        if (broken & (gap == Gap.NONE)).sum() <= lost:
            gap[gap == Gap.NONE] = Gap.LOST_ROW
        if (doubted := np.flatnonzero(broken & self._undivided)).size:
            step = int(np.gcd.reduce(self._rows.net[self._standing]))
            if rules.shows_side_bets(hands.take(doubted), step // 2 if step % 2 == 0 else step):
                gap[doubted] = Gap.SPLIT
        if self._rows.gap is not None:
            gap[rounds.max(self._rows.gap) == Gap.CUT] = Gap.CUT
        return gap * broken

    def _amounts(self) -> Array:
        """Returns what each transaction moved to the player, and marks the rounds that a refund called off."""
        rows, rounds, amounts = self._rows, self.rounds, self._rows.net.copy()
        kind, failed = np.asarray(rows.kind), np.asarray(rows.failed)
        bet, win, signed = self._kind == Kind.BET, self._kind == Kind.WIN, True
        if np.sign(amounts[bet]).sum() > 0:
            signed = np.sign(amounts[win]).sum() < 0  # as the house sees it
            amounts = np.where((kind == Kind.BET) | signed, -amounts, amounts)
        place = np.arange(1, len(amounts) + 1, dtype=np.int32)
        after = np.sign(rounds.max(place * win) - rounds.max(place * bet))[rounds.max(bet) & rounds.max(win)]
        step = -1 if after.sum() < 0 else 1  # newest first
        folded = rounds.max(rows.decision == FOLDED)
        ended = rounds.max(rows.player[:, 0] != HIDDEN) & (folded | rounds.max(rows.dealer[:, 0] != HIDDEN))
        ids = rows.transaction if self._has_ids and rows.transaction is not None else np.zeros(len(rows), np.uint8)
        for at in np.flatnonzero(rounds.max((kind == Kind.VOID) | failed)).tolist():
            own = rounds.rows(at)[::step]
            columns = (column[own].tolist() for column in (kind, amounts, self._bet, failed, ids))
            found = refunded(list(map(Transaction, *columns)), signed=signed, folded=folded[at], ended=ended[at])
            amounts[own], self._standing[own[found.cancelled]] = found.amounts, False
            self.void[at], self._unclear[at], self._doubt[at] = found.called_off, found.unclear, found.doubt
        return np.asarray(amounts)

    def _hands(self, net: Array) -> Entries:
        rows, rounds = self._rows, self.rounds
        decision, disagree = rounds.agreed(rows.decision)
        cards = []
        for hand in (rows.player, rows.dealer):
            disagree |= rounds.agreed(_numbered(hand))[1]
            shown = rounds.max(np.arange(len(hand), dtype=np.int32) * (hand[:, 0] != HIDDEN))
            cards.append(hand[np.maximum(shown, rounds.first)])
        self.faults.append((disagree, "The rows of its round disagree on the cards or the decision."))
        stakes = [rounds.max(np.abs(stake)) for stake in rows.stakes.T]
        play = None if rows.play is None else rounds.max(np.abs(rows.play))
        self._by_amounts, self._undivided = not any(map(np.any, stakes)), np.zeros(len(net), bool)
        if self._by_amounts:
            staked = np.abs(rows.net) * self._standing
            *stakes, play = (rounds.sum(staked * (self._bet == bet)) for bet in (*range(len(WAGERS)), ON_PLAY))
            staked *= self._bet == NO_BET
            self._undivided = (unnamed := rounds.sum(staked)) > 0
            self.faults.append((self._oddly_divided(staked, unnamed, decision), _ODDLY_DIVIDED))
            half = unnamed // 2 * ((decision == PLAYED) & (play == 0))
            stakes[0], play = stakes[0] + unnamed - half, play + half
        if play is not None:  # no Play bet is a fold, unless the log cannot tell one bet from another
            implied = np.where(play > 0, PLAYED, np.where(self._undivided, UNSAID, FOLDED))
            decision = np.where(decision == UNSAID, implied, decision)
        folded = (stakes[0] != 0) & (decision == FOLDED)
        hands = replace(rows.take(rounds.first), player=cards[0], dealer=cards[1], stakes=np.stack(stakes).T)
        # A meter only grows until it is won, so the greatest is the one at which the hand was paid.
        meter = None if rows.meter is None else rounds.max(rows.meter)
        return replace(hands, net=net, play=play, decision=decision, folded=folded, meter=meter)

    def _oddly_divided(self, unnamed: Array, in_all: Array, decision: Array) -> Array:
        """Marks the rounds whose bets cannot be just an Ante and its Play bet, as the rest of the log makes them."""
        rounds = self.rounds
        bets, odd = rounds.sum(unnamed > 0), np.zeros(len(decision), bool)
        for said in (PLAYED, FOLDED):
            if (alike := (decision == said) & (bets > 0)).any():
                odd |= alike & (bets > min(int(np.bincount(bets[alike]).argmax()), 2 if said == PLAYED else 1))
        return np.asarray(~self.void & (odd | ((bets == 2) & (2 * rounds.max(unnamed) != in_all))))

    def _twice(self, files: Array) -> tuple[Array, Array]:
        """Marks the rounds that surely hold one transaction twice, and those that may."""
        rows, rounds, ids, has_ids = self._rows, self.rounds, self._rows.transaction, self._has_ids
        keys = scramble(rounds.of_row.astype(np.uint64))
        for column in (self._kind, self._bet, rows.net, *[np.asarray(ids)] * has_ids):
            keys = scramble(keys ^ column.astype(np.uint64))
        alike, counts = Grouped(keys), (self._standing | (self._kind == Kind.WIN)) & (rows.net != 0)
        again = counts & (alike.sum(counts) > 1)[alike.of_row]
        # Equal wins may be on the Ante and the Play bet, and so may equal bets that name no wager.
        surely = again & (self._standing & (self._bet != NO_BET) & self._by_amounts | (ids != 0 if has_ids else False))
        return rounds.max(surely), rounds.max(again) & rounds.agreed(files + 1)[1]

    def _at_edge(self) -> Array:
        """Marks the rounds so near either end of the period that some of their transactions may lie outside."""
        first, count = self.rounds.first, len(self._rows)
        last = self.rounds.max(np.arange(count, dtype=np.int32))
        reach = max(1, int(np.quantile(last - first, 0.99, method="higher")))
        if 20 * reach > count > 100 and (rank := _ranks(self.hands.round_ids.cells)) is not None:
            reach = max(2, len(rank) // 1_000)  # the rows are in some other order than that of play
            return np.asarray((rank < reach) | (rank >= len(rank) - reach))
        return np.asarray((first < reach) | (last >= count - reach))


def _ranks(ids: Cells | None) -> Array | None:
    """Returns each id's place in their order, if all end in a serial number."""
    if ids is None or not pc.all(pc.match_substring_regex(ids.binary, r"^\D*\d+$")).as_py():
        return None
    order = pc.sort_indices(pa.table({"size": ids.size, "id": ids.binary}), [(k, "ascending") for k in ("size", "id")])
    return np.argsort(order.to_numpy())


def _numbered(hand: Array) -> Array:
    """Returns a number for each hand, whatever the order of its cards; 0 for one that is not shown."""
    digits = np.array([1, 1 << 8, 1 << 16], np.int32)
    return np.asarray((np.sort(hand).astype(np.int32) + 1) @ digits * (hand[:, 0] != HIDDEN))


def _rounds_of(rows: Entries) -> Grouped:
    """Seats of one round are told apart by account and seat, and by their cards if every row shows them."""
    keys, account = rows.round_key, rows.account
    if account is not None and not account.all() and account.any():  # a blank one is its round's, if that has but one
        by_id = Grouped(keys)
        only, several = by_id.agreed(account)
        account = np.where(several[by_id.of_row], account, only[by_id.of_row])
    for column in (account, rows.seat, rows.currency):
        keys = keys if column is None else scramble(keys) ^ column.astype(np.uint64)
    rounds, hand = Grouped(keys), _numbered(rows.player)
    seats = rounds.agreed(hand)[1] & ~rounds.max(hand == 0)
    return Grouped(scramble(keys) ^ (hand * seats[rounds.of_row]).astype(np.uint64)) if seats.any() else rounds
