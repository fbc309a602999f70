"""The command line in this process, on a real engine, for tests whose point is not the full run."""

import json
from contextlib import contextmanager, nullcontext
from itertools import permutations
from pathlib import Path
from subprocess import CompletedProcess
from unittest.mock import patch

import msgspec
from click.testing import CliRunner

from tcpverify.cli import tcpverify
from tcpverify.engines.engine import Engine
from tcpverify.evidence.profiles import PROFILES
from tests.memory import BRIEF, fewer_hands, fewer_stakes, no_foretelling


@contextmanager
def briefly(every_hand=False):
    """Makes the quick profile ask less."""
    profile = BRIEF._replace(stake_bands=2, decks=2_000)
    with (
        patch.dict(PROFILES, quick=profile),
        fewer_stakes(),
        no_foretelling(),
        nullcontext() if every_hand else fewer_hands(),
    ):
        yield


def run(*words, every_hand=False):
    """Returns the finished command, as `tests.tools.tcpverify` does."""
    with briefly(every_hand):
        done = CliRunner().invoke(tcpverify, list(map(str, words)))
    return CompletedProcess(words, done.exit_code, done.stdout, done.stderr)


def brief_audit(out, *args, every_hand=False):
    """Returns a finished quick audit and its result.json, as `tests.tools.audit` does."""
    done = run("audit", "--out", out, "--profile", "quick", *args, every_hand=every_hand)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode != 2, done.stderr
    return done, json.loads(Path(out, "result.json").read_text(encoding="utf-8"))


@contextmanager
def timing_only(*cards):
    """Holds only the requests about this hand to the timeout, which can then be short even on a loaded machine."""
    exchange, spellings = Engine._exchange, ["".join(order).encode() for order in permutations(cards)]

    def patient(self, request, timeout, longest):
        line = msgspec.json.encode(request)
        return exchange(self, request, timeout if any(hand in line for hand in spellings) else 30, longest)

    with patch.object(Engine, "_exchange", patient):
        yield
