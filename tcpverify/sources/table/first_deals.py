"""The first rounds at the tables of several starts of an engine, or of several connections to a server."""

from contextlib import nullcontext
from itertools import repeat
from random import Random
from threading import Lock

from tcpverify.engines.engine import Engine, Target
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.cards import Starts
from tcpverify.evidence.openings import Moment, Window
from tcpverify.evidence.record import Stoppage
from tcpverify.evidence.table import played_rounds
from tcpverify.judge.starts import FIRST_CARDS
from tcpverify.judge.table.ledger import TableLedger
from tcpverify.judge.table.model import TableModel
from tcpverify.judge.table.session import Session
from tcpverify.result.model import Action
from tcpverify.sources.table.chipless_player import player_at
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import chip
from tcpverify.sources.table.side_by_side import keep_their_rounds
from tcpverify.sources.table.sitting import sit
from tcpverify.sources.table.sittings import Deciding, Kind, Sitting
from tcpverify.sources.table.view import read_view
from tcpverify.sources.together import at_once, start_together

_OVERLAPPED, _MOST_OVERLAPPED = 1 / 4, 2_000  # of the rounds asked for, over all connections; and on each


def first_deals(
    target: Target, model: TableModel, ledger: TableLedger, starts: Starts, stoppages: list[Stoppage], rounds: int
) -> list[Session]:
    """Fills in `starts`, and returns the sessions."""
    sessions: list[Session] = []
    ante = model.least_ante

    def deal(engines: list[Engine]) -> None:
        seated = Moment.now()
        players = [player_at(Supervisor(engine, stoppages), model) for engine in engines]
        starts.took_turns = not _are_apart(players, model)
        overlapped, turn = not (target.restartable or starts.took_turns), Lock() if starts.took_turns else nullcontext()
        more = overlapped and target.kind != "api"  # otherwise long play overlaps its requests
        count = FIRST_CARDS + more * min(int(rounds * _OVERLAPPED / len(players)), _MOST_OVERLAPPED)

        def play(player: Player) -> Session:
            deciding = Deciding.BEST if overlapped else Deciding.PLAY  # best play takes a request for each round
            with turn:
                sitting = Sitting(
                    Kind.REGULAR, model.plenty + 2 * ante * count, count, deciding, repeat({0: {"ante": ante}})
                )
                return sit(player, sitting, Random(0))

        for engine, session in zip(engines, at_once(target, play, players), strict=True):
            cards = played_rounds(session.dealt)[0].cards
            starts.cards.append({"table": cards[:FIRST_CARDS]})
            if not starts.opening:
                starts.opening = engine.opening("table")
                starts.opening.feed(cards, Window.since(seated))
            ledger.enter_apart(session, overlapped=not target.restartable)
            sessions.append(session)

    start_together(target, "table", starts, deal)
    return sessions


def _are_apart(players: list[Player], model: TableModel) -> bool:
    """Whether each has a table and a wallet of its own, so that they may play at the same time."""
    if model.chipless:
        return keep_their_rounds(players, model)
    ante, balances = model.least_ante, [model.plenty * n for n in range(1, len(players) + 1)]

    def shown(player: Player, action: Action) -> int | None:
        results = player.supervisor.play([action])[-1]
        if results and (view := read_view(results[0])).error:
            player.note_fault(results[0], [action])
        return view.balance if results else None

    if any(shown(each, Action("open", balance=n)) != n for each, n in zip(players, balances, strict=True)):
        return False
    return all(shown(each, chip("ante", ante)) in (n, n - ante) for each, n in zip(players, balances, strict=True))
