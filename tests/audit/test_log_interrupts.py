from dataclasses import replace

import msgspec
import numpy as np
import pytest

from tests.audit.logged import STUD, Log, audited, fair, listing, off, outputs, part
from tests.memory import check_of

SEATED = msgspec.structs.replace(STUD, table=msgspec.structs.replace(STUD.table, hands=3))


def in_thirds(hands):
    return Log(*(part(hands, rows) for rows in np.array_split(np.arange(len(hands)), 3)))


def test_a_listing_stops_at_the_next_chunk_with_partial_totals(tmp_path, capsys):
    log = in_thirds(off(fair(), {0: -5, 2_999: -5}))
    result = audited(tmp_path, log, stop_at=4)
    assert (log.chunks_read, result.verdict, listing(tmp_path, "line")) == (4, "fail", [("2",)])
    assert all(finding.rounds.partial for finding in result.findings)
    said = outputs(result, tmp_path, capsys)
    words = "Totals are partial: in the rows listed before the interruption, 0.05 is owed"
    assert all(words in text for text in (said.page_one, said.terminal, said.markdown, said.junit))
    assert "Owed to players: At least 0.05 (partial)" in said.terminal
    assert "In all" not in said.page


@pytest.mark.parametrize("seats", [1, 3])
@pytest.mark.parametrize("fault", ["net", "card", "id", "void"])
def test_a_fault_that_no_later_reading_reached_still_fails(tmp_path, capsys, fault, seats):
    hands = fair(1_200, seats=seats)
    player, keys = hands.player.copy(), hands.round_key.copy()
    player[-1, 0], keys[-1] = player[-1, 1], keys[-4]
    changed = {"net": off(hands, {-1: -5}), "card": replace(hands, player=player), "id": replace(hands, round_key=keys)}
    log = in_thirds(changed.get(fault, hands))
    if fault == "void":
        log._chunks = (*log._chunks[:2], replace(log._chunks[2], voided=part(hands, hands.net < 0)))
    result = audited(tmp_path, log, SEATED, stop_at=4)
    [finding] = result.findings
    assert (result.verdict, finding.rounds.count, finding.rounds.partial) == ("fail", 0, True)
    assert log.chunks_read <= 5
    assert "Not counted, as the audit was interrupted" in outputs(result, tmp_path, capsys).terminal


@pytest.mark.parametrize("stop_at", [1, 3, 5, 6])
def test_an_interrupted_fair_log_neither_passes_nor_fails(tmp_path, stop_at):
    result = audited(tmp_path, log := in_thirds(fair(3_000, seats=3)), SEATED, stop_at)
    assert (result.verdict, result.problems) == ("incomplete", ["The audit was interrupted before it finished."])
    assert check_of(result, "payouts.logged-rounds").status == "error"
    assert log.chunks_read <= stop_at + 1
