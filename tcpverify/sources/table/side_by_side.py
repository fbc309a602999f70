"""Whether the sessions of a game with no chips are apart, and keep their own rounds when several are open at once."""

from collections.abc import Sequence

from tcpverify.evidence.table import WALLET, Breach
from tcpverify.judge.table.model import TableModel
from tcpverify.judge.table.session import LostTrack, Session
from tcpverify.result.model import Action, Counterexample
from tcpverify.sources.table.chipless_player import player_at
from tcpverify.sources.table.player import Player
from tcpverify.sources.table.scenarios import FOLD, PLAY, deal_on

_TURNS = 3  # a fold that wins its Ante back would not show a shared wallet
_AT_ONCE = (FOLD, PLAY, PLAY, PLAY, PLAY)


def keep_their_rounds(players: Sequence[Player], model: TableModel) -> bool:
    """Whether they may play at the same time. If they have wallets apart but cross their rounds, the model is told."""
    target, trial = players[0].supervisor.engine.target, model.afresh()
    if target.kind == "api" and target.sessions == 1:
        return False
    seated = [player_at(each.supervisor, trial) for each in players]
    sessions = [each.play([Action("open", balance=trial.plenty)]) for each in seated]
    deal = deal_on({"ante": trial.least_ante})

    def in_turn(*actions: Action) -> bool:
        """Has each take the actions, and returns whether all could be followed."""
        for player, session in zip(seated, sessions, strict=True):
            try:
                player.take(session, *actions)
            except LostTrack:
                session.lost_track = True
        return not any(session.lost_track for session in sessions)

    if any(session.lost_track for session in sessions):
        return False
    if not all(in_turn(deal, FOLD) and not _went_wrong(sessions, trial) for _ in range(_TURNS)):
        return False  # they share an account, or the game is faulty anyway
    for decision in _AT_ONCE:
        # One table for all refuses the second deal, or shows the first again.
        dealt = in_turn(deal) and len({each.dealt[-1].cards[0] for each in sessions}) > 1
        ended = in_turn(decision)
        if dealt and _went_wrong(sessions, trial):
            sentence = (
                f"With a round open in each of {len(sessions)} sessions at once, not all ended and were paid by their "
                "own cards and stakes. No round that was played by itself was seen paid wrongly."
            )
            note = "Deal in each session, and then decide in each."
            model.crossed = Breach(WALLET, sentence, Counterexample(op="table", bets=deal.bets or {}, note=note))
        if not (dealt and ended) or model.crossed:
            return False
    return True


def _went_wrong(sessions: Sequence[Session], model: TableModel) -> bool:
    rounds = [each for session in sessions for each in session.rounds]
    return any(session.breaches for session in sessions) or bool(model.mispaid(rounds))
