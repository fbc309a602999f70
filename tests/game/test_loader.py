import hashlib
import random
import re
import subprocess
import sys

import pytest

from tcpverify.game.errors import InputError
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.game.spec import Assumption, Claim, Example, Limits, Rules, TableRules, WagerRules
from tcpverify.game.wagers import PRIZE_LINES
from tests.tools import ROOT

MANUAL = (ROOT / "docs/specs.md").read_text(encoding="utf-8")
SAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "house.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_spec(str(path)).spec

    return load


def edited(old, new):
    assert old in SAMPLE
    return SAMPLE.replace(old, new, 1)


TIED = '[wagers.pair_plus]\nequals = "ante"\n'
EQUAL_STAKES = edited("pair_plus = 500", "pair_plus = 1000")


def test_a_side_bet_may_be_tied_to_the_ante(load):
    assert load(SAMPLE).equal_to_ante == load(SAMPLE + "[wagers.pair_plus]").equal_to_ante == ()
    alone = '[[examples]]\nbets = { pair_plus = 7 }\nplayer = "Jh 9h 5h"\nnet = 21\n'
    assumed = '[[assumptions]]\ntext = "As on the felt."\nabout = "wagers.pair_plus"\n'
    assert load(EQUAL_STAKES + alone + assumed + TIED).equal_to_ante == ("pair_plus",)
    assert load(EQUAL_STAKES + '[Wagers."Pair Plus"]\nEquals = "Ante"') == load(EQUAL_STAKES + TIED)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (SAMPLE + TIED, "examples[1].bets.pair_plus: 500 is not the Ante's 1000"),
        (
            EQUAL_STAKES + TIED.replace("pair_plus", "pair_plos"),
            "wagers.pair_plos: unknown key. Did you mean pair_plus?",
        ),
        (EQUAL_STAKES + TIED.replace("pair_plus", "prime"), "wagers.prime: this spec has no Prime wager"),
        (EQUAL_STAKES + TIED.replace("pair_plus", "ante"), "wagers.ante.equals: only a side bet"),
        (EQUAL_STAKES + TIED.replace("ante", "play"), "wagers.pair_plus.equals: cannot be 'play'"),
        (EQUAL_STAKES + TIED.replace("wagers", "wager_rules"), "wager_rules: unknown key"),
    ],
    ids=["example", "unknown", "absent", "ante", "value", "field"],
)
def test_a_tie_to_the_ante_that_cannot_be_meant(load, text, says):
    with pytest.raises(InputError, match=re.escape(says)):
        load(text)


def test_the_order_of_decisions(load):
    assert load(SAMPLE).table.decision_order == "by_seat"
    assert load(SAMPLE + '[table]\ndecision_order = "Any"').table.decision_order == "any"
    with pytest.raises(InputError, match=r"table\.decision_order: cannot be 'left'\. Use one of: by_seat, any"):
        load(SAMPLE + '[table]\ndecision_order = "left"')


def test_built_in_games():
    assert list(built_in_specs()) == [
        *("casino-table", "multi-hand", "progressive-table"),
        *("six-card-royal", "three-card-brag", "three-card-stud"),
    ]
    stud, multi, table = load_spec(), load_spec("Multi Hand").spec, load_spec("casino-table").spec
    assert stud.source == "three-card-stud"
    assert stud.sha256 == hashlib.sha256(built_in_specs()[stud.source].read_bytes()).hexdigest()
    assert stud.spec.claims == (Claim("92.72%"),)
    assert list(multi.pays["pair_plus"].values()) == [40, 30, 6, 4, 1]
    assert (multi.rules.pair_plus_on_fold, multi.table.hands) == ("lost", 3)
    assert table.limits == Limits(500, 10000)
    assert [example.net for example in table.examples if example.erratum] == [2000, 3000]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_as_editors_save_it(load, encoding, newline):
    text = edited("House Game", "Café")
    assert load(text.replace("\n", newline).encode(encoding)) == load(text)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("= 40", f'= "{odds}"') for odds in ("40:1", "40 : 1", "40 To 1", "41 for 1", "40/1", "40-to-1")),
        *(('"92.72%"', rtp) for rtp in ('"92,72 %"', "92.72", '"92.72"', '"92,72\u202f%"')),
        *(('"Q"', f'"{rank}"') for rank in ("q", "Queen", "Q-high", "queen high or better")),
        ("pair = 1", 'pair = "even money"'),
        ("[pays.pair_plus]", '[PAYS."Pair Plus"]'),
        ("three_of_a_kind", "Three-Of-A-Kind"),
        ('"push"', '" PUSH"'),
        ('"Jh 9h 5h"', '["J♥", "H9", "5H"]'),
        ("[[claims]]", "[claims]"),
    ],
)
def test_as_people_type_it(load, old, new):
    assert load(edited(old, new)) == load(SAMPLE)


@pytest.mark.parametrize(("typed", "kept"), [("92.70", "92.70%"), ("93", "93%"), ('"92,700"', "92.700%")])
def test_a_claim_keeps_its_digits(load, typed, kept):
    assert load(edited('"92.72%"', typed)).claims[0].rtp == kept


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tie =", "tye =", "rules.tye: unknown key. Did you mean tie?"),
        ("[pays.pair_plus]", "[pays.pairplus]", "Did you mean pair_plus?"),
        ("[[claims]]", "[[claim]]", "Did you mean claims?"),
        ('"push"', '"psuh"', "rules.tie: cannot be 'psuh'. Did you mean push?"),
        ("pair = 1", "pair = 1\nPAIR = 2", "PAIR: repeats pays.pair_plus.pair"),
        ("pair = 1", "pair = 1\npair = 2", "each key and each [table] once"),
        ('pair_plus_on_fold = "paid"', "", "rules.pair_plus_on_fold: missing"),
        ("format = 1", "", "format: missing"),
        ("format = 1", "jackpot = 1\nformat = 2", "reads format 1, not 2"),
        ("straight = 6", "", "pays.pair_plus.straight: missing"),
        ("straight_flush = 40", "", "pays.pair_plus.straight_flush: missing"),
        ("[[claims]]", "[pays.prime]\n[[claims]]", "pays.prime: is empty"),
        *(
            ("= 40", f"= {odds}", "straight_flush: cannot be")
            for odds in ('"3:0"', "1.555", "-1", "true", '"0 for 1"', "1000001", "nan", '"1.000"', "[40]")
        ),
        ("= 40", "= 40:1", "in quotes"),
        ('"push"', "“push”", "straight quotes"),
        *(('"push"', path, "single quotes") for path in (r'"C:\Users\push"', r'"bin\Release"')),
        ("ante = 1000", "ante = 5.00", "examples[1].bets.ante: money is in whole minor units"),
        ("[[claims]]", "[limits]\nmin = 5.00\n[[claims]]", "write 500."),
        ("[[claims]]", "[limits]\nmin = 9\nmax = 5\n[[claims]]", "limits.min: 9 is above"),
        ('"92.72%"', "0.9272", 'Did you mean "92.72%"?'),
        ('wager = "pair_plus"', 'wager = "prime"', "no Prime wager"),
        ('wager = "pair_plus"', 'basis = "total"', "must name its wager"),
        ("Jh 9h 5h", "Jh Jh 5h", "three different cards"),
        ("2d 2s 3h", "2d 2s 5h", "already holds 5h"),
        ('decision = "play"', "", "decision: missing"),
        ("ante = 1000, pair_plus", "pair_plus", "no decision without an Ante"),
        ("lines =", "# lines =", "states no result"),
        ("House Game", "\\u001b[2J", "control character"),
        ("[[claims]]", '[[assumptions]]\ntext = "a"\nabout = "rules.ties"\n[[claims]]', "mean rules.tie?"),
    ],
)
def test_a_refusal_names_the_file_the_key_and_the_fix(load, old, new, message):
    with pytest.raises(InputError, match=rf"house\.toml: .*{re.escape(message)}"):
        load(edited(old, new))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        pytest.param("#" * 300_000, "256 KiB", id="size"),
        pytest.param("a = " + "[" * 100_000, "nested", id="brackets"),
        pytest.param("a." * 100_000 + "a = 1", "nested", id="dots"),
        pytest.param("format = " + "9" * 5000, "digits", id="digits"),
        pytest.param("format = 0x" + "f" * 5000, "that long", id="hex"),
        pytest.param(SAMPLE + "[[claims]]\nrtp = 90\n" * 200, "at most 200", id="entries"),
        pytest.param(b"PK\3\4\0\0", "not a text file", id="zip"),
    ],
)
def test_limits(load, content, message):
    with pytest.raises(InputError, match=message):
        load(content)


def test_brackets_in_text_are_not_nesting(load):
    assert load(edited('"House Game"', f'"{"[." * 40}" # {"{" * 40}')).name == "[." * 40


def test_a_name_that_finds_no_spec_or_two(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "multi-hand").write_text(SAMPLE)
    assert load_spec("./multi-hand").spec.name == "House Game"
    for name, message in [("multihand", "mean multi-hand"), (".", "cannot be read"), ("multi-hand", "both")]:
        with pytest.raises(InputError, match=message):
            load_spec(name)


def test_a_value_of_any_type_is_read_or_refused(load):
    lines = built_in_specs()["casino-table"].read_text().splitlines()
    values = ["[]", "[[1]]", "{}", "{a=1}", "true", "2020-01-01", "inf", '""', "-1", '"x"', "1e400"]
    rng = random.Random(0)
    keyed = [number for number, line in enumerate(lines) if " = " in line]
    refused = 0
    for number in rng.choices(keyed, k=200):
        line = f"{lines[number].split(' = ')[0]} = {rng.choice(values)}"
        try:
            load("\n".join([*lines[:number], line, *lines[number + 1 :]]))
        except InputError:
            refused += 1
    assert refused > 150


def test_loading_imports_nothing_heavy():
    code = "import sys, tcpverify.game.loader as m; m.load_spec(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=False).returncode == 0


def test_the_manual_names_every_key():
    tables = (Rules, Limits, WagerRules, TableRules, Claim, Example, Assumption)
    keys = {key for table in tables for key in table.__struct_fields__}
    keys |= {*PRIZE_LINES, *(hand for line in PRIZE_LINES.values() for hand in line.grading.categories[1:])}
    assert keys - set(re.findall(r"`(\w+)`", MANUAL)) == set()
