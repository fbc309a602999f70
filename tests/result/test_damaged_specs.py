import json
from functools import reduce

import msgspec
import pytest

from tcpverify.game.errors import InputError
from tcpverify.report.rtp_sheet import RtpSheet
from tcpverify.result.model import SpecInfo
from tcpverify.result.reading import read_result
from tests import games
from tests.report.results import passing

SPEC = games.game("progressive-table")
STORED = msgspec.json.encode(passing(spec=SpecInfo(source="x", sha256="", content=SPEC), par=RtpSheet.of(SPEC).par))


def test_it_is_read_back_whole(tmp_path):
    (tmp_path / "result.json").write_bytes(STORED)
    assert msgspec.json.encode(read_result(tmp_path)) == STORED


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("spec.content.pays.pair_plus.pair", "meter"),
        ("spec.content.pays.pair_plus.pair", f"1 to {10**30}"),
        ("spec.content.pays.progressive", {}),
        ("spec.content.limits.max_hand_payout", -1),
        ("spec.content.rules.hand_order", SPEC.rules.hand_order[::-1]),
        ("spec.content.wager_rules.blind", {}),
        ("spec.content.wager_rules.progressive.stake", 0),
        ("spec.content.wager_rules.progressive.meter", 10**30),
        ("spec.content.wager_rules.progressive.contribution", "1e999999999%"),
        ("spec.content.wager_rules.progressive.envy", {"royal": 1}),
        ("par.wagers.2.jackpot.envy", "1e999999999"),
        ("par.wagers.2.worst.return_initial", "1/0"),
    ],
)
def test_a_damaged_key_is_refused(tmp_path, place, value):
    record, (*path, key) = json.loads(STORED), place.split(".")
    reduce(lambda table, name: table[int(name) if name.isdigit() else name], path, record)[key] = value
    (tmp_path / "result.json").write_text(json.dumps(record))
    with pytest.raises(InputError, match="is damaged at"):
        read_result(tmp_path)
