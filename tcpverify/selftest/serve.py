"""The child process of a planted engine: `python -m tcpverify.selftest.serve SPEC_JSON FUNCTION,... MODULE:CLASS...`"""

import gc
import sys
from pkgutil import resolve_name
from types import SimpleNamespace

import msgspec

from tcpverify.game.spec import Spec
from tcpverify.kits.tcpverify_kit import serve
from tcpverify.reference.table import ReferenceTable, TableEngine

_DECLARATIONS = ("version", "wagers", "stakes", "refusals", "decides", "table_seats", "table_actions", "table_bets")


def _engine_class(planted: tuple[type, ...]) -> type:
    if issubclass(planted[0], ReferenceTable):
        return type("Planted", (TableEngine,), {"table_class": planted[0]})
    return type("Planted", planted, {})


def planted_adapter(game: str, offers: str, *classes: str) -> SimpleNamespace:
    engine = _engine_class(tuple(map(resolve_name, classes)))(msgspec.json.decode(game, type=Spec))
    shown = {name: getattr(engine, name, None) for name in _DECLARATIONS}
    shown |= {name: getattr(engine, name) for name in offers.split(",")}
    return SimpleNamespace(name="tcpverify planted engine", serve=getattr(engine, "serve", serve), **shown)


if __name__ == "__main__":
    gc.disable()  # the engine keeps every hand that it reads and makes no cycles
    adapter = planted_adapter(*sys.argv[1:])
    adapter.serve(adapter)
