"""What an engine says of itself in its reply to `hello`."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Positive = Annotated[int, Meta(ge=1)]


class Stakes(Struct, frozen=True):
    min: Positive = 100
    max: Positive = 1_000_000
    step: Positive = 1


class TableOffer(Struct, frozen=True):
    seats: Positive = 1
    actions: tuple[str, ...] = ()
    bets: Literal["by_chip", "with_deal"] = "by_chip"  # when the game itself learns of them


class Hello(Struct, frozen=True):
    name: str = ""
    version: str | int | float = ""
    ops: tuple[str, ...] = ()
    wagers: tuple[str, ...] = ("ante", "pair_plus")
    stakes: Stakes = Stakes()
    max_batch: Positive | None = None
    table: TableOffer | None = None
    sets_meter: bool = False  # `settle` and `sweep` take the meter
    decides: bool = False  # `rounds` can leave the decision to a built-in strategy
    rewinds: Any = ()  # the generators that it can put back; whatever else is here must not stop an audit
