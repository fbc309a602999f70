"""A first look at a described server: its first exchanges, and whether the description fits."""

from dataclasses import dataclass, field

from tcpverify.engines.api.connection import Request, Response
from tcpverify.engines.api.session import Session
from tcpverify.engines.engine import Target
from tcpverify.engines.messages import ProtocolError, excerpt
from tcpverify.evidence.betting import Betting
from tcpverify.game.figures import counted, money
from tcpverify.game.spec import Spec
from tcpverify.smoke.run import Step
from tcpverify.smoke.slips import Slip
from tcpverify.sources.trial import play_trial
from tcpverify.sources.trial_rounds import disagreements, games_of

_SHOWN = 600  # characters of a body
_ROUTINE_HEADERS = ("Host", "Accept", "Accept-Encoding", "User-Agent", "Content-Type", "Content-Length")


@dataclass
class Look:
    exchanges: dict[str, Step] = field(default_factory=dict)  # the first of each step, and any that went wrong
    slips: list[Slip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def look_at(target: Target, spec: Spec) -> Look:
    look = Look()
    latest: dict[str, Step] = {}

    def record(key: str, request: Request, response: Response | None) -> None:
        headers = [f"{name}: {value}" for name, value in request.headers.items() if name not in _ROUTINE_HEADERS]
        sent = [request.method, request.target, *(f"[{each}]" for each in headers), excerpt(request.body, _SHOWN)]
        received = "no reply"
        if response:  # a denial may quote just a piece of a credential, and a redirect the query
            hidden = response.status in (401, 407) or 300 <= response.status < 400
            received = f"{response.status} {'' if hidden else excerpt(response.body, _SHOWN)}"
        latest[key] = Step(key, " ".join(sent).strip(), received.strip())
        if key.endswith("poll") and "fold" not in look.exchanges:  # its last reply is the one that is read
            look.exchanges[key] = latest[key]
        look.exchanges.setdefault(key, latest[key])

    with target.start() as engine:
        assert isinstance(engine.transport, Session)
        server = engine.transport.server
        server.watch = record
        try:
            rounds = play_trial(engine, spec, Betting.allowed(spec, engine.hello))
        except ProtocolError as error:
            look.slips.append(Slip("adapter", str(error)))
            for key, step in latest.items():
                if str(error).startswith((f"{key}:", f"{key}.")) and step is not look.exchanges[key]:
                    look.exchanges[f"{key}, the last time"] = step
            return look
        finally:
            server.watch = None
    if wrong := disagreements(rounds, games_of(spec)):
        what = f"{wrong:,} of {counted(len(rounds), 'round')} were not paid as the rules say."
        look.slips.append(Slip("game", what, "Check that the spec is this game's; an audit will look for the cause."))
    elif unsound := sum(not each.as_round().is_sound for each in rounds):
        look.slips.append(Slip("game", f"A card was dealt twice in {counted(unsound, 'round')}."))
    else:
        look.notes.append(f"{counted(len(rounds), 'round')} were read, and none disagrees with the rules.")
    if meters := [each.meter for each in rounds if each.meter is not None]:
        look.notes.append(f"The meter was read as {money(int(meters[0]))}, and last as {money(int(meters[-1]))}.")
    elif "progressive" in rounds[0].bets:
        look.notes.append("No step reads the `meter`, so neither its growth nor the size of a jackpot can be checked.")
    return look
