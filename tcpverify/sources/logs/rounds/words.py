"""The words with which a log says what the player decided, and what kind of row it is."""

import re
from enum import IntEnum

from tcpverify.game.wagers import WAGERS
from tcpverify.sources.logs.rounds.amounts import BLANKS
from tcpverify.sources.logs.rounds.cells import Unreadable
from tcpverify.sources.logs.rounds.columns import is_just_jackpot, plain, role_of

YES, NO = frozenset(("y", "yes", "true", "t", "1")), frozenset(("n", "no", "false", "f", "0"))
UNSAID, PLAYED, FOLDED = range(3)
NO_BET, ON_ANTE, ON_PLAY = -1, 0, -2  # as `bet_in` gives them

_DECISIONS = dict.fromkeys(("play", "played", "plays", "raise", "raised", "call", "called", "bet", "p"), PLAYED)
_DECISIONS |= dict.fromkeys(("fold", "folded", "folds", "f"), FOLDED)
_ANSWERS = {
    "decision": _DECISIONS,
    "played": _DECISIONS | dict.fromkeys(YES, PLAYED) | dict.fromkeys(NO, FOLDED),
    "folded": _DECISIONS | dict.fromkeys(YES, FOLDED) | dict.fromkeys(NO, PLAYED),
}
_VOID = re.compile(r"(?<!a)void|cancel|rollback|rolledback|refund|revers|abort|misdeal|annul|storn")
_NOT_VOID = re.compile(r"^(?:not?|non|un|ir)|able|partial|fail|reject|declin|denied|request|pending")
_FAILED = re.compile(r"(?<!no)(?:fail(?!.*qualif)|error)|declin|reject|denied|insufficient|unsuccess")
_DONE = re.compile(
    r"(?:tx|txn|transaction|round|bet|win)?(?:ok|success|succeed|complete|done|settled|closed|finished|confirmed|approved"
    r"|accepted|processed|committed|paid|posted|booked|applied|credited|debited|final|ended|resolved|placed|valid"
    r"|won|win|lost|los[es]|push|tie|fold|true|yes)(?:ed|d|ful|fully|successfully)?"
)
_PENDING = re.compile(r"pending|unsettled|notsettled|inprogress|processing|unfinished|incomplete|unpaid")
_WIN = re.compile(r"win|won|credit|pay(?:out|ment|off)|settle|result|prize|push|los[est]|return|antebonus")
_BET = re.compile(r"bet|debit|stake|wager")


class Kind(IntEnum):
    ROUND = 0
    VOID = 1  # a round called off, or the row that takes one back; in a wallet, a refund
    BET = 2
    WIN = 3
    OTHER = 4  # in a wallet
    FAILED = 5  # a transaction that moved nothing, whatever it was


def decision_in(role: str, text: str) -> int:
    if text.lower() in BLANKS or says_void(text):
        return UNSAID
    if text.lower() not in _ANSWERS[role]:
        raise Unreadable("is not play or fold" if role == "decision" else "is not yes or no")
    return _ANSWERS[role][text.lower()]


def says_void(text: str) -> bool:
    word = plain(text[:60])
    return bool(_VOID.search(word)) and not _NOT_VOID.search(word)


def says_failed(text: str) -> bool:
    return bool(_FAILED.search(plain(text[:60])))


def says_done(text: str) -> bool:
    return bool(_DONE.fullmatch(plain(text[:60])))


def says_pending(text: str) -> bool:
    return bool(_PENDING.search(plain(text[:60])))


def says_undone(text: str) -> bool:
    return says_failed(text) or says_pending(text)


def says_yes(text: str) -> bool:
    return text.lower() in YES or says_void(text)


def transaction_in(text: str, jackpot: bool = False) -> Kind:
    """`jackpot` says that the game has one."""
    if says_void(text):
        return Kind.VOID
    if bet_in(text, jackpot) != NO_BET and not is_just_jackpot(text):
        return Kind.BET
    if role_of(text, jackpot) == "envy":
        return Kind.WIN
    word = plain(text[:60])
    return Kind.WIN if _WIN.search(word) else Kind.BET if _BET.search(word) else Kind.OTHER


def bet_in(text: str, jackpot: bool = False) -> int:
    """Returns the place in WAGERS of the bet that a transaction names, or ON_PLAY."""
    role = role_of(text, jackpot)
    return list(WAGERS).index(role) if role in WAGERS else ON_PLAY if role == "play" else NO_BET
