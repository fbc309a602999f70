"""The JavaScript kit's types under the real compiler, and the starter that uses them."""

import re
import shutil
import subprocess

import pytest

from tests.tools import need, tcpverify
from tests.typescript.installed import HERE, install_typescript, modules


def tsc(folder, *words):
    command = [need("node"), modules() / "typescript/bin/tsc", "--strict", "--pretty", "false", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


@pytest.fixture(scope="module")
def errors():
    """What the compiler says of each file and line."""
    options = ["--noEmit", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess", "--noErrorTruncation"]
    done = tsc(HERE, *options, "--module", "preserve", "--target", "es2022", "right.ts", "wrong.ts")
    return {
        (file, int(line)): text
        for file, line, text in re.findall(r"^(\S+)\((\d+),\d+\): (.*(?:\n .*)*)", done.stdout, re.M)
    }


def test_each_wrong_adapter_is_refused_for_its_own_slip_and_nothing_else_is(errors):
    lines = enumerate((HERE / "wrong.ts").read_text(encoding="utf-8").splitlines(), 1)
    slips = {("wrong.ts", number): line.rpartition(" // ")[2] for number, line in lines if line.startswith("serve(")}
    assert errors.keys() == slips.keys()
    assert {place: errors[place] for place, words in slips.items() if words not in errors[place]} == {}


def test_the_types_name_all_that_the_kit_reads_from_an_adapter():
    kits = HERE.parent.parent / "tcpverify" / "kits"
    read = set(re.findall(r'adapter\.\w+\("(\w+)"', (kits / "tcpverify_kit.cjs").read_text(encoding="utf-8")))
    typed = set(re.findall(r"(\w+)\?:", (kits / "tcpverify_kit.d.cts").read_text(encoding="utf-8")))
    assert "cardFormat" in read
    assert read - typed == set()


def test_the_starter_compiles_and_passes_smoke_once_filled_in(tmp_path):
    audit = tmp_path / "audit"
    assert tcpverify("init", "--lang", "ts", audit).returncode == 0
    install_typescript(audit)
    shutil.copy(HERE / "engine.ts", tmp_path)
    adapter = (audit / "adapter.ts").read_text()
    for blank, filled in {
        '// import * as engine from "../src/your-engine"': 'import * as engine from "../engine"',
        'cardFormat: "Td"': 'cardFormat: "rank_suit"',
        "// makeCard:": "makeCard:",
        '// categoryCodes: { TRIPS: "three_of_a_kind" }': (
            'categoryCodes: ["high_card", "pair", "flush", "straight", "three_of_a_kind", "straight_flush"]'
        ),
        'todo("classify")': "engine.kind(hand)",
        'todo("strength")': "engine.score(hand)",
        'todo("qualifies")': "engine.qualifies(hand)",
        'todo("settle")': 'engine.pay(player, dealer, bets.ante, bets.pair_plus, decision === "fold")',
        'todo("shuffle")': "engine.shuffle()",
        'todo("playRound")': 'engine.play(bets.ante, bets.pair_plus, decision === "fold")',
    }.items():
        assert blank in adapter
        adapter = adapter.replace(blank, filled)
    (audit / "adapter.ts").write_text(adapter)

    checked = tsc(audit)
    assert checked.returncode == 0, checked.stdout
    tried = tcpverify("smoke", cwd=audit)
    assert tried.returncode == 0, tried.stdout + tried.stderr
    assert "rounds: ok" in tried.stdout
