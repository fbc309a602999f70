import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from check_jsonschema import main as check_jsonschema
from click.testing import CliRunner
from ruamel.yaml import YAML

from tcpverify.engines.launch import PYTHON_KIT
from tests.tools import ROOT, need

ACTION, GITLAB = (YAML(typ="safe").load(ROOT / name) for name in ("action.yml", "ci/gitlab-job.yml"))
SETTINGS = 'only = "hands"\nprofile = "quick"\n'


def shell(script, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [need("bash"), "-eo", "pipefail", "-c", script]
    return subprocess.run(command, env=os.environ | variables | {"PATH": path}, capture_output=True, check=False)


def run_action(folder, **inputs):
    """Runs the audit step as a runner would; gives its exit code, outputs and summary."""
    [step] = (step for step in ACTION["runs"]["steps"] if step.get("id") == "audit")
    given = {f"${{{{ inputs.{name} }}}}": inputs.get(name, "") for name in ACTION["inputs"]}
    outputs, summary = folder / "outputs", folder / "step-summary"
    outputs.touch()
    summary.touch()
    done = shell(
        step["run"],
        **{name: given[value] for name, value in step["env"].items()},
        GITHUB_ACTION_PATH=str(ROOT),
        GITHUB_OUTPUT=str(outputs),
        GITHUB_STEP_SUMMARY=str(summary),
        RUNNER_TEMP=str(folder),
    )
    return done.returncode, dict(line.split("=", 1) for line in outputs.read_text().splitlines()), summary.read_text()


@pytest.mark.parametrize(
    ("file", "schema"),
    [
        ("action.yml", "github-actions"),
        ("ci/github-workflow.yml", "github-workflows"),
        ("ci/gitlab-job.yml", "gitlab-ci"),
    ],
)
def test_each_recipe_fits_its_hosts_schema(file, schema):
    done = CliRunner().invoke(check_jsonschema, ["--builtin-schema", f"vendor.{schema}", str(ROOT / file)])
    assert done.exit_code == 0, done.output


def test_no_recipe_uses_a_release_that_runs_on_node_20():
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "upload-artifact": 6}
    recipes = "".join((ROOT / file).read_text() for file in ("action.yml", "ci/github-workflow.yml"))
    used = re.findall(r"uses: actions/([\w-]+)@v(\d+)", recipes)
    assert {name for name, _ in used} == set(first_on_node_24)
    assert [name for name, release in used if int(release) < first_on_node_24[name]] == []


def test_no_input_is_pasted_into_a_script():
    assert not [step for step in ACTION["runs"]["steps"] if "${{" in step.get("run", "")]


@pytest.mark.parametrize(("verdict", "code"), [("pass", 0), ("fail", 1), ("incomplete", 3)])
def test_the_action_ends_as_the_audit_does_and_keeps_its_report(project, verdict, code):
    engine = (project / f"{verdict}.py").rename("it's $(touch made) *.py")
    status, outputs, summary = run_action(project, engine=str(engine), only="hands", profile="quick")
    assert (status, outputs["verdict"]) == (code, verdict)
    assert summary.startswith(f"## tcpverify: {verdict.upper()} (hands only)")
    assert {"junit.xml", "report.html"} <= set(os.listdir(outputs["folder"]))
    assert not (project / "made").exists()


@pytest.mark.parametrize("engine", ["", "--help"])
def test_the_action_fails_with_no_engine(project, engine):
    status, outputs, _ = run_action(project, engine=engine, only="spec")
    assert (status, outputs) == (2, {})


def arguments(monkeypatch, **inputs):
    [step] = (step for step in ACTION["runs"]["steps"] if step.get("id") == "audit")
    for variable, source in step["env"].items():
        monkeypatch.setenv(variable, inputs.pop(source.removeprefix("${{ inputs.").removesuffix(" }}"), ""))
    assert not inputs
    return runpy.run_path(str(ROOT / "ci" / "action.py"))["arguments"]("DIR")


def test_each_input_becomes_its_flag(monkeypatch):
    flags = ("api", "config", "spec", "profile", "only", "accept", "supersedes")
    assert arguments(monkeypatch, **dict.fromkeys(flags, "a b"), jurisdiction="gb, mt\n'a, b.toml'") == [
        *("audit", "--require-engine", *(f"--{flag}=a b" for flag in flags)),
        *("--jurisdiction=gb", "--jurisdiction=mt", "--jurisdiction=a, b.toml", "--out", "DIR"),
    ]
    logged = arguments(monkeypatch, subcommand="log", args="'a b.csv' #2.csv \\\r\n  --tester $USER\n")
    assert logged == ["log", "a b.csv", "#2.csv", "--tester", "$USER", "--out", "DIR"]


@pytest.mark.parametrize(
    ("inputs", "complaint"),
    [
        ({"command": "node 'a"}, "command input cannot be split into words: no closing quotation"),
        ({"subcommand": "rtp"}, "one of audit, log, shuffle"),
        ({"args": "-- node a.js"}, "in the command input"),
        ({"subcommand": "log", "engine": "a.py"}, "log takes no engine"),
    ],
)
def test_bad_inputs_are_refused_by_name(monkeypatch, capsys, inputs, complaint):
    with pytest.raises(SystemExit, match="2"):
        arguments(monkeypatch, **inputs)
    assert complaint in capsys.readouterr().err


def test_a_command_is_words_and_never_shell(project):
    words = [sys.executable, str(PYTHON_KIT), "it's $(touch made);.py"]
    (project / "pass.py").rename(words[-1])
    command = f'{shlex.join(words[:2])} "{words[-1]}"'
    status, outputs, _ = run_action(project, command=command, only="spec", args="--out other --tester 'Q A'")
    result = json.loads(Path(outputs["folder"], "result.json").read_text())
    assert (status, result["engine"]["name"], result["parties"]["tester"]) == (0, "Tiny *engine*", "Q A")
    assert not (project / "made").exists()


@pytest.mark.parametrize(("engine", "code"), [('engine = "fail.py"', 1), ("", 2)])
def test_the_gitlab_job_audits_the_engine_in_the_settings(project, engine, code):
    (project / "tcpverify.toml").write_text(SETTINGS + engine)
    job = GITLAB["tcpverify"]
    assert shell("\n".join(line for line in job["script"] if "pip install" not in line)).returncode == code
    kept = [job["artifacts"]["reports"]["junit"], job["artifacts"]["paths"][0] + "summary.md"]
    assert [(project / path).is_file() for path in kept] == [bool(engine)] * 2
