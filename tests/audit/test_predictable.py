"""`shuffle.predictable` from the cards alone, through each source. tests/generators has the real runtimes."""

import os
import random
import time
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import msgspec
import pytest

from tcpverify.auditing.decks import audit_decks
from tcpverify.evidence import profiles
from tcpverify.game.cards import CARDS
from tcpverify.reference.table import TableEngine
from tcpverify.report import clauses
from tcpverify.selftest.shuffling import KeyedRandom
from tcpverify.sources.logs.decks import DeckFile
from tcpverify.sources.logs.source import ExportedFile
from tests.memory import BRIEF, STUD, audited_at, check_of, in_memory, offering

FEW = BRIEF._replace(decks=1_000)
PYTHON = "they come from Python's random module, seeded"


def deck_of(generator):
    deck = list(CARDS)
    generator.shuffle(deck)
    return deck


def milliseconds():
    return time.time_ns() // 1_000_000


def shuffling(make_generator, cards=52):
    def adapter():
        generator = make_generator()
        return SimpleNamespace(shuffle=lambda: deck_of(generator)[:cards])

    return in_memory(adapter)


def judged(target, *areas, profile=FEW):
    result = audited_at(target, "shuffle", *areas, profile=profile, foretell=True)
    return result, check_of(result, "shuffle.predictable")


def randomness_clauses(result):
    found = [(each, c) for each in clauses.shown(result) for c in each.clauses if "unpredictable" in c.checks]
    return {clauses.support(result, *pair).status for pair in found}


def test_a_proof_names_the_generator_and_the_remedy_but_not_the_seed():
    seeds = []
    result, check = judged(shuffling(lambda: seeds.append(milliseconds()) or random.Random(seeds[-1])))
    assert (result.verdict, check.status) == ("fail", "fail")
    assert check.detail == (
        f"The cards can be predicted: {PYTHON} from the time in milliseconds. "
        "From 2 decks we foretold the next 100. Use secrets.SystemRandom instead."
    )
    assert not any(str(seed).encode() in msgspec.json.encode(result) for seed in seeds)
    assert randomness_clauses(result) == {"fail"}


def test_a_pass_lists_what_was_tried_and_ticks_no_clause():
    result, check = judged(shuffling(KeyedRandom))
    assert check.status == "pass"
    for words in ("does not show that the generator is strong", "java.util.Random", "glibc's rand", "milliseconds"):
        assert words in check.detail
    assert randomness_clauses(result) == {"not_tested"}


def test_six_cards_are_too_few_to_pass_and_the_check_is_optional():
    _, check = judged(shuffling(KeyedRandom, cards=6))
    assert (check.status, check.required) == ("not_tested", False)
    assert "not whole decks" in check.detail


@pytest.mark.parametrize("cards", [52, 6])
def test_a_fit_is_no_finding_if_the_later_cards_do_not_follow(cards):
    def two_weak_decks():
        weak, secure, made = random.Random(42), KeyedRandom(), count()
        return SimpleNamespace(shuffle=lambda deck: (weak if next(made) < 1 + (cards == 6) else secure).shuffle(deck))

    assert judged(shuffling(two_weak_decks, cards))[1].status != "fail"


def test_other_draws_between_the_decks_do_not_hide_the_seed():
    def drawing_ids():
        generator = random.Random(7)
        return SimpleNamespace(shuffle=lambda deck: [generator.shuffle(deck), generator.randrange(10**40)])

    assert "From 1 deck we listed " in judged(shuffling(drawing_ids))[1].detail


def test_a_table_is_caught_by_its_hands_and_named_as_the_source():
    def adapter():
        generator, engine = random.Random(milliseconds()), TableEngine(STUD)
        offered = offering(engine, "open_table")
        engine.shuffle = lambda: deck_of(generator)
        return offered

    _, check = judged(in_memory(adapter), "table", profile=FEW._replace(table_rounds=50, most_rounds=50))
    assert check.detail.startswith(f"The cards at the table can be predicted: {PYTHON} from the time in milliseconds.")


def test_a_server_that_started_some_minutes_ago_is_caught_by_its_first_decks():
    shared = random.Random(int(time.time()) - 600)
    _, check = judged(replace(shuffling(lambda: shared), kind="http"))
    assert f"{PYTHON} from a number close to the time in seconds." in check.detail


def test_an_interrupted_search_is_no_pass(monkeypatch):
    target = shuffling(KeyedRandom)
    monkeypatch.setattr("tcpverify.judge.foretelling.states.proof_by_state", lambda *_: target.interrupt.set())
    result, check = judged(target)
    assert (result.verdict, check.status) == ("incomplete", "not_tested")


def exported(folder, decks, saved):
    (path := folder / "decks.txt").write_text("\n".join(map(" ".join, decks)))
    os.utime(path, (saved, saved))
    return check_of(audit_decks(DeckFile(ExportedFile(str(path))), lambda *_: None), "shuffle.predictable")


def test_a_file_is_searched_back_from_when_it_was_saved(tmp_path, monkeypatch):
    generator = random.Random(1_700_000_000)
    decks = [deck_of(generator) for _ in range(40)]
    assert f"{PYTHON} from a number close to the time in seconds. From 2 decks we foretold the next 38." in (
        exported(tmp_path, decks, 1_700_001_000).detail
    )
    monkeypatch.setattr(profiles, "OF_A_FILE", FEW.search)
    too_late = exported(tmp_path, decks, 1_800_000_000)
    assert too_late.status == "pass"
    assert "the time in seconds (for 1 hour)" in too_late.detail


def test_a_few_decks_are_too_few_to_pass(tmp_path, monkeypatch):
    monkeypatch.setattr(profiles, "OF_A_FILE", FEW.search)
    check = exported(tmp_path, [deck_of(KeyedRandom()) for _ in range(2)], 0)
    assert (check.status, check.detail) == ("not_tested", "It takes 30 sound decks, and we had 2 decks.")
