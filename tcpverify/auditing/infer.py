"""Works out from an engine's answers which game it plays, and writes that as a spec."""

import secrets

import tomli_w
from msgspec.structs import asdict, replace

from tcpverify.diagnosis.causes import diagnose
from tcpverify.diagnosis.played import game_played
from tcpverify.engines.asker import Asker
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.inquiry import Inquiry
from tcpverify.evidence.profiles import Profile, Progress
from tcpverify.evidence.rules import gather
from tcpverify.evidence.sweep.run import Sweeper
from tcpverify.game.loader import FORMAT
from tcpverify.game.spec import Spec
from tcpverify.game.terms import PAY_LINES, WAGERS
from tcpverify.result.model import Played

# Where to start for a wager that the engine takes and the spec lacks: its usual table, best line first.
_USUAL_ODDS = {
    "ante_bonus": (None, 5, 4, 1),
    "pair_plus": (None, 40, 30, 6, 3, 1),
    "six_card_bonus": (1000, 200, 100, 20, 15, 10, 7),
    "prime": (4, 3),
}
_HEADING = """\
# Inferred from an engine's own answers. It says what the engine does, not what it should do:
# an audit against the printed rules is the one that counts.
"""


def infer(target: Target, start: Spec, profile: Profile, progress: Progress) -> tuple[Played, str]:
    """What the engine plays, and the text of that spec. Raises ProtocolError if it cannot be asked enough."""
    with target.start() as engine:
        hello = engine.hello
        if not engine.offers("settle") or "ante" not in hello.wagers:
            raise ProtocolError("A spec can be inferred only from an engine that offers `settle` with an Ante.")
        tables = [table for table in PAY_LINES if table in hello.wagers or table not in WAGERS]
        start = replace(start, pays={table: start.pays.get(table) or _usual(table) for table in tables})
        inquiry = Inquiry(Asker(engine), progress)
        evidence = gather(inquiry, start, profile, {"hands", "payouts"}, secrets.randbits(32), Sweeper(1))
    if target.problems:
        raise ProtocolError(" ".join(target.problems))
    if not len(evidence.cases["settle"]):
        raise ProtocolError("The engine takes no stake within the limits of the spec that this started from.")
    played = game_played(start, evidence, diagnose(evidence))
    name = "".join(filter(str.isprintable, hello.name)).strip()[:100] or "an engine"
    document = {
        "format": FORMAT,
        "name": f"The game inferred from {name}",
        "inferred": True,
        "rules": asdict(played.rules),
        "pays": played.pays,
        "assumptions": [{"text": f"No rule here explains this: {each}"} for each in played.unexplained],
    }
    return played, _HEADING + tomli_w.dumps({key: value for key, value in document.items() if value})


def _usual(table: str) -> dict[str, int]:
    return {line: odds for line, odds in zip(PAY_LINES[table][::-1], _USUAL_ODDS[table], strict=False) if odds}
