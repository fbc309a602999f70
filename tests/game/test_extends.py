import hashlib
import re

import pytest

from tcpverify.auditing.heading import heading, now
from tcpverify.game.errors import InputError
from tcpverify.game.loader import built_in_specs, load_spec
from tcpverify.game.spec_files import MAX_BASES
from tests.brief import run

STUD = load_spec()
CHILD = 'extends = "base.toml"\nname = "Child"\n'


@pytest.fixture
def load(tmp_path):
    def load(child, base=None, **others):
        base = built_in_specs()["progressive-table"].read_text() if base is None else base
        for name, text in {"child": child, "base": base, **others}.items():
            (tmp_path / f"{name}.toml").write_text(text)
        return load_spec(str(tmp_path / "child.toml"))

    return load


def test_a_variant_is_a_few_lines_and_takes_nothing_that_its_base_printed(load):
    spec = load('Extends = "Three Card Stud"\nname = "Richer"\n[Pays."Pair Plus"]\nFlush = 4').spec
    assert spec.pays == STUD.spec.pays | {"pair_plus": STUD.spec.pays["pair_plus"] | {"flush": 4}}
    assert (spec.rules, spec.table, spec.assumptions) == (STUD.spec.rules, STUD.spec.table, STUD.spec.assumptions)
    assert all((STUD.spec.claims, STUD.spec.description, load_spec("progressive-table").spec.examples))
    assert load(CHILD).spec.examples == ()
    assert (spec.name, spec.claims, spec.examples, spec.description) == ("Richer", (), (), "")


def test_a_key_or_a_table_is_removed_or_replaced_whole(load):
    remove = 'remove = ["pays.progressive", "Wagers.Progressive", "limits.max", "pays.ante-bonus"]\n'
    spec = load(CHILD + remove + "[pays.ante_bonus]\nstraight_flush = 9").spec
    assert (spec.wagers, spec.pays["ante_bonus"]) == (("ante", "pair_plus"), {"straight_flush": 9})
    assert (spec.limits.min, spec.limits.max) == (500, None)
    assert [each.about for each in spec.assumptions] == [("limits", "wagers.progressive")]


def test_an_assumption_goes_when_its_key_is_stated_anew(load):
    base = built_in_specs()["three-card-brag"].read_text()
    one = CHILD + 'assumptions = [{ text = "Ours." }]\n[rules]\npair_plus_on_fold = "paid"\n'
    assert len(load(one, base).spec.assumptions) == 2
    assert [each.text for each in load(one + 'ante_bonus_on_fold = "paid"', base).spec.assumptions] == ["Ours."]


def test_a_path_starts_from_the_file_that_holds_it(load, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/middle.toml").write_text('extends = "../base.toml"\n[table]\nhands = 2')
    loaded = load("extends = 'sub\\middle.toml'\nname = 'Child'")
    assert (loaded.spec.table.hands, loaded.spec.jackpot.seed, len(loaded.files)) == (2, 100_000, 3)


def test_a_result_names_every_file_and_its_digest_follows_each(load, tmp_path):
    first = load(CHILD)
    digests = [hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() for name in ("child.toml", "base.toml")]
    info = heading(now(), "quick", ["spec"], first).spec
    assert [file.sha256 for file in info.files] == digests
    assert info.sha256 == hashlib.sha256(f"{digests[0]}\n{digests[1]}\n".encode()).hexdigest()
    assert load(CHILD, (tmp_path / "base.toml").read_text() + "# touched").sha256 != first.sha256
    assert load_spec(str(tmp_path / "base.toml")).files == ()
    assert run("audit", "--only", "spec", "--spec", tmp_path / "child.toml", "--out", tmp_path / "out").returncode == 0
    assert digests[0] in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_init_does_not_copy_a_spec_away_from_its_base(load, tmp_path):
    load(CHILD)
    done = run("init", "--lang", "python", "--spec", tmp_path / "child.toml", tmp_path / "new")
    assert (done.returncode, (tmp_path / "new").exists()) == (2, False)
    assert "base.toml" in done.stderr


INFERRED = 'extends = "three-card-stud"\nname = "Base"\ninferred = true'


@pytest.mark.parametrize(
    ("child", "base", "says"),
    [
        ('extends = "base.toml"', None, "child.toml: name: missing"),
        (CHILD + "[rules]\ntye = 1", None, "child.toml: rules.tye: unknown key"),
        (CHILD + "[rules]\ntie = 'push'", "format = 1\n[rules]\ntye = 1", "base.toml: rules.tye: unknown key"),
        (CHILD + "[rules]\ntie = 'push'\nTie = 'push'", None, "child.toml: rules.Tie: repeats rules.tie"),
        (CHILD + "[wagers.pair_plus]\nstake = 500", None, "base.toml: wagers.pair_plus.max: cannot go with"),
        (CHILD, "format = 2", "base.toml: format: this tcpverify reads format 1"),
        (CHILD, "tie: push", "base.toml: line 1 is not valid TOML"),
        (CHILD, 'extends = "child.toml"', "child.toml would extend itself"),
        ('extends = "./child.toml"', None, "would extend itself"),
        ('extends = "gone.toml"', None, "gone.toml: no such spec file"),
        ('extends = "."', None, "is not an ordinary file"),
        ('extends = ["base.toml"]', None, "extends: needs some text"),
        ('remove = "limits"', None, "remove: nothing is inherited"),
        (
            CHILD + 'remove = ["limits.mx"]',
            None,
            "remove[1]: 'limits.mx' is not inherited, so it cannot be removed. Did",
        ),
        (CHILD + 'remove = "limits.max.max"', None, "is not inherited"),
        (CHILD + "inferred = false", INFERRED, "base.toml was inferred from an engine"),
        (CHILD + 'remove = "Inferred"', INFERRED, "is inferred too"),
    ],
)
def test_a_refusal_names_the_file_that_holds_the_key(load, child, base, says):
    with pytest.raises(InputError, match=re.escape(says)):
        load(child, base)


def test_inferred_is_inherited(load):
    assert load(CHILD, INFERRED).spec.inferred


def test_the_depth_is_limited(load):
    chain = {f"b{number}": f'extends = "b{number - 1}.toml"' for number in range(2, MAX_BASES + 1)}
    chain["b1"] = 'extends = "three-card-stud"'
    assert len(load(f'name = "x"\nextends = "b{MAX_BASES - 1}.toml"', **chain).files) == MAX_BASES + 1
    with pytest.raises(InputError, match=f"at most {MAX_BASES} others"):
        load(f'name = "x"\nextends = "b{MAX_BASES}.toml"')
