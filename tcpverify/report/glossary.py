"""The report's terms. A report explains only those that it uses."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markupsafe import Markup

# Each term, the pattern that finds it, and its meaning.
_TERMS = (
    ("Adapter", r"adapter", "A small program that passes the audit's requests to an engine."),
    ("Ante and Play", r"Ante\b", "The main wager: the Ante before the deal, and an equal Play bet to stay in."),
    ("Best play", r"best play", "Playing or folding each hand so as to get the highest return."),
    ("Black box", r"black.box", "A game that is only played and watched: the audit cannot choose its cards."),
    ("Counterexample", r"counterexample", "A case that went wrong."),
    ("Engine", r"engine", "The software that deals, ranks hands and settles bets."),
    ("Envy", r"envy", "A prize for the other players when one hand wins a top prize."),
    ("Finding", r"finding", "One cause of failure. It may fail several checks."),
    ("Floor", r"floors?\b", "The least return that is allowed."),
    ("Holm's method", r"Holm", "A way to adjust p-values for the number of tests judged together."),
    ("House edge", r"house edge", "100% less the return."),
    ("Hypothesis, NumPy", r"Hypothesis|NumPy", "The software libraries with which the audit chooses its cases."),
    ("Initial stake", r"initial (stake|bet|basis)", "What is bet before the deal, so without Play bets."),
    ("Key", r"key\b", "A name for a finding that stays the same from one audit to the next."),
    ("Kit", r"kit\b", "The part of an adapter that comes with tcpverify."),
    ("Law", r"laws?\b", "What must hold between an engine's answers; in statistics, how a figure varies by chance."),
    ("Meter", r"meter\b", "The amount at which a progressive jackpot stands."),
    ("Mini Royal", r"Mini Royal", "Ace, king and queen of one suit."),
    ("Minor unit", r"minor unit", "The smallest unit of money, such as a cent: 0.01, unless a log has other places."),
    ("Oracle", r"oracle", "The audit's own working of the rules, which gives each expected answer."),
    ("p-value", r"p-value", "The chance that a fair game would stray at least as far as was seen."),
    ("PAR sheet", r"PAR sheet", "Probability accounting report: each outcome with its chance and its pay."),
    ("Points", r"(?:[0-9]+|percentage) points\b", "Percentage points: from 96% to 97% is one point."),
    ("Profile", r"profile", "How much the audit was asked to try: quick, standard or full."),
    ("Return (RTP)", r"return\b", "The share of stakes that comes back to players in the long run."),
    ("Seed", r"seed", "The number from which a random generator starts; also a jackpot's starting amount."),
    ("SHA-256", r"SHA-256", "A digest, or fingerprint, of a file. It changes if any byte does."),
    ("Situation", r"situation", "A kind of round that a rule is about, such as a tie."),
    ("Specification (spec)", r"spec(ification)?\b", "The file that states the rules, pay tables and printed claims."),
    ("Standard deviation", r"standard deviation", "The usual size of a swing from the average."),
    ("Strengths", r"strengths\b", "The 741 ranks that a hand can have. Hands of one strength tie."),
    ("Wallet", r"wallet", "The player's balance."),
    (
        "Words in this type",
        r"(classify|compare|qualifies|settle|sweep|shuffle|rounds|table|net)`",
        "Names of requests to an engine and of its answers, such as table (live play) and net (the change in balance).",
    ),
)
_IN_A_WORD = re.compile(r"(?<=\w)")


class Term(NamedTuple):
    name: str
    meaning: str
    printed: bool  # otherwise only the parts that are folded away use it


def terms_in(parts: Iterable[str]) -> Iterator[Term]:
    """The terms that these pieces of HTML use."""
    page = re.sub(r"<code>([a-z]+)</code>", r"\1`", " ".join(parts))
    unfolded = re.sub(r"(?s)</summary>.*?</details>", " ", page)
    every, printed = (Markup(re.sub(r"<[^>]*>", " ", html)).unescape().lower() for html in (page, unfolded))
    for name, pattern, meaning in _TERMS:
        if _uses(every, pattern):
            yield Term(name, meaning, _uses(printed, pattern))


def _uses(text: str, pattern: str) -> bool:
    """Whether a word begins with the pattern. A search that starts at letters, and minds their case, is far faster."""
    return any(not _IN_A_WORD.match(text, found.start()) for found in re.finditer(pattern.lower(), text))
