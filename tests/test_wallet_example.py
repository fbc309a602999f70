import shutil

from tests.brief import brief_audit
from tests.tools import ROOT, audit, failed, statuses

EXAMPLE = ROOT / "examples" / "wallet-engine"


def test_its_rules_pass_with_the_wallet_tested(tmp_path):
    # Not the shuffle: a fair one fails now and then, by design.
    done, result = audit(tmp_path, "--profile", "quick", "--only", "hands,payouts", EXAMPLE / "adapter.py")
    assert done.returncode == 0, done.stdout
    assert statuses(result)["payouts.wallet"] == "pass"
    assert len((EXAMPLE / "adapter.py").read_text().splitlines()) < 30


def test_a_play_stake_that_is_never_debited_shows_in_the_wallet(tmp_path):
    copy = shutil.copytree(EXAMPLE, tmp_path / "engine", ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "table.py").write_text((copy / "table.py").read_text().replace("self._debit(self.ante)", "pass"))
    _, result = brief_audit(tmp_path / "out", "--only", "payouts", copy / "adapter.py")
    assert "payouts.wallet" in failed(result)
