"""What a result does not cover, worded so that none of it can be read as an assurance."""

import re
from collections.abc import Iterator

from tcpverify.game.wagers import PRIZE_LINES
from tcpverify.report.summary import is_log
from tcpverify.result.model import CheckResult, Result

_TECHNICAL = re.compile(r"`[a-z_]+`|(?<![\w-])--[a-z]")
LOGGED_WIN = "the win or loss logged is the sum due"  # all that the wallet's check sees of a log
_OF_VOIDS = ("table.void", "payouts.voided-rounds")
# For checks whose title is not a statement that "whether" can go before.
QUESTIONS = {
    "spec.examples": "the worked examples follow from the rules",
    "spec.pay-tables": "the pay tables are in order",
    "hands.ace-low-straight": "A-2-3 and K-A-2 are ranked by the rules",
    "payouts.showdown": "wins and losses are paid by the rules",
    "payouts.dealer-qualifies": "the dealer qualifies by the rules",
    "payouts.ties": "ties are settled by the rules",
    "payouts.fold": "folds are settled by the rules",
    "payouts.wagers-together": "wagers pay the same alone and together",
    "payouts.wallet": "the player's balance moves by what was won",
    "rtp.floor": "every wager returns at least the floor",
    "shuffle.real-deal": "rounds that the engine deals on request have fair cards",
    "shuffle.round-results": "rounds that the engine deals on request are paid by the rules",
    "shuffle.duplicates": "shuffles repeat",
    "shuffle.predictable": "the cards can be foretold by known means",
    "shuffle.stakes-and-decisions": "the cards depend on the bet",
    "shuffle.circumstances": "the cards depend on how play has gone",
    "table.answers": "the live game works, with its bet controls, limits and seats",
    "table.circumstances": "the live game's cards depend on the bet or on how play has gone",
    "table.controls": "the bet controls work",
    "table.limits": "the live game keeps to its limits",
    "table.refusals": "forbidden actions are refused",
    "table.play-bet": "the Play bet equals the Ante",
    "table.timing": "wagers are paid at the right moment",
    "table.wallet": "the balance is right in live play",
    "table.seats": "several hands at once are dealt and paid by the rules",
    "table.whole-deck": "each round is dealt from a whole deck",
    "table.void": "a voided round returns its stakes",
}


def question(check: CheckResult, result: Result) -> str:
    """What a check asks: 'whether the printed return is true'."""
    return asked(check.id, check.title, result)


def asked(id: str, title: str, result: Result) -> str:
    if id == "payouts.wallet" and is_log(result):
        return f"whether {LOGGED_WIN}"
    named = title.startswith(tuple(line.label for line in PRIZE_LINES.values()))
    return f"whether {QUESTIONS.get(id) or (title if named else title[:1].lower() + title[1:])}"


def is_plain(text: str) -> bool:
    """Whether it has no word of the protocol and no flag, which mean nothing to a regulator."""
    return not _TECHNICAL.search(text)


def beyond_the_checks(result: Result) -> Iterator[str]:
    """What no check of this audit set out to test."""
    if result.observed and result.observed.rounds:
        situations = result.observed.situations
        unseen = sum(not each.times for each in situations)
        among = f", including {unseen} of the {len(situations)} situations looked for" * bool(unseen)
        yield f"Any deal that did not come up in play{among}."
    if result.log and result.log.limits_unchecked:
        yield "Whether the stakes keep to the limits."
    voids = any(check.id in _OF_VOIDS and check.status in ("pass", "fail") for check in result.checks)
    money = ["Voided and interrupted rounds."] * bool(result.spec and not voids)
    if money := money + ["Players' balances: only the wins and losses logged were checked."] * is_log(result):
        yield " ".join(money)
    if result.narrowed:
        yield "Every area marked above as outside the scope."
    if result.inputs:
        yield "Whether the rows came from the game as it is played, with none left out. No engine was run."
    if result.help_text:
        yield (
            "The help text shown to players. It is attached and identified, but the audit did not read it: "
            "a person must compare it with the rules tested."
        )
    elif result.spec:
        yield "The help text shown to players. It was not attached; a person must compare it with the rules tested."
    played = result.engine and "table" in result.scope and "table" in result.engine.ops  # then a note says so
    screens = " Sound, speed and colour settings." * bool(result.engine and not played)
    yield f"The source code, and the strength of the random generator, which cards can disprove but not prove.{screens}"
