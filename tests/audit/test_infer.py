"""`infer` writes a spec that loads, has the engine's rules, and says what it had to assume."""

import tomllib

from msgspec.structs import replace

from tcpverify.auditing.infer import infer
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import WagerRules
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.selftest.entry import silent
from tests.games import game
from tests.memory import BRIEF, STUD, fewer_hands, fewer_stakes, in_memory, offering


def inferred(folder, played, *functions, start=STUD):
    with fewer_hands(), fewer_stakes():
        found = infer(in_memory(lambda: offering(ReferenceEngine(played), "settle", *functions)), start, BRIEF, silent)
    (folder / "inferred.toml").write_text(found.text)
    spec = load_spec(str(folder / "inferred.toml")).spec
    assert (spec.rules, spec.pays, found.played.unexplained) == (played.rules, played.pays, [])
    return found, spec


def test_brag_is_told_as_brag_and_not_as_misread_hands(tmp_path):
    found, _ = inferred(tmp_path, game("three-card-brag"), "compare")
    assert found.played.sentence.startswith("This engine plays `three-card-brag`: ")
    assert found.assumptions == []
    assert not {"rounding_unit", "dealer_not_qualified"} & set(tomllib.loads(found.text)["rules"])


def test_the_usual_game_is_named_before_another_that_pays_the_same(tmp_path):
    printed = replace(STUD, pays=STUD.pays | {"pair_plus": STUD.pays["pair_plus"] | {"flush": 4}})
    played = replace(STUD, rules=replace(STUD.rules, ante_bonus_on_fold="lost"))
    found, _ = inferred(tmp_path, played, start=printed)
    assert found.played.sentence.startswith("This engine plays `three-card-stud`: a flush pays 3 to 1, not 4")


def test_a_progressive_is_written_with_what_was_assumed(tmp_path):
    table = game("progressive-table")
    played = replace(table, wager_rules={"progressive": replace(table.jackpot, meter=1_234_567)})
    start = replace(STUD, rules=replace(table.rules, rounding="up"), limits=table.limits)
    found, spec = inferred(tmp_path, played, start=start)
    assert spec.limits == table.limits
    assert spec.jackpot == WagerRules(stake=100, needs="ante_or_pair_plus", meter=1_234_567)
    assert [each.text for each in spec.assumptions] == found.assumptions
    for words in ("stake is taken to be 1.00", "Its top prize, 12,345.67,", "envy", "without Ante or Pair Plus"):
        assert words in " ".join(found.assumptions)
