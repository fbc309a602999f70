"""The laws of a spec's wagers, worked out once for all that judges a log."""

from functools import lru_cache

import msgspec

from tcpverify.game.spec import Spec
from tcpverify.oracle.returns import Analysis
from tcpverify.oracle.settle import Game
from tcpverify.stats.live_return_design import plain_game
from tcpverify.stats.live_return_law import WagerLaw


def laws_of(spec: Spec) -> tuple[Analysis, list[WagerLaw]]:
    """The game's own analysis, and the laws by which its luck is tested."""
    return _laws(msgspec.json.encode(spec))


@lru_cache(maxsize=4)
def _laws(spec_json: bytes) -> tuple[Analysis, list[WagerLaw]]:
    spec = msgspec.json.decode(spec_json, type=Spec)
    analysis = Analysis(Game.of(spec))
    plain = analysis if (game := plain_game(analysis.game)) is analysis.game else Analysis(game)
    return analysis, [WagerLaw(plain, wager) for wager in spec.wagers]
