"""Engines with something planted in them, audited in a child process as a vendor's would be."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import msgspec

from tcpverify.evidence.profiles import Profile
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Spec, SpecFile
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import ReferenceTable
from tcpverify.result.model import Result
from tcpverify.selftest.entry import SEED, Entry

RULES = ("hands", "payouts")
FUNCTIONS = ("classify", "compare", "qualifies", "settle", "shuffle", "play_round")
Part = type[ReferenceEngine] | type[ReferenceTable]
PartClass = TypeVar("PartClass", bound=Part)


def with_rules(spec: Spec, **rules: Any) -> Spec:
    return msgspec.structs.replace(spec, rules=msgspec.structs.replace(spec.rules, **rules))


@dataclass(frozen=True, kw_only=True)
class Planted:
    """An engine and the audit to put it through."""

    classes: tuple[Part, ...] = (ReferenceEngine,)  # the engine inherits from them all; or one table
    offers: tuple[str, ...] = FUNCTIONS  # what its adapter shows to the kit
    areas: tuple[str, ...] = RULES  # none: all of them
    printed: Callable[[], Spec] | None = None  # makes the spec, if it is not the default one

    def spec_file(self) -> SpecFile:
        return SpecFile(self.printed(), "planted", "") if self.printed else load_spec()

    def command(self) -> list[str]:
        spec = self.spec_file().spec
        game = msgspec.json.encode(
            Spec(spec.name, spec.rules, spec.pays, limits=spec.limits, table=spec.table)
        ).decode()
        classes = [f"{each.__module__}:{each.__name__}" for each in self.classes]
        return [sys.executable, "-m", "tcpverify.selftest.serve", game, ",".join(self.offers), *classes]

    def __call__(self, profile: Profile) -> Result:
        # The child imports this module too, and an audit starts it several times.
        from tcpverify.auditing.run import Audit, run_audit
        from tcpverify.engines.launch import find_engine

        spec = self.spec_file()
        audit = Audit(
            spec=spec,
            target=find_engine(self.command(), spec.source),
            profile=profile,
            only=self.areas,
            seed=SEED,
            jobs=1,
            progress=lambda stage, done, total: None,
        )
        return run_audit(audit)


class Shelf:
    """One module's entries. Its keywords, and those of `plant`, are fields of Planted."""

    def __init__(self, *, one_finding: bool = False, **usual: Any) -> None:
        self.entries: list[Entry] = []
        self._one_finding, self._usual = one_finding, Planted(**usual)

    def add(self, name: str, catcher: str | None, what: str, profile: str = "quick", **unusual: Any) -> None:
        produce = replace(self._usual, **unusual)
        self.entries.append(
            Entry(
                name=name, what=what, catcher=catcher, produce=produce, profile=profile, one_finding=self._one_finding
            )
        )

    def plant(
        self, catcher: str | None, what: str, profile: str = "quick", **unusual: Any
    ) -> Callable[[PartClass], PartClass]:
        """Enters the decorated engine or table under its own name: TieLoses as `tie-loses`."""

        def enter(engine: PartClass) -> PartClass:
            name = re.sub(r"(?<=.)(?=[A-Z])", "-", engine.__name__).lower()
            self.add(name, catcher, what, profile, classes=(engine,), **unusual)
            return engine

        return enter
