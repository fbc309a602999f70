"""Works out from an engine's answers which game it plays, and writes that as a spec."""

import secrets

import tomli_w
from msgspec.structs import asdict, replace

from tcpverify.auditing.scrub import Scrubber
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.observations import Source
from tcpverify.evidence.profiles import Profile, Progress
from tcpverify.evidence.record import Evidence
from tcpverify.game.loader import FORMAT
from tcpverify.game.spec import Spec
from tcpverify.game.wagers import PRIZE_LINES, WAGER_OF, Line
from tcpverify.judge.diagnosis.causes import diagnose
from tcpverify.judge.diagnosis.played import game_played
from tcpverify.judge.tally import Tally
from tcpverify.result.model import Played
from tcpverify.sources.probing.plan import probe
from tcpverify.sources.probing.prober import Prober
from tcpverify.sources.probing.sweep import Sweeper

_HEADING = """\
# Inferred from an engine's own answers. It says what the engine does, not what it should do:
# an audit against the printed rules is the one that counts.
"""


def infer(target: Target, start: Spec, profile: Profile, progress: Progress) -> tuple[Played, str]:
    """Returns what the engine plays and that spec's text, scrubbed. Raises ProtocolError if it answers too little."""
    with target.start() as engine:
        hello = engine.hello
        if not engine.offers("settle") or "ante" not in hello.wagers:
            raise ProtocolError("A spec can be inferred only from an engine that offers `settle` with an Ante.")
        lines = [line for name, line in PRIZE_LINES.items() if WAGER_OF[name] in hello.wagers]
        start = replace(start, pays={line.name: start.pays.get(line.name) or _usual(line) for line in lines})
        evidence, tally = Evidence(spec=start, areas=("hands", "payouts"), profile=profile, hello=hello), Tally(start)
        prober = Prober(Supervisor(engine, evidence.stoppages), tally, progress)
        probe(prober, evidence, secrets.randbits(32), Sweeper(1))
    evidence.observed = tally.observed()
    if target.problems:
        raise ProtocolError(" ".join(target.problems))
    if Source.SETTLE not in evidence.observed:
        raise ProtocolError("The engine takes no stake within the limits of the spec that this started from.")
    scrub = Scrubber.of(target).scrub
    played = scrub(game_played(evidence, diagnose(evidence)))
    name = "".join(filter(str.isprintable, hello.name)).strip()[:100] or "an engine"
    document = {
        "format": FORMAT,
        "name": scrub(f"The game inferred from {name}"),
        "inferred": True,
        "rules": asdict(played.rules),
        "pays": played.pays,
        # No other stakes were tried, and the engine may well refuse them.
        "wagers": {wager: {"equals": "ante"} for wager in start.equal_to_ante},
        "assumptions": [{"text": f"No rule here explains this: {each}"} for each in played.unexplained],
    }
    return played, _HEADING + tomli_w.dumps({key: value for key, value in document.items() if value})


def _usual(line: Line) -> dict[str, int]:
    """Returns the pay table to start from, for a wager that the engine takes and the spec lacks."""
    return {
        category: odds for category, odds in zip(line.grading.categories[1:], line.usual_odds, strict=False) if odds
    }
