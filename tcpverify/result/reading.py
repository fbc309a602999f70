"""Reads a result.json back, whichever program last saved it."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import accumulate
from pathlib import Path

import msgspec
from msgspec.structs import astuple

from tcpverify.game.cards import RANKS
from tcpverify.game.decoding import decode_file
from tcpverify.game.errors import InputError
from tcpverify.game.prizes import Entry, Prize
from tcpverify.game.spec import Spec, WagerRules
from tcpverify.game.values import MAX_DENOMINATOR, MAX_ODDS, MAX_PRIZE, MAX_STAKE
from tcpverify.game.wagers import HAND_ORDER, LINES, PRIZE_LINES, WAGERS
from tcpverify.result.live import Split, Turnover
from tcpverify.result.model import Cost, PlayedReturn, Result, Return
from tcpverify.result.observed import SituationSeen
from tcpverify.result.par import (
    AtStake,
    CapEffect,
    HandCap,
    JackpotFigures,
    ParOutcome,
    ParSheet,
    ParWager,
    ReturnRange,
    Strategy,
    WorstCase,
)

FORMAT = 1
MAX_BYTES = 16 << 20
MAX_DEPTH = 32

_WHICH_FILE = "Give the result.json that an audit wrote, or its folder."
# The closing quote is optional, so that an unfinished string costs one pass and no more.
_ALL_BUT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++)++', re.DOTALL)
_FRACTION = re.compile(r"-?\d{1,1000}(/[1-9]\d{0,999}|\.\d{1,1000})?", re.ASCII)
_FRACTIONS: dict[type, str] = {
    AtStake: "return_initial return_total cost",
    CapEffect: "return_initial return_total cost",
    Cost: "return_change",
    HandCap: "return_initial cost",
    JackpotFigures: "chance return_without_meter envy return_at_seed contribution return_long_run "
    "return_long_run_own_seed",
    ParOutcome: "probability share pay",
    ParSheet: "confidence",
    ParWager: "return_initial return_total house_edge_initial house_edge_total hit_frequency variance "
    "top_award top_award_probability",
    PlayedReturn: "spec engine",
    Return: "spec engine engine_best_play",
    ReturnRange: "low high",
    SituationSeen: "chance",
    Split: "designed departures luck",
    Strategy: "return_initial return_total cost",
    Turnover: "designed luck departures",
    WorstCase: "return_initial",
}


def read_result(path: Path) -> Result:
    """Returns the result in a result.json, given the file or its folder. Raises InputError."""
    try:
        if path.is_dir():
            path /= "result.json"
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        return _result(_parse(data))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). {_WHICH_FILE}") from None
    except UnicodeError:
        raise InputError(f"{path}: is not a text file. {_WHICH_FILE}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(data: bytes) -> object:
    if len(data) > MAX_BYTES:
        raise InputError(f"is over {MAX_BYTES >> 20} MiB, the most for a result. {_WHICH_FILE}")
    text = decode_file(data)
    if not text.strip():
        raise InputError(f"is empty. {_WHICH_FILE}")
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", text))
    if any(depth > MAX_DEPTH for depth in depths):
        raise InputError(f"is nested more than {MAX_DEPTH} deep. {_WHICH_FILE}")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"is not JSON, or is cut short (line {error.lineno}: {error.msg}). {_WHICH_FILE}") from None
    except ValueError:
        raise InputError(f"holds a number with thousands of digits. {_WHICH_FILE}") from None


def _result(record: object) -> Result:
    # First, since a later format need not have this one's fields.
    if isinstance(record, dict) and (number := record.get("format", FORMAT)) != FORMAT:
        fix = "Upgrade tcpverify." if isinstance(number, int) and number > FORMAT else _WHICH_FILE
        raise InputError(f"has format {number!r:.20}, and this tcpverify reads format {FORMAT}. {fix}")
    try:
        # Not strict, because statistics that are not finite are stored as "inf" and "nan".
        result = msgspec.convert(record, Result, strict=False)
        for moment in (result.started, result.finished):
            datetime.fromisoformat(moment)
    except (msgspec.ValidationError, ValueError) as error:
        raise InputError(f"is not a tcpverify result ({error!s:.200}). {_WHICH_FILE}") from None
    if place := next(_damaged_fractions(result, ""), None):
        raise InputError(f"is damaged at {place[1:]:.80}, which is not a fraction. {_WHICH_FILE}")
    if result.spec:
        _refuse_unplayable(result.spec.content)
    cases = [finding.counterexample for finding in result.findings]
    cases += [case for check in result.checks for case in check.counterexamples]
    for case in filter(None, cases):  # the first release named an unpayable amount only within its error
        if named := re.match(r"cannot be paid: (\w+) = ", str(case.actual.get("error"))):
            case.unpayable = named[1]
    return result


def _damaged_fractions(value: object, at: str, is_fraction: bool = False) -> Iterator[str]:
    """Yields the places that should hold a fraction and do not. Python would take minutes to read "1e999999999"."""
    if isinstance(value, msgspec.Struct):
        fractions = _FRACTIONS.get(type(value), "").split()
        for name in value.__struct_fields__:
            yield from _damaged_fractions(getattr(value, name), f"{at}.{name}", name in fractions)
    elif isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _damaged_fractions(item, f"{at}.{key}", is_fraction)
    elif is_fraction and isinstance(value, str) and not _FRACTION.fullmatch(value):
        yield at


def _refuse_unplayable(spec: Spec) -> None:
    """Raises InputError for a spec whose types are right but which the oracle could not play."""
    rules, hand = spec.rules, re.compile(f"always|[{RANKS}]((-[{RANKS}]){{2}})?")
    sound = {
        **{
            f"pays.{line}.{row}": _is_a_prize(line, row, each)
            for line in spec.pays
            for row, each in spec.pays[line].items()
        },
        **{f"pays.{line}": table for line, table in spec.pays.items()},
        **{f"wager_rules.{wager}": _are_wager_rules(wager, own) for wager, own in spec.wager_rules.items()},
        "limits": _are_amounts(astuple(spec.limits), MAX_STAKE),
        "rules.dealer_qualifies": hand.fullmatch(rules.dealer_qualifies),
        "rules.hand_order": sorted(rules.hand_order) == sorted(HAND_ORDER) and rules.hand_order[-1] == "high_card",
        "rules.best_three_of_a_kind": rules.best_three_of_a_kind in tuple(RANKS),
        "rules.rounding_unit": 0 < rules.rounding_unit <= MAX_STAKE,
        "table.strategy": spec.table.strategy in (None, "best") or hand.fullmatch(spec.table.strategy or ""),
    }
    if flaw := next((key for key in sound if not sound[key]), None):
        raise InputError(f"its spec is damaged at {flaw:.80}. {_WHICH_FILE}")


def _is_a_prize(line: str, category: str, entry: Entry) -> bool:
    if line not in PRIZE_LINES or category not in PRIZE_LINES[line].grading.categories:
        return False
    try:
        prize = Prize.of(entry)
    except ValueError:
        return False
    if prize.meter:
        return PRIZE_LINES[line].jackpot
    return 0 <= prize.odds <= MAX_ODDS and prize.odds.denominator <= MAX_DENOMINATOR and 0 <= prize.amount <= MAX_PRIZE


def _are_wager_rules(wager: str, own: WagerRules) -> bool:
    return (
        wager in WAGERS
        and _are_amounts((own.min, own.max, own.stake), MAX_STAKE)
        and _are_amounts((own.meter, own.seed, *own.envy.values()), MAX_PRIZE)
        and own.envy.keys() <= set(LINES[wager].grading.categories)
        and (own.contribution is None or bool(re.fullmatch(r"\d{1,3}(\.\d{1,12})?%", own.contribution, re.ASCII)))
    )


def _are_amounts(amounts: Iterable[int | None], most: int) -> bool:
    return all(amount is None or 0 < amount <= most for amount in amounts)
