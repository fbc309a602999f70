import inspect
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tcpverify
from tcpverify.settings import READERS
from tests.brief import briefly
from tests.tools import ROOT


def test_an_audit_returns_its_result_quietly_from_any_thread(project, capfd):
    with briefly(), ThreadPoolExecutor(1) as pool:  # where no signal handler can be set
        result = pool.submit(tcpverify.audit, project / "fail.py", only="hands", profile="quick").result()
    assert isinstance(result, tcpverify.Result)
    assert result.verdict == "fail"
    assert "hands.ace-low-straight" in {check.id for check in result.checks if check.status == "fail"}
    assert capfd.readouterr() == ("", "")
    assert not (project / "reports").exists()


def test_the_folder_is_written_and_signed_when_asked_for(project):
    from click.testing import CliRunner

    from tcpverify.cli import tcpverify as command

    assert CliRunner().invoke(command, ["keygen", "lab"]).exit_code == 0
    [public] = project.glob("lab*.pub")
    [private] = set(project.glob("lab*")) - {public}
    result = tcpverify.audit("pass.py", only=["spec"], out="out", customer="Acme", engine_files="fail.py", sign=private)
    written = json.loads((project / "out" / "result.json").read_text())
    assert (written["id"], written["parties"]["customer"]) == (result.id, "Acme")
    assert [file.path for file in result.engine.files if file.named] == ["fail.py"]
    assert CliRunner().invoke(command, ["verify", "out", "--key", str(public)]).exit_code == 0


@pytest.mark.parametrize(
    ("engine", "options", "complaint"),
    [
        (None, {}, "empty"),
        ("", {}, "empty"),
        ("gone.py", {}, "does not exist"),
        ("pass.py", {"only": ["hand"]}, "Did you mean hands"),
        ("pass.py", {"only": ""}, "only"),
        ("pass.py", {"profile": "fast"}, "profile"),
        ("pass.py", {"timeout": float("nan")}, "timeout"),
        ("pass.py", {"jobs": 0}, "jobs"),
        ("pass.py", {"sign": "key"}, "needs `out`"),
    ],
)
def test_bad_arguments_are_input_errors(project, engine, options, complaint):
    with pytest.raises(tcpverify.InputError, match=complaint):
        tcpverify.audit(engine, **options)


def test_the_package_and_the_unused_plugin_import_nothing_more():
    code = "import sys, pytest; old = set(sys.modules); import tcpverify.pytest_plugin; print(*set(sys.modules) - old)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()) == {"tcpverify", "tcpverify.pytest_plugin"}


def test_the_docs_list_all_that_is_public():
    api, ci = ((ROOT / "docs" / name).read_text() for name in ("api.md", "ci.md"))
    parameters = set(inspect.signature(tcpverify.audit).parameters)
    assert set(READERS) == parameters - {"headers"}
    assert parameters <= set(re.findall(r"`(\w+)`", api))
    assert set(READERS) <= set(re.findall(r"`(\w+)`", ci))
    assert all(f"`tcpverify.{name}`" in api for name in tcpverify.__all__)
