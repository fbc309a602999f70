from click.testing import CliRunner

from tcpverify.cli import rtp, tcpverify


def test_a_fault_in_the_tool_is_not_reported_as_the_games(monkeypatch):
    monkeypatch.setattr(rtp, "load_spec", lambda name: 1 / 0)
    done = CliRunner().invoke(tcpverify, ["rtp"])
    assert done.exit_code == 3
    assert "tcpverify itself" in done.stderr
