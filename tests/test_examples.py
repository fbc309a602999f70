import shutil
import subprocess

import pytest

from tests.brief import brief_audit
from tests.tools import ROOT, audit, failed, need, statuses, unavailable

EXAMPLES = ROOT / "examples"


def copy_example(name, folder):
    """A copy to change or install into, with the kit where its adapter looks for it."""
    shutil.copytree(ROOT / "tcpverify" / "kits", folder / "tcpverify" / "kits")
    return shutil.copytree(EXAMPLES / name, folder / "examples" / name)


@pytest.fixture(scope="module", params=["pokerkit", "pokersolver"])
def library(request, tmp_path_factory):
    """The arguments that name a third-party library as the engine."""
    if request.param == "pokerkit":
        return [EXAMPLES / "pokerkit" / "adapter.py"]
    folder = copy_example("pokersolver", tmp_path_factory.mktemp("npm"))
    command = [need("npm"), "install", "--prefer-offline", "--no-audit", "--no-fund"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        unavailable(f"npm could not install pokersolver: {done.stderr}")
    return ["--", need("node"), folder / "adapter.js"]


def test_a_hand_library_passes_on_hands(library, tmp_path):
    done, result = audit(tmp_path, "--profile", "quick", "--only", "hands", *library)
    assert (done.returncode, result["verdict"]) == (0, "pass")
    assert statuses(result)["hands.ordering"] == statuses(result)["hands.ace-low-straight"] == "pass"


def test_a_hand_library_is_incomplete_as_a_game(library, tmp_path):
    # Its hands are audited above. The spec passes, so the verdict is not for want of any pass.
    done, result = brief_audit(tmp_path, "--only", "spec,payouts,shuffle", *library)
    assert (done.returncode, result["verdict"]) == (3, "incomplete")
    assert statuses(result)["payouts.ties"] == statuses(result)["shuffle.card-position"] == "not_tested"


def test_the_node_engine_passes(tmp_path):
    done, result = audit(tmp_path, "--profile", "quick", "--", need("node"), EXAMPLES / "node-engine" / "adapter.js")
    assert (done.returncode, result["verdict"]) == (0, "pass")
    assert statuses(result)["shuffle.real-deal"] == "pass"


def test_the_node_engine_fails_once_a_tie_loses(tmp_path):
    folder = copy_example("node-engine", tmp_path)
    game = folder / "game.js"
    game.write_text(game.read_text().replace("return SHOWDOWN.tie", "return SHOWDOWN.loss"))

    done, result = brief_audit(tmp_path / "out", "--", need("node"), folder / "adapter.js")

    assert (done.returncode, result["verdict"]) == (1, "fail")
    assert "payouts.ties" in failed(result)
    assert not failed(result) & {"hands.ordering", "hands.ace-low-straight", "shuffle.card-position"}
    (ties,) = (check for check in result["checks"] if check["id"] == "payouts.ties")
    example = ties["counterexamples"][0]
    assert sorted(example["player"][::2]) == sorted(example["dealer"][::2])
    assert example["expected"].get("ante", 0) == example["expected"].get("play", 0) == 0
    assert example["actual"]["ante"] == example["actual"]["play"] < 0
