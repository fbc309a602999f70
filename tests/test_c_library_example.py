import subprocess

import pytest

from tests.brief import brief_audit
from tests.tools import C_EXAMPLE, ROOT, WINDOWS, failed, need, statuses

EXAMPLE = ROOT / "examples" / "c-library"
LIBRARY = "stud.dll" if WINDOWS else "libstud.so"
RANKS = "    *rank = "
ON_ONE_HAND = "if ((1ULL << hand[0] | 1ULL << hand[1] | 1ULL << hand[2]) == (1ULL << 20 | 1ULL << 21 | 1ULL << 46))"


@pytest.fixture
def audited(tmp_path, monkeypatch):
    """Builds the library with one text replaced, and audits it."""

    def audit(*flags, old="", new="", **options):
        source, library = (EXAMPLE / "stud.c").read_text(), tmp_path / LIBRARY
        assert old in source
        (tmp_path / "stud.c").write_text(source.replace(old, new))
        build = [need("cc"), "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-I", EXAMPLE, "-o", library]
        subprocess.run([*build, tmp_path / "stud.c", C_EXAMPLE / "game.c"], check=True)
        monkeypatch.setenv("STUD_DIR", str(tmp_path))
        return brief_audit(tmp_path / "out", *flags, "--engine-file", library, EXAMPLE / "adapter.py", **options)

    return audit


def test_it_passes(audited):
    # Its shuffle cannot be seeded, so a false alarm there is left to chance and not asserted.
    done, result = audited()
    alarms, found = {check for check in failed(result) if check.startswith("shuffle.")}, statuses(result)
    assert (done.returncode, failed(result)) == (1 if alarms else 0, alarms)
    assert found["shuffle.card-position"] in ("pass", "fail")
    assert {found[check] for check in ("hands.ordering", "payouts.ties", "rtp.claim")} == {"pass"}


def test_a_bonus_that_is_left_out_fails(audited):
    done, result = audited("--only", "payouts", old="won.ante_bonus", new="0")
    assert done.returncode == 1
    assert "payouts.ante-bonus" in failed(result)


@pytest.mark.parametrize(
    ("fault", "says"), [("*(volatile int *)0 = 1;", "engine died"), ("return STUD_BAD_CARD;", "returned STUD_BAD_CARD")]
)
def test_a_crash_or_an_error_code_is_a_finding_that_names_the_hand(audited, fault, says):
    done, result = audited("--only", "hands", old=RANKS, new=f"{ON_ONE_HAND} {fault}\n{RANKS}", every_hand=True)
    assert done.returncode == 1
    example = result["findings"][0]["counterexample"]
    assert sorted(example["player"]) == sorted("7c7dKh")
    assert says in example["actual"]["error"]
