"""Works out from an engine's answers which game it plays, and writes that as a spec."""

import secrets
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tcpverify.auditing.inferred_spec import as_text, assumed, completed, starting_point, with_rules
from tcpverify.auditing.scrub import Scrubber
from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.messages import ProtocolError
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.betting import Betting
from tcpverify.evidence.observations import Purpose, Source
from tcpverify.evidence.profiles import Profile, Progress
from tcpverify.evidence.record import Evidence
from tcpverify.game.spec import Assumption, Needs, Spec
from tcpverify.judge.diagnosis.causes import diagnose
from tcpverify.judge.diagnosis.played import game_played
from tcpverify.judge.tally import Tally
from tcpverify.oracle import choosing
from tcpverify.result.model import Played
from tcpverify.sources.probing.plan import probe
from tcpverify.sources.probing.prober import Prober, Questions
from tcpverify.sources.probing.sweep import Sweeper

_MOST_PASSES = 3  # each asks the cases that the rules found so far call for
_DEALS_FOR_A_REFUSAL = 4


class Inferred(NamedTuple):
    played: Played
    text: str  # of the spec
    assumptions: list[str]


def infer(target: Target, start: Spec, profile: Profile, progress: Progress) -> Inferred:
    """What the engine plays, scrubbed. Raises ProtocolError if it answers too little."""
    with target.start() as engine:
        hello = engine.hello
        if not engine.offers("settle") or "ante" not in hello.wagers:
            raise ProtocolError("A spec can be inferred only from an engine that offers `settle` with an Ante.")
        spec = _with_its_needs(starting_point(start, hello), engine)
        for _ in range(_MOST_PASSES):
            evidence = _asked(engine, spec, profile, progress)
            if target.problems:
                raise ProtocolError(" ".join(target.problems))
            if Source.SETTLE not in evidence.observed:
                raise ProtocolError("The engine takes no stake within the limits of the spec that this started from.")
            diagnosis = diagnose(evidence)
            played = game_played(evidence, diagnosis, start)
            spec = completed(replace(spec, rules=played.rules, pays=played.pays, limits=played.limits), hello)
            if spec == diagnosis.spec:
                break
    scrub = Scrubber.of(target).scrub
    played, assumptions = scrub(played), assumed(start, spec, hello)
    name = "".join(filter(str.isprintable, hello.name)).strip()[:100] or "an engine"
    unexplained = [Assumption(f"No rule here explains this: {each}") for each in played.unexplained]
    spec = replace(spec, name=scrub(f"The game inferred from {name}"), assumptions=(*assumptions, *unexplained))
    return Inferred(played, as_text(spec), [each.text for each in assumptions])


def _asked(engine: Engine, spec: Spec, profile: Profile, progress: Progress) -> Evidence:
    evidence, tally = Evidence(spec=spec, areas=("hands", "payouts"), profile=profile, hello=engine.hello), Tally(spec)
    probe(Prober(Supervisor(engine, evidence.stoppages), tally, progress), evidence, secrets.randbits(32), Sweeper(1))
    evidence.observed = tally.observed()
    return evidence


def _with_its_needs(spec: Spec, engine: Engine) -> Spec:
    """The spec in which each side bet that the engine refuses alone needs the wagers beside which it takes it."""
    betting, rng = Betting.allowed(spec, engine.hello), np.random.default_rng(0)
    prober, players = Prober(Supervisor(engine, []), Tally(spec)), rng.choice(choosing.ALL_HANDS, _DEALS_FOR_A_REFUSAL)
    cards = choosing.in_any_order((players, choosing.random_dealers(players, rng)), rng)

    def takes(*wagers: str) -> bool:
        return bool(prober.ask(Source.SETTLE, Questions(Purpose.RANDOM, cards, betting.on(wagers))).answered.any())

    for wager in betting.wagers[1:] if "ante" in betting.wagers else ():
        if not betting.needs(wager) and not takes(wager) and takes("ante", wager):
            either = wager != "pair_plus" and "pair_plus" in betting.wagers and takes("pair_plus", wager)
            needs: Needs = "ante_or_pair_plus" if either else "ante"
            spec = with_rules(spec, wager, replace(spec.rules_of(wager), needs=needs))
    return spec
