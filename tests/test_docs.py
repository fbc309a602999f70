"""The manual is true: its commands run, its links lead somewhere and its generated pages are current."""

import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from scripts.reference_pages import PAGES as GENERATED
from tcpverify.cli import tcpverify
from tcpverify.game.cards import CARDS
from tcpverify.judge.checks.registry import all_checks
from tcpverify.result import model
from tcpverify.selftest.shuffling import KeyedRandom
from tests.tools import ROOT, need, pytest_environment, statuses

PAGES = ["README.md", "examples/README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
NUMBER = re.compile(r"\d+(?:[,.]\d+)*")
CALL = re.compile(r"(?:^(?:\w+=\S+ )*|[|&;] )(?:tcpverify|\./dev(?! test| lint)) (.*)")

# Every other command in an sh block is run. Those here that call tcpverify are still parsed.
NOT_RUN = {
    r"^\./dev (test|lint)": "it would run this suite again, or the linters",
    r"^pip install|^uv pip|tcpverify-env": "it changes the environment; test_packaging.py installs the package",
    r"npm install|examples/pokersolver": "it needs the registry; test_examples.py installs and audits this library",
    r"examples/pokerkit": "it is slow, and test_examples.py runs the same audit",
    r"examples/(game-server|websocket-game)": "a server runs until it is stopped, and its audit needs it running",
    r"build/java": "it is slow, and test_java_example.py compiles and audits the same files",
    r"build/csharp": "it is slow, and test_csharp_example.py builds and audits the same files",
    r"https?://": "there is no such server; tests/engines has its own",
    r"python (-m )?benchmarks": "a benchmark takes minutes",
    r"scripts\.reference_pages": "it writes into the checkout; the pages are compared below",
    r"^tcpverify selftest( --profile full)?$": "it takes minutes; tests/selftest runs the entries",
}
# A fair log is `incomplete` once in 100, so the page's test reads what chance cannot change.
LEFT_TO_CHANCE = "tcpverify log play.csv --spec game.toml"
# One area shows that a command works, and other tests audit the same engines in earnest. Pages not listed audit the
# spec, which still needs the engine to start and to answer `hello`.
NARROWED = {"docs/report.md": "payouts"}


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [body for marked, body in FENCE.findall(read(page)) if marked == language]


def commands(page):
    """Each command of the page's sh blocks, with the exit code that its comment gives."""
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        command, _, comment = f" {line}".partition(" # ")
        if command.strip():
            code = re.search(r"exits (\d)", comment)
            yield command.strip(), int(code[1]) if code else 0


def runnable(page):
    return [(command, code) for command, code in commands(page) if not any(re.search(p, command) for p in NOT_RUN)]


def parse(arguments):
    name, *rest = shlex.split(re.split(r" (?:\|\|?|&&|>>?) ", arguments)[0])
    command = tcpverify.get_command(click.Context(tcpverify), name)
    assert command, f"There is no command {name}."
    command.make_context(name, rest)


def quickened(command, page):
    command = re.sub(r"^\./dev ", "tcpverify ", command)  # ./dev would first install into the scratch copy
    if command.startswith("pytest "):
        return f"{command} --tcpverify-profile=quick --tcpverify-only=spec"
    if "tcpverify audit" not in command:
        return command
    only = "" if "--only" in command else f" --only {NARROWED.get(page, 'spec')}"
    return re.sub(r" --profile \w+", "", command).replace("tcpverify audit", f"tcpverify audit --profile quick{only}")


def with_own_server(command):
    """Has a new API file name the test's server, and not whatever listens on the starter's port."""
    if not command.startswith("tcpverify init --api"):
        return command
    file = f"{command.split()[-1]}/api.toml"
    return f"""{command} && sed "s|^url = .*|url = '$GAME_URL'|" {file} > edited && mv edited {file}"""


def export_decks(folder):
    shuffler = KeyedRandom(0)
    decks = [shuffler.sample(range(52), 52) for _ in range(1000)]
    (folder / "decks.csv").write_text("".join(",".join(CARDS[card] for card in deck) + "\n" for deck in decks))
    numbered = "".join(" ".join(map(str, deck)) + "\n" for deck in decks)
    (folder / "numbered.txt.gz").write_bytes(gzip.compress(numbered.encode()))


def set_up_as_a_vendor(folder):
    """The page's own settings, and the files that they and its commands name."""
    need("node")
    (folder / "tcpverify.toml").write_text(blocks("docs/ci.md", "toml")[0])
    (folder / "adapter.cjs").write_text('require("./examples/node-engine/adapter.js");')
    (folder / "dist").mkdir()
    shutil.copy(folder / "examples/node-engine/game.js", folder / "dist/engine.js")
    shutil.copy(folder / "specs/three-card-stud.toml", folder / "game.toml")
    shutil.copytree(folder / "examples/wallet-engine", folder, dirs_exist_ok=True)


def file_two_reports(folder):
    """The reference engine has no finding to accept, so the page's file is left empty."""
    for month in ("march", "april"):
        shutil.copytree(ROOT / "reports/samples/fail", folder / "reports" / month)
    (folder / "accepted.toml").touch()


@contextmanager
def example_server():
    """Yields its address, on a free port."""
    command = [sys.executable, ROOT / "examples/game-server/server.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


def results(folder):
    return [json.loads(path.read_text(encoding="utf-8")) for path in folder.glob("reports/*/result.json")]


def report_is_where_promised(folder):
    assert len(list(folder.glob("*-audit/reports/*/report.html"))) == 1


def log_was_read_and_settled(folder):
    (result,) = (each for each in results(folder) if each["profile"] == "log")
    assert [(each["rows"], each["unreadable"]) for each in result["inputs"]] == [(20_000, 0)]
    assert statuses(result)["payouts.logged-rounds"] == statuses(result)["payouts.possible-rounds"] == "pass"


def finding_is_as_quoted(folder):
    (result,) = results(folder)
    (finding,) = result["findings"]
    assert f"{finding['id']} ({finding['check']}): {finding['sentence']}" in read("docs/report.md")


BEFORE = {
    "docs/logs.md": export_decks,
    "docs/ci.md": set_up_as_a_vendor,
    "docs/filing.md": file_two_reports,
}
AFTER = {
    "docs/servers.md": report_is_where_promised,
    "docs/libraries.md": report_is_where_promised,
    "docs/logs.md": log_was_read_and_settled,
    "docs/report.md": finding_is_as_quoted,
}


@pytest.mark.parametrize("page", [page for page in PAGES if runnable(page)])
def test_the_commands_of_a_page_run_in_order(page, tmp_path):
    for folder in ("examples", "specs", "tcpverify/kits"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("node_modules", "__pycache__"))
    if page in BEFORE:
        BEFORE[page](tmp_path)
    script = ["set -o pipefail"]
    for command, code in runnable(page):
        for program in re.findall(r"(?:^| )(node|cc) ", command):
            need(program)
        allowed = "0|1|3" if command == LEFT_TO_CHANCE else code
        script += [
            f"echo {shlex.quote('$ ' + command)}",
            with_own_server(quickened(command, page)),
            f'status=$?; case $status in {allowed}) ;; *) echo "exited $status, not {code}"; exit 1;; esac',
        ]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with example_server() if page == "docs/servers.md" else nullcontext("") as url:
        done = subprocess.run(
            [need("bash"), "-c", "\n".join(script)],
            cwd=tmp_path,
            env={**pytest_environment(), "PATH": path, "GAME_URL": url},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
    assert done.returncode == 0, done.stdout[-3000:]
    assert "Traceback" not in done.stdout, done.stdout
    if page in AFTER:
        AFTER[page](tmp_path)


@pytest.mark.parametrize("page", [page for page in PAGES if any(CALL.search(each) for each, _ in commands(page))])
def test_the_command_line_takes_every_call(page):
    for command, _ in commands(page):
        if call := CALL.search(command):
            parse(call[1])


def test_the_api_file_shown_fits_the_example_server(tmp_path):
    with example_server() as url:
        (tmp_path / "api.toml").write_text(re.sub(r"http://[\d.:]+", url, blocks("docs/servers.md", "toml")[0]))
        done = CliRunner().invoke(tcpverify, ["smoke", "--api", str(tmp_path / "api.toml")])
    assert done.exit_code == 0, done.output


@pytest.mark.parametrize(("block", "round_id"), [(0, "1001"), (0, "1002"), (1, "1001")])
def test_the_logs_shown_are_paid_rightly(block, round_id, tmp_path):
    (tmp_path / "log.csv").write_text(blocks("docs/logs.md", "csv")[block])
    done = CliRunner().invoke(tcpverify, ["explain", str(tmp_path / "log.csv"), "--round", round_id])
    assert done.exit_code == 0, done.output


def test_an_unknown_flag_would_be_noticed():
    with pytest.raises(click.NoSuchOption):
        parse("audit --profil quick -- node adapter.js")


def test_no_command_hides_in_an_unmarked_block():
    unmarked = [(page, body) for page in PAGES for language, body in FENCE.findall(read(page)) if not language]
    assert [(page, body) for page, body in unmarked if any(map(CALL.search, body.splitlines()))] == []


def test_every_reason_for_not_running_is_still_needed():
    every = [command for page in PAGES for command, _ in commands(page)]
    assert [pattern for pattern in NOT_RUN if not any(re.search(pattern, command) for command in every)] == []


def prose(page):
    return FENCE.sub("", read(page))


def links(page):
    return re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = ((ROOT / page).parent / path if path else ROOT / page).resolve()
    return target.is_relative_to(ROOT.resolve()) and target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    assert [link for link in links(page) if not resolves(page, link)] == []


def test_the_readme_lists_every_page():
    assert set(PAGES) - set(links("README.md")) == {"README.md"}


def test_checks_named_in_the_manual_exist():
    named = {name for page in PAGES for name in re.findall(rf"`((?:{'|'.join(model.AREAS)})\.[a-z-]+)`", prose(page))}
    spec_keys = {"table.hands", "table.strategy"}
    assert named - spec_keys - {check.id for check in all_checks()} == set()


def test_the_readme_quotes_the_figures_as_measured():
    quoted = [item for item in read("README.md").split("\n- ") if "measurements.md#" in item]
    assert quoted
    sections = {part.split("\n")[0].lower(): part for part in read("docs/measurements.md").split("\n## ")}
    for item in quoted:
        item = item.split("\n\n")[0]
        section = sections[re.search(r"measurements\.md#([\w-]+)", item)[1].replace("-", " ")]
        assert set(NUMBER.findall(item)) <= set(NUMBER.findall(section)), item


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_page_is_current(name):
    assert read(f"docs/{name}") == GENERATED[name](), "Run: python -m scripts.reference_pages"
