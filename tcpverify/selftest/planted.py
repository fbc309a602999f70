"""Engines with something planted in them, audited in a child process as a vendor's would be."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import msgspec

from tcpverify.evidence.profiles import Profile
from tcpverify.game.loader import DEFAULT_SPEC, load_spec
from tcpverify.game.spec import Spec, SpecFile
from tcpverify.reference.engine import ReferenceEngine
from tcpverify.reference.table import ReferenceTable
from tcpverify.result.model import Result
from tcpverify.selftest.entry import SEED, Entry, silent

RULES = ("hands", "payouts")
FUNCTIONS = ("classify", "compare", "qualifies", "settle", "shuffle", "play_round")
Part = type[ReferenceEngine] | type[ReferenceTable]
PartClass = TypeVar("PartClass", bound=Part)


@dataclass(init=False)
class Edited:
    """A built-in spec with changes, such as `Edited(rules={"tie": "dealer"})`. It is loaded only when needed."""

    built_in: str
    changes: dict[str, Any]

    def __init__(self, built_in: str = DEFAULT_SPEC, **changes: Any) -> None:
        self.built_in, self.changes = built_in, changes

    def load(self) -> Spec:
        return msgspec.convert(_merged(msgspec.to_builtins(load_spec(self.built_in).spec), self.changes), Spec)


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return msgspec.to_builtins(new)


@dataclass(frozen=True, kw_only=True)
class Planted:
    """An engine and the audit to put it through."""

    classes: tuple[Part, ...] = (ReferenceEngine,)  # the engine inherits from them all; or one table
    offers: tuple[str, ...] = FUNCTIONS  # what its adapter shows to the kit
    areas: tuple[str, ...] = RULES  # none: all of them
    printed: Edited | None = None  # the spec, if it is not the default one
    seed: int = SEED

    def spec_file(self) -> SpecFile:
        return SpecFile(self.printed.load(), "planted", "") if self.printed else load_spec()

    def command(self) -> list[str]:
        spec = self.spec_file().spec
        bare = Spec(
            spec.name, spec.rules, spec.pays, limits=spec.limits, table=spec.table, wager_rules=spec.wager_rules
        )
        game = msgspec.json.encode(bare)
        classes = [f"{each.__module__}:{each.__qualname__}" for each in self.classes]
        return [sys.executable, "-m", "tcpverify.selftest.serve", game.decode(), ",".join(self.offers), *classes]

    def __call__(self, profile: Profile) -> Result:
        return self.audit(self.command(), profile)

    def audit(self, engine: str | list[str], profile: Profile) -> Result:
        # The child imports this module too, and an audit starts it several times.
        from tcpverify.auditing.run import Audit, run_audit
        from tcpverify.engines.launch import find_engine

        spec = self.spec_file()
        target = find_engine(engine, spec.source)
        return run_audit(
            Audit(spec=spec, target=target, profile=profile, only=self.areas, seed=self.seed, jobs=1, progress=silent)
        )


class Shelf:
    """One module's entries. Other keywords, here and in its methods, are fields of `audit`, which makes a result."""

    def __init__(
        self, audit: Callable[..., Any] = Planted, prefix: str = "", one_finding: bool = False, **usual: Any
    ) -> None:
        self.entries: list[Entry] = []
        self._audit, self._prefix, self._one_finding = partial(audit, **usual), prefix, one_finding

    def add(self, name: str, catcher: str | None, what: str, profile: str = "quick", **unusual: Any) -> None:
        self.entries.append(
            Entry(self._prefix + name, what, catcher, self._audit(**unusual), profile, self._one_finding)
        )

    def plant(
        self, catcher: str | None, what: str, profile: str = "quick", **unusual: Any
    ) -> Callable[[PartClass], PartClass]:
        """Enters the decorated engine or table under its own name: TieLoses, or tie_loses, as `tie-loses`."""

        def enter(engine: PartClass) -> PartClass:
            name = re.sub(r"(?<=.)(?=[A-Z])|_", "-", engine.__name__).lower()
            self.add(name, catcher, what, profile, classes=(engine,), **unusual)
            return engine

        return enter

    def swap(self, rule: str, *entry: Any, **unusual: Any) -> Callable[[Callable[..., Any]], object]:
        """Plants a subclass in which the decorated method stands in for the method `rule`. The rest is as `plant`."""
        return partial(_Swap, rule, self.plant(*entry, **unusual))


@dataclass
class _Swap:
    """A method that, once its class exists, gives way to a subclass with that one rule swapped."""

    rule: str
    enter: Callable[[Any], object]
    method: Callable[..., Any]

    def __set_name__(self, owner: type, name: str) -> None:
        getattr(owner, self.rule)  # a misspelt rule would plant nothing
        place = {"__module__": owner.__module__, "__qualname__": f"{owner.__name__}.{name}"}  # for a child to import
        setattr(owner, name, self.enter(type(name, (owner,), {self.rule: self.method, **place})))
