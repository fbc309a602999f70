"""The Python and JavaScript kits put the ordinary generator back, and nothing else."""

import shutil
import sys

import pytest

from tests.kits.talk import talk
from tests.tools import ROOT, need

KITS = ROOT / "tcpverify" / "kits"
PYTHON_NAMES, JS_NAMES = ["random", "numpy.random"], ["Math.random"]
TERMS = {"op": "rounds", "bets": {"ante": 5}, "decision": "play"}
PYTHON = """
import os, random
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
wagers = ["ante"]
def play_round(bets, decision):
    return {"misspelt": shuffle()}
"""
JS = """
const DECK = [..."23456789TJQKA"].flatMap((rank) => [..."cdhs"].map((suit) => rank + suit));
const deckBy = (random) => DECK.map((card) => [random(), card]).sort((a, b) => a[0] - b[0]).map(([, card]) => card);
"""
KIT = 'const { serve } = require("./tcpverify_kit.cjs");'
SECURE = "(() => require('node:crypto').randomInt(2 ** 32) / 2 ** 32)"


@pytest.fixture
def python(tmp_path):
    def write(source):
        (tmp_path / "adapter.py").write_text(PYTHON + source)
        return [sys.executable, KITS / "tcpverify_kit.py", tmp_path / "adapter.py"]

    return write


@pytest.fixture
def node(tmp_path):
    shutil.copy(KITS / "tcpverify_kit.cjs", tmp_path)
    (tmp_path / "library.cjs").write_text("exports.kept = Math.random;")

    def write(source, *flags, name="adapter.cjs"):
        (tmp_path / name).write_text(JS + source)
        return [need("node"), *flags, tmp_path / name]

    return write


def shuffles(count, rewind=None):
    return {"op": "shuffle", "count": count, **({"rewind": rewind, "seed": 1} if rewind else {})}


def different_decks(command, names):
    """How many there are among six that are dealt in two rewound requests, after one that is not."""
    _, first, second = talk(command, shuffles(1), shuffles(3, names), shuffles(3, names))
    decks = first["results"] + second["results"]
    assert {len(deck) for deck in decks} == {104}
    return len(set(decks))


def test_python_puts_back_every_way_to_the_twister(python):
    source = """
from random import shuffle as mix
from functools import lru_cache
class Own(random.Random):
    def __init__(self): pass
own, lazy, subclass = random.Random(), lru_cache(random.Random), Own()
def shuffle():
    deck = sorted(DECK, key=lambda card: own.random() + lazy().random() + subclass.random())
    mix(deck)
    return deck if random.gauss(0, 1) > 0 else deck[::-1]
"""
    assert different_decks(python(source), ["random"]) == 1


def test_python_puts_back_numpy_though_it_is_loaded_late(python):
    source = """
made = []
def shuffle():
    import numpy as np
    made[:] = made or [np.random.default_rng(), np.random.RandomState(), np.random.Generator(np.random.SFC64())]
    keys = sum(each.normal(size=53) for each in (np.random, *made))
    return [DECK[card] for card in np.argsort(keys[:52])]
"""
    _, *replies = talk(python(source), shuffles(1), shuffles(3, ["numpy.random"]), shuffles(3, ["random"]))
    assert [len(set(reply["results"])) for reply in replies] == [1, 3]


def test_python_leaves_a_secure_subclass_alone(python):
    source = """
import hashlib
class Keyed(random.Random):
    key = os.urandom(32)
    def getstate(self): return self.key
    def setstate(self, key): self.key = key
    def random(self):
        self.key = hashlib.sha256(self.key).digest()
        return int.from_bytes(self.key[:6], "big") / 2**48
system, keyed = random.SystemRandom(), Keyed()
def shuffle():
    return keyed.sample(DECK, 52)
"""
    assert different_decks(python(source), PYTHON_NAMES) == 6


@pytest.mark.parametrize("language", ["python", "js"])
def test_the_engine_goes_on_with_the_stream_that_it_would_have_seen(python, node, language):
    if language == "python":
        command, names = python("random.seed(1)\ndef shuffle(): return random.sample(DECK, 52)"), PYTHON_NAMES
    else:
        adapter = "{ wagers: ['ante'], shuffle, playRound: () => ({ misspelt: [shuffle(), shuffle()] }) }"
        source = f"{KIT} const shuffle = () => deckBy(Math.random); serve({adapter});"
        command, names = node(source, "--random-seed=1"), JS_NAMES
    hello, plain = talk(command, {"op": "hello"}, shuffles(5))
    asked = (
        shuffles(1),
        shuffles(2, names),
        TERMS | {"count": 2, "rewind": names, "seed": 1},
        shuffles(1),
        shuffles(2, names),
    )
    first, rewound, slip, second, again, unknown, rest = talk(command, *asked, shuffles(1, ["rand"]), shuffles(3))
    assert hello["rewinds"] == names
    assert first["results"] + second["results"] + rest["results"] == plain["results"]
    assert rewound["results"] == again["results"] == again["results"][:1] * 2
    assert "'player'" in slip["error"]
    assert "a name in rewind is 'rand'" in unknown["error"]


@pytest.mark.parametrize("language", ["python", "js"])
def test_a_seed_gives_every_start_the_same_cards_and_then_lets_go(python, node, language):
    if language == "python":
        source = "import numpy as np\nown = np.random.default_rng()\n"
        source += "def shuffle(): return sorted(DECK, key=lambda _: random.random() + np.random.rand() + own.random())"
        command, names = python(source), PYTHON_NAMES
    else:
        command, names = node(f"{KIT} serve({{ shuffle: () => deckBy(Math.random) }});"), JS_NAMES
    asked = shuffles(2, names) | {"seed": 7}, shuffles(1, names) | {"seed": 8}, shuffles(1)
    one, other = ([deck for reply in talk(command, *asked) for deck in reply["results"]] for _ in range(2))
    assert one[:3] == other[:3]
    assert one[0] == one[1] != one[2]
    assert one[3] != other[3]


def test_js_gives_the_original_function_back(node):
    shuffle = "() => (Math.random === original ? DECK : deckBy(Math.random))"
    command = node(f"const original = Math.random; {KIT} serve({{ shuffle: {shuffle} }});")
    rewound, after = (reply["results"] for reply in talk(command, shuffles(1, JS_NAMES), shuffles(2)))
    assert after[0] == after[1] != rewound[0]
    assert after[0].startswith("2c2d2h2s3c3d")


def test_js_reaches_a_copy_that_a_library_keeps(node, tmp_path):
    serving = "serve({ shuffle: async () => { await new Promise(setImmediate); return deckBy(kept); } });"
    module = 'import { serve } from "./tcpverify_kit.cjs"; import { kept } from "./library.cjs";'
    late = f'const {{ kept }} = require("./library.cjs"); {KIT}'
    assert different_decks(node(module + serving, name="adapter.mjs"), JS_NAMES) == 1
    assert different_decks(node(late + serving, "--require", tmp_path / "tcpverify_kit.cjs"), JS_NAMES) == 1


@pytest.mark.parametrize("secure", [SECURE, f"{SECURE}.bind(null)", f"new Proxy(Math.random, {{ apply: {SECURE} }})"])
def test_js_never_repeats_what_has_replaced_math_random(node, secure):
    replacing, serving = f"Math.random = {secure};", "serve({ shuffle: () => deckBy(Math.random) });"
    assert (
        different_decks(
            node(KIT + serving.replace("deckBy(Math.random)", f"{{ {replacing} return deckBy(Math.random); }}")),
            JS_NAMES,
        )
        == 6
    )
    for source in (replacing + KIT, KIT + replacing):
        hello, refusal = talk(node(source + serving), {"op": "hello"}, shuffles(1, JS_NAMES))
        assert "rewinds" not in hello
        assert "error" in refusal


@pytest.mark.parametrize("hardening", ["delete Math.random;", "Object.freeze(Math);"])
def test_js_serves_an_engine_that_guards_math_random(node, hardening):
    command = node(f"{hardening} {KIT} serve({{ shuffle: () => DECK }});")
    hello, reply = talk(command, {"op": "hello"}, shuffles(1))
    assert "rewinds" not in hello
    assert len(reply["results"][0]) == 104
