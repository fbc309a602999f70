"""Exact returns as the result records them."""

from collections.abc import Mapping

from tcpverify.game.figures import fraction_text
from tcpverify.oracle.returns import Returns
from tcpverify.result.model import Return


def return_rows(rules: Returns, engine: Returns, with_best_play: Returns, rests_on: Mapping[str, str]) -> list[Return]:
    return [
        Return(
            wager=key[0],
            basis=key[1],
            spec=fraction_text(figure),
            engine=fraction_text(engine[key]) if key in engine else None,
            engine_best_play=fraction_text(with_best_play[key]) if key in with_best_play else None,
            rests_on=rests_on.get(key[0], ""),
        )
        for key, figure in rules.items()
    ]
