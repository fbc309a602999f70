"""What only the JavaScript kit has; test_every_kit.py has the rest."""

import json
import shutil

import pytest

from tests.kits.talk import run, talk
from tests.tools import ROOT, need

HAND, DEALER = DEAL = ["TdAs2c", "3h4h5h"]
TERMS = {"bets": {"ante": 5}, "decision": "play"}


@pytest.fixture
def command(tmp_path):
    """Serves an adapter from an ES module, beside a copy of the kit."""
    shutil.copy(ROOT / "tcpverify" / "kits" / "tcpverify_kit.cjs", tmp_path)

    def write(adapter, before=""):
        path = tmp_path / "my-adapter.mjs"
        path.write_text(f'import {{ serve }} from "./tcpverify_kit.cjs";\n{before}\nserve({adapter});')
        return [need("node"), path]

    return write


def results(command, *requests):
    return [reply.get("results", reply.get("error")) for reply in talk(command, *requests)]


def settle(count):
    return {"op": "settle", "cases": [DEAL] * count, **TERMS}


def test_async_methods_are_awaited_one_at_a_time(command):
    table = """class Table {
        wagers = ["ante"];
        async held(value) { this.value = value; await null; return this.value; }
        classify() { return this.held("pair"); }
        strength(hand) { return this.held(hand[0]); }
        qualifies() { return Promise.reject(new RangeError("late")); }
        settle(player, dealer) { return this.held(dealer[2] === "Ah" ? 1 : 0); }
        shuffle() { return this.held(["As"]); }
        playRound() { return this.held({ player: ["As"] }); }
    }"""
    *simple, (sweep,) = results(
        command("new Table()", table),
        {"op": "classify", "cases": [HAND]},
        {"op": "compare", "cases": [DEAL, DEAL[::-1]]},
        {"op": "qualifies", "cases": [HAND]},
        {"op": "shuffle", "count": 1},
        {"op": "rounds", "count": 1, **TERMS},
        {"op": "sweep", "cases": [HAND], **TERMS},
    )
    assert simple == [["pair"], [1, -1], [{"error": "RangeError: late"}], ["As"], [{"player": "As", "dealer": None}]]
    assert sweep["outcomes"] == [{"net": 0}, {"net": 1}]
    assert (len(sweep["index"]), sweep["index"].count("1")) == (18_424, 48 * 47 // 2)


@pytest.mark.parametrize(
    "result",
    [
        "new (class { get ante() { return count; } })()",
        "new Map([['ante', count]])",
        "({ ante: changingAmount })",
    ],
)
def test_a_result_is_read_anew_whatever_holds_it(command, result):
    before = "let count = 0; const changingAmount = { toString: () => String(count) };"
    adapter = f"{{ wagers: ['ante'], settle: () => (count++, {result}) }}"
    assert results(command(adapter, before), settle(2)) == [[{"ante": 1, "play": 0}, {"ante": 2, "play": 0}]]


def test_similar_results_are_not_confused(command):
    before = "const given = [{ ante: 1 }, { play: 1 }, { ante: 1, net: 1 }, { ante: 1 }, 1, {}, [1], true];"
    ((*settled, array, boolean),) = results(
        command("{ wagers: ['ante'], settle: () => given.shift() }", before), settle(8)
    )
    won = {"ante": 1, "play": 0}
    assert settled == [won, {"ante": 0, "play": 1}, {**won, "net": 1}, won, {"net": 1}, {"ante": 0, "play": 0}]
    assert list(array) == list(boolean) == ["error"]


def test_scores_are_compared_by_value_or_not_at_all(command):
    before = """const box = (n) => ({ n, compareTo: (other) => n - other.n });
        const given = [[10, 2], [9, 3], 10n, 9n, box(2), box(1), NaN, NaN, {}, {}, undefined, undefined];"""
    (signs,) = results(command("{ strength: () => given.shift() }", before), {"op": "compare", "cases": [DEAL] * 6})
    assert signs[:3] == [1, 1, 1]
    assert all("cannot be compared" in sign["error"] for sign in signs[3:])


def test_a_boolean_is_no_comparison(command):
    assert "name it beats" in results(command("{ compare: () => false }"), {"op": "compare", "cases": [DEAL]})[0]


def test_an_engine_made_for_a_terminal(command):
    before = """import { createInterface } from "node:readline";
        import { writeSync } from "node:fs";
        createInterface({ input: process.stdin }).on("line", () => process.abort()).on("close", process.abort);
        process.stdout.write("Welcome");"""
    done = run(
        command("{ shuffle() { writeSync(1, '...'); process.exit(3); } }", before), {"op": "shuffle", "count": 1}
    )
    stray, reply = done.stdout.splitlines()
    assert (done.returncode, stray) == (0, "Welcome...")
    assert json.loads(reply)["results"] == [{"error": "Error: the engine called process.exit(3)"}]


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("card_format: '10D'", "is spelt cardFormat"),
        ("cardFormat: 'Ah'", "ten of diamonds"),
        ("wagers: ['pairPlus']", "'pair_plus'"),
        ("settle: 3", "settle must be a function"),
    ],
)
def test_a_slip_in_a_declaration_is_named(command, declaration, cause):
    done = run(command(f"{{ shuffle() {{}}, {declaration} }}"))
    assert done.returncode == 1
    assert cause in done.stderr
