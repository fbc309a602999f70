"""Tells a bet that `rounds` refuses from a round on which it breaks."""

from collections.abc import Iterator

from tcpverify.engines.answers import error_in
from tcpverify.engines.recovery import Supervisor
from tcpverify.evidence.refusals import FEWEST_REFUSED, NO_ANTE, BetClass, any_bet_on, of_stakes, unequal
from tcpverify.game.figures import listed, money
from tcpverify.game.wagers import LINES, Bet


def refusal_of(supervisor: Supervisor, bet: Bet) -> str:
    """Returns what to declare, if every round on this bet throws and none does on a plainer one."""

    def errors(stakes: dict[str, int]) -> list[str | None]:
        batches = supervisor.draw(
            "rounds", FEWEST_REFUSED, Bet.of(stakes, bet.decision or "play")._replace(auto=bet.auto)
        )
        return [error_in(result) for batch in batches for result in batch]

    if not all(own := errors(bet.stakes)):
        return ""
    plainer = _plainer(bet.stakes, supervisor.engine.hello.stakes.min)
    fixed = {wager: stake for wager, stake in bet.placed if LINES[wager].jackpot}
    tried = ((kind, {wager: fixed.get(wager, stake) for wager, stake in stakes.items()}) for kind, stakes in plainer)
    return next((kind.refused(own[0] or "") for kind, stakes in tried if not any(errors(stakes))), "")


def _plainer(stakes: dict[str, int], least: int) -> Iterator[tuple[BetClass, dict[str, int]]]:
    """Each class that the bet is in, with a bet like it that is not."""
    ante = stakes.get("ante") or max(stakes.values())
    if "ante" not in stakes:
        yield NO_ANTE, {"ante": ante} | dict.fromkeys(stakes, ante)
    sides = [wager for wager in stakes if wager != "ante"]
    # Stakes that stay unequal come first, as equal ones could be taken for either reason.
    small = {wager: least * (1 + (stake != ante)) for wager, stake in stakes.items()}
    yield of_stakes(f"a bet of {listed([money(stake) for stake in stakes.values()])}"), small
    for wager in (wager for wager in sides if stakes[wager] != ante):
        yield unequal(wager), dict.fromkeys(stakes, ante)
    for wager in sides:
        yield any_bet_on(wager), {"ante": ante} | {name: stake for name, stake in stakes.items() if name != wager}
