"""Before the game is blamed for a log's rows, tries whether another reading of the file would explain them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tcpverify.evidence.logs import LoggedHands, SharedRounds
from tcpverify.game.errors import InputError
from tcpverify.game.figures import counted
from tcpverify.game.quoting import shell_line
from tcpverify.game.spec import Spec
from tcpverify.oracle.hands import Array
from tcpverify.sources.logs.round_index import RoundIndex
from tcpverify.sources.logs.rounds.gaps import SpecReadings
from tcpverify.sources.logs.rounds.layout import MOST_SEATS
from tcpverify.sources.logs.rounds.log import RoundLog
from tcpverify.sources.logs.rounds.options import LogOptions
from tcpverify.sources.logs.rounds.other_readings import ROUNDS_TRIED, Columns, Place, Rereading, other_readings


def doubt_the_reading(log: RoundLog, spec: Spec, chunks: Iterable[tuple[LoggedHands, SharedRounds | None]]) -> None:
    """Raises an InputError that names the flag, if another reading would clear the rows at fault in `chunks`."""
    rules = SpecReadings(spec)
    keys, widespread = _rounds_to_try(chunks, rules)
    if not len(keys) or not (tables := log.excerpt(keys)):
        return
    options = log.options
    try:
        as_read = _trial(excerpt := RoundLog((), options, tables), rules)
    except InputError:  # these rows alone leave open what the top of the log settled
        return
    if as_read.repeated:
        _doubt_an_overlap(excerpt, as_read)
        # Rows that share a dealer are more seats than the spec allows, whatever tells them apart
        as_read.repeated &= _trial(excerpt, rules, MOST_SEATS).repeated
    for reading in other_readings(Columns(excerpt.layouts, as_read), log, spec, widespread):
        try:
            other = _trial(RoundLog((), _with(options, reading.added), tables), rules)
        except InputError:
            continue
        left = max(0, other.faults - as_read.unreadable)
        if left < len(as_read.faulty) and left <= reading.leaves * len(as_read.faulty):
            raise InputError(
                f"The log may be misread. Of {counted(len(as_read.nets), 'row')} tried, {len(as_read.faulty):,} would "
                f"break the rules, and {left or 'none'} if {reading.meaning}. If that is so, say "
                f"{shell_line(reading.added.flags())}. To judge the log as it was read, say --as-read."
            )


def _doubt_an_overlap(excerpt: RoundLog, as_read: Rereading) -> None:
    """Exports of periods that overlap hold the same rows, which is no fault of the game."""
    first_met: dict[tuple[Any, ...], int] = {}
    copies = []
    for hands in excerpt.chunks():
        rows = np.column_stack([hands.round_key.view(np.int64), hands.player, hands.dealer, hands.stakes, hands.net])
        for place, row in zip(_places(hands), rows.tolist(), strict=True):
            if (other := first_met.setdefault(tuple(row), hands.file)) != hands.file:
                copies.append((*place, other))
    if copies and 10 * len(as_read.repeated - {copy[:2] for copy in copies}) <= len(as_read.repeated):
        file, line, other = copies[0]
        raise InputError(
            f"The files overlap: line {line:,} of {excerpt.names[file]} is also in {excerpt.names[other]}. Export "
            "periods that do not, or take a part with --where. To judge the log as it was read, say --as-read."
        )


def _rounds_to_try(
    chunks: Iterable[tuple[LoggedHands, SharedRounds | None]], rules: SpecReadings
) -> tuple[Array, bool]:
    """Returns the keys of some rounds, none if no row is at fault; and whether a quarter of the rows are."""
    top, faulty, rows = np.zeros(0, np.uint64), np.zeros(0, np.uint64), 0
    for hands, shared in chunks:
        top, rows = np.concatenate([top, hands.round_key[:ROUNDS_TRIED]])[:ROUNDS_TRIED], rows + len(hands)
        faulty = np.concatenate([faulty, *(each.round_key[marks] for each, marks in _at_fault(hands, shared, rules))])
        if len(faulty) >= ROUNDS_TRIED:
            break
    keys = np.concatenate([top, faulty[:ROUNDS_TRIED]]) if len(faulty) else faulty
    return keys, len(faulty) >= 3 and 4 * len(faulty) >= rows


def _at_fault(
    hands: LoggedHands, shared: SharedRounds | None, rules: SpecReadings
) -> Iterator[tuple[LoggedHands, Array]]:
    if len(hands):
        yield hands, rules.broken_by(hands) | (shared.repeated | shared.clashing if shared else False)
    if hands.voided:
        yield hands.voided, hands.voided.net != 0


def _trial(excerpt: RoundLog, rules: SpecReadings, seats: int = 0) -> Rereading:
    chunks, index = list(excerpt.chunks()), RoundIndex(seats or rules.spec.table.hands)
    for hands in chunks:
        index.add(hands)
    every, done = index.finish(), 0
    trial = Rereading({}, set(), set(), sum(file.unreadable for file in excerpt.inputs()))
    for hands in chunks:
        shared, done = every and every.part(done, len(hands)), done + len(hands)
        for each, marks in _at_fault(hands, shared, rules):
            trial.nets |= dict(zip(_places(each), each.net.tolist(), strict=True))
            trial.faulty.update(_places(each, marks))
        trial.repeated.update(_places(hands, shared.repeated) if shared else ())
    return trial


def _places(hands: LoggedHands, rows: Array | slice = slice(None)) -> list[Place]:
    return [(hands.file, line) for line in hands.line[rows].tolist()]


def _with(options: LogOptions, added: LogOptions) -> LogOptions:
    more: dict[str, Any] = {name: getattr(options, name) + value for name, value in vars(added).items() if value}
    return replace(options, **more)
