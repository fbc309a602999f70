"""The most that an audit may stake on a server, over all its sessions."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from tcpverify.engines.messages import ProtocolError
from tcpverify.game.figures import money


class AllowanceSpent(ProtocolError):
    """A bet was not sent, as it could have passed the limit."""


class Allowance:
    """In minor units. A deal takes its stakes and its Play bet, and what is then not staked is given back."""

    def __init__(self, most: int | None = None) -> None:
        self.most, self.staked, self._lock = most, 0, Lock()

    @property
    def left(self) -> int | None:
        return None if self.most is None else self.most - self.staked

    def take(self, amount: int) -> None:
        with self._lock:
            if self.most is not None and self.staked + amount > self.most:
                raise AllowanceSpent(f"The audit reached its limit of {money(self.most)} on the total staked.")
            self.staked += amount

    @contextmanager
    def holding_back(self, parts: int) -> Iterator[None]:
        """Meanwhile one in so many parts of what is left cannot be staked."""
        self.take(held := (self.left or 0) // parts)
        try:
            yield
        finally:
            self.give_back(held)

    def give_back(self, amount: int) -> None:
        with self._lock:
            self.staked -= amount
