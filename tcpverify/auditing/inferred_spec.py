"""The spec that `infer` writes: what it must assume beside an engine's answers, and its text."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli_w
from msgspec import Struct, to_builtins
from msgspec.structs import fields, replace

from tcpverify.engines.messages import ProtocolError
from tcpverify.evidence.offer import Hello
from tcpverify.game.errors import InputError
from tcpverify.game.figures import money
from tcpverify.game.loader import FORMAT, load_spec
from tcpverify.game.prizes import METER, Entry
from tcpverify.game.spec import Assumption, Spec, WagerRules
from tcpverify.game.wagers import LINES, PRIZE_LINES, WAGER_OF, WAGERS, Line, label, wager_label

_USUAL_METER = 1_000_000
_HEADING = """\
# Inferred from an engine's own answers. It says what the engine does, not what it should do:
# an audit against the printed rules is the one that counts.
"""


def starting_point(start: Spec, hello: Hello) -> Spec:
    """The rules and stakes of a spec, for just the wagers that the engine takes. Those that it lacks start as usual."""
    lines = [line for name, line in PRIZE_LINES.items() if WAGER_OF[name] in hello.wagers]
    pays = {line.name: start.pays.get(line.name) or _usual(line) for line in lines}
    spec = Spec(start.name, start.rules, pays, limits=start.limits, inferred=True)
    for wager in spec.wagers:
        own = start.rules_of(wager)
        if not set(start.stake_rule(wager).needs) <= set(spec.wagers):
            own = replace(own, needs="ante")
        if LINES[wager].jackpot and wager not in start.wagers:
            own = WagerRules(stake=WAGERS[wager].usual_stake, meter=_USUAL_METER)
        spec = with_rules(spec, wager, own)
    return spec


def _usual(line: Line) -> dict[str, Entry]:
    usual = zip(line.grading.categories[1:], line.usual_odds, strict=False)
    table: dict[str, Entry] = {category: odds for category, odds in usual if odds}
    return table | {line.grading.categories[-1]: METER} if line.jackpot else table


def with_rules(spec: Spec, wager: str, own: WagerRules) -> Spec:
    every = spec.wager_rules | {wager: own}
    return replace(spec, wager_rules={name: rules for name, rules in every.items() if rules != WagerRules()})


def completed(spec: Spec, hello: Hello) -> Spec:
    """The spec with the keys that its prizes and caps need, and without those that they leave idle."""
    for wager in spec.wagers:
        own = spec.rules_of(wager)
        if LINES[wager].jackpot:
            spec = _with_its_meter(spec, wager, hello)
        elif spec.has_fixed_prize(wager) and not spec.stake_rule(wager).least:
            spec = with_rules(spec, wager, replace(own, min=hello.stakes.min))
    if all(spec.whole_step(wager) == 1 for wager in spec.wagers):
        spec = replace(spec, rules=replace(spec.rules, rounding=None, rounding_unit=1))
    limits = spec.limits
    caps = [cap for cap in (limits.max_payout, limits.max_hand_payout) if cap]
    if caps and not all(spec.stake_rule(wager).most for wager in spec.wagers):
        spec = replace(spec, limits=replace(limits, max=min(hello.stakes.max, *caps)))
    return spec


def _with_its_meter(spec: Spec, wager: str, hello: Hello) -> Spec:
    own, table = spec.rules_of(wager), spec.pays[wager]
    if METER in table.values():
        return spec
    top, prize = next(iter(spec.prizes(wager).items()))
    if own.meter and prize.amount and not hello.sets_meter:  # a meter that cannot be set looks like a fixed prize
        spec = replace(spec, pays=spec.pays | {wager: table | {top: METER}})
        seed = own.seed if own.seed and own.seed <= prize.amount else None
        return with_rules(spec, wager, replace(own, meter=prize.amount, seed=seed))
    return with_rules(spec, wager, replace(own, meter=None, seed=None, contribution=None))


def assumed(start: Spec, spec: Spec, hello: Hello) -> list[Assumption]:
    """All in the spec that neither the engine's answers nor the spec that it started from can vouch for."""
    found = []
    for wager in spec.wagers:
        texts = _of_a_jackpot(start, spec, wager, hello) if LINES[wager].jackpot else []
        was, now, name = start.stake_rule(wager), spec.stake_rule(wager), wager_label(wager)
        if now.needs and now.needs != was.needs:
            needed = " or ".join(map(label, now.needs))
            texts.append(f"The engine would not settle {name} without {needed} beside it, which is taken for a rule.")
        if now.least and not was.least and not now.fixed:
            texts.append(
                f"A fixed prize needs a least stake. On {name} it is taken to be the engine's, {money(now.least)}."
            )
        if spec.whole_step(wager) > 1 and not spec.rounding:
            texts.append(
                f"How {name} rounds a fraction of a minor unit was not inferred, "
                "so an audit uses only stakes at which its wins are whole."
            )
        found += [Assumption(text, (f"wagers.{wager}",)) for text in texts]
    if spec.limits.max and not start.limits.max:
        text = f"A cap needs a top stake. It is taken to be {money(spec.limits.max)}, which the engine accepts."
        found.append(Assumption(text, ("limits.max",)))
    return found


def _of_a_jackpot(start: Spec, spec: Spec, wager: str, hello: Hello) -> list[str]:
    own, name, texts = spec.rules_of(wager), label(wager), []
    if wager not in start.wagers:
        texts.append(f"The {name} stake is taken to be {money(own.stake or 0)}. No other was tried.")
    if own.meter and own.meter != start.rules_of(wager).meter and hello.sets_meter:
        texts.append(f"The engine pays its meter as it is set. Returns are stated at a meter of {money(own.meter)}.")
    elif own.meter and not hello.sets_meter:
        texts.append(f"The engine does not let its meter be set. Its top prize, {money(own.meter)}, is taken for it.")
    kept = "are those of the spec that this started from" if wager in start.wagers else "are left out"
    return [*texts, f"Chosen cards cannot show the {name}'s seed, contribution or envy. They {kept}."]


def as_text(spec: Spec) -> str:
    """Raises ProtocolError if no spec that loads can say this."""
    document = {
        "format": FORMAT,
        "name": spec.name,
        "inferred": True,
        "rules": _stated(spec.rules),
        "pays": {line: _printed(spec, line) for line in spec.pays},
        "limits": _stated(spec.limits),
        "wagers": {wager: _stated(own) for wager, own in spec.wager_rules.items()},
        "assumptions": list(map(_stated, spec.assumptions)),
    }
    text = _HEADING + tomli_w.dumps({key: value for key, value in document.items() if value})
    with TemporaryDirectory() as folder:
        (path := Path(folder, "inferred.toml")).write_bytes(text.encode())
        try:
            load_spec(str(path))
        except InputError as error:
            why = str(error).removeprefix(f"{path}: ")
            raise ProtocolError(f"What the engine plays cannot be written within the starting spec: {why}") from None
    return text


def _stated(part: Struct) -> dict[str, Any]:
    """The keys that are not at their default."""
    values = ((each, getattr(part, each.name)) for each in fields(part))
    return {each.name: to_builtins(value) for each, value in values if value != each.default and value != {}}


def _printed(spec: Spec, line: str) -> dict[str, Any]:
    """A jackpot's odds are printed "for 1"."""
    return {
        category: f"{prize.odds + 1} for 1"
        if LINES[line].jackpot and isinstance(prize.entry, int)
        else to_builtins(prize.entry)
        for category, prize in spec.prizes(line).items()
    }
