"""What every session with one described server shares."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from tcpverify.engines.api.connection import Request, Response
from tcpverify.engines.api.description import Description
from tcpverify.engines.api.hidden import Hidden
from tcpverify.engines.api.pace import Pace
from tcpverify.engines.endpoint import Endpoint
from tcpverify.engines.transport import Certificates
from tcpverify.evidence.betting import Betting
from tcpverify.game.wagers import LINES

_MOST_ABANDONED = 64


@dataclass
class Login:
    """What makes a request one session's."""

    kept: dict[str, Any] = field(default_factory=dict)
    cookies: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Dealt:
    """A round, as far as is needed to decide it."""

    login: Login
    bets: dict[str, int]
    values: dict[str, Any]  # its stakes as they are sent, and what its deal kept
    cards: str = ""
    decision: str | None = None


class Server:
    def __init__(self, description: Description, headers: Sequence[str], certificates: Certificates) -> None:
        self.description = description
        self.endpoint = Endpoint(description.url, headers, certificates)
        self.endpoint.keep_secret(description.environment.values())
        self.hidden = Hidden(self.endpoint.secrets)
        self.pace = Pace(description.requests_per_second)
        # The bets that are lawful, once the trial, which knows the spec, has said.
        self.betting: Betting | None = None
        self.abandoned: deque[Dealt] = deque(maxlen=_MOST_ABANDONED)  # open rounds that could not be folded yet
        self.lost_a_deal = False  # so a round may be open that cannot be named
        self.silences = 0  # in a row
        self.granted: int | None = None  # a wished balance that [open] has taken
        self.watch: Callable[[str, Request, Response | None], None] | None = None

    def is_lawful(self, bets: dict[str, int]) -> bool:
        if self.betting:
            return self.betting.takes(bets)
        stakes = self.description.stakes
        offered = range(stakes.min, stakes.max + 1, stakes.step)
        within = all(bets[wager] in offered for wager in bets if wager in LINES and not LINES[wager].jackpot)
        return "ante" in bets and set(bets) <= set(self.description.wagers) and within
