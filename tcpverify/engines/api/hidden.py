"""What the scrubber is to hide for a server: our own credentials, and the tokens that it hands out."""

from collections.abc import Collection, Iterator
from threading import Lock

from tcpverify.engines.endpoint import COMMON_WORD

_SHORTEST, _LONGEST = 8, 4096  # anything shorter is no token, and would be found in sentences by chance
_MOST_RECENT, _MOST_QUOTED = 64, 256


class Hidden(Collection[str]):
    """A server may hand out a token with every reply, so only the latest are held, and those that a message quotes."""

    def __init__(self, credentials: set[str]) -> None:
        self._credentials, self._lock = credentials, Lock()
        self._recent: dict[str, None] = {}
        self._quoted: dict[str, None] = {}

    def add(self, token: str, *, quoted: bool = False) -> None:
        if _SHORTEST <= len(token) <= _LONGEST and not COMMON_WORD.fullmatch(token):
            held, most = (self._quoted, _MOST_QUOTED) if quoted else (self._recent, _MOST_RECENT)
            with self._lock:
                held[token] = None
                if len(held) > most:  # the first half stays, as a finding keeps its first example
                    del held[list(held)[most // 2]]

    def _all(self) -> set[str]:
        with self._lock:
            return {*self._credentials, *self._recent, *self._quoted}

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def __contains__(self, token: object) -> bool:
        return token in self._all()
