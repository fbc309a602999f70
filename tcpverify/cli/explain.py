"""tcpverify explain"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from tcpverify.cli import options
from tcpverify.cli.log_reading import reading_options
from tcpverify.game.errors import InputError
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import Spec
from tcpverify.game.values import MAX_ODDS, MAX_PRIZE, MAX_STAKE, Value
from tcpverify.game.wagers import JACKPOT_WAGER, WAGERS, Bet, label
from tcpverify.report.text import one_line
from tcpverify.result.model import EXIT_CODES
from tcpverify.sources.logs.rounds.options import LogOptions

if TYPE_CHECKING:
    from tcpverify.auditing.dispute import Found

_AMOUNT = re.compile(r"([+-]?[0-9]{1,30})(?:\.([0-9]{1,30}))?")
_MOST_PAID = 9 * MAX_STAKE * MAX_ODDS  # still fits in 64 bits
_MOST_NAMED = 3  # unreadable rows


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _stake_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for wager in reversed(WAGERS):
        command = click.option(_flag(wager), metavar="AMOUNT", help=f"The stake on {label(wager)}.")(command)
    return command


@click.command("explain")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@click.option("--round", "round_id", metavar="ID", help="The round to find in the log.")
@click.option("--player", metavar="CARDS", help='The player\'s hand, as in "As Kd 2c".')
@click.option("--dealer", metavar="CARDS", help="The dealer's hand, if it is known.")
@_stake_options
@click.option("--meter", metavar="AMOUNT", help="The jackpot as it stood when the hand was paid.")
@click.option("--other", metavar="CARDS", multiple=True, help="Another hand of the round with a Progressive, for envy.")
@click.option("--fold", is_flag=True, help="The player folded.")
@click.option("--returned", metavar="AMOUNT", help="All that was really paid back, stakes included.")
@click.option("--net", metavar="AMOUNT", help="What the player really won, negative for a loss.")
@options.spec_option
@reading_options
def command(
    *,
    files: tuple[str, ...],
    round_id: str | None,
    fold: bool,
    other: tuple[str, ...],
    spec: str,
    reading: LogOptions,
    **typed: str | None,
) -> None:
    """Explain one round, in words that can be sent to the player.

    Give the cards and bets, with amounts such as 10 or 2.50; or give a log's files and --round.

    Exits with 0 if the round is settled and no payment is wrong, 1 for a wrong payment, 2 for bad input and 3 if it
    cannot be settled.
    """
    from tcpverify.auditing.dispute import logged_round
    from tcpverify.report.dispute import in_lines
    from tcpverify.sources.logs.rounds.log import RoundLog

    game, given = load_spec(spec).spec, {name: text for name, text in typed.items() if text is not None}
    if not files and round_id is None:
        found = _typed(given, fold, other, reading, game)
    elif typed_too := [*given, *["fold"] * fold, *["other"] * bool(other)]:
        raise InputError(f"Give a log and --round, or cards and bets such as {_flag(typed_too[0])}; not both.")
    elif not (files and round_id and (round_id := round_id.strip())):
        raise InputError("Give a log and the round's id, as in: tcpverify explain play.csv --round 1001")
    else:
        log = RoundLog(files, reading.for_game(game))
        log.expect(game)
        found, files = logged_round(log, round_id, game), tuple(log.names)
    for line in in_lines(found.hands, game, round_id or ""):
        click.echo(line)
    for note in _notes(found, files) if files else ():
        click.echo(one_line(note), err=True)
    raise SystemExit(EXIT_CODES[found.verdict])


def _typed(given: dict[str, str], fold: bool, others: tuple[str, ...], reading: LogOptions, spec: Spec) -> "Found":
    from tcpverify.auditing.dispute import typed_round
    from tcpverify.evidence.logs import Currency

    if unused := replace(reading, amounts=None, places=None).flags():
        raise InputError(f"{unused[0]} is for reading a log. Leave it out, or give a log and --round.")
    if "player" not in given:
        raise InputError('Give the cards and bets, as in --player "As Kd 2c" --ante 10; or a log and --round.')
    player, dealer = (Value(given[n], _flag(n)).hand() if n in given else "" for n in ("player", "dealer"))
    currency = Currency() if reading.places is None else Currency(places=reading.places)
    places = 0 if reading.amounts == "minor" else currency.places or 0
    stakes = {wager: _amount(wager, given[wager], places, 0, MAX_STAKE) for wager in WAGERS if wager in given}
    if not any(stakes.values()):
        raise InputError(f"Give a stake, with any of {', '.join(map(_flag, spec.wagers))}.")
    if fold and not stakes.get("ante"):
        raise InputError("There is nothing to fold without an Ante. Give --ante, or leave out --fold.")
    least = {"net": -_MOST_PAID, "returned": 0}
    paid = {name: _amount(name, given[name], places, least[name], _MOST_PAID) for name in least if name in given}
    bet = Bet.of(stakes, "fold" if fold else "play")
    if ("meter" in given or others) and JACKPOT_WAGER not in bet.stakes:
        raise InputError(f"{'--other' if others else '--meter'} bears only on a Progressive bet. Give --progressive.")
    if "meter" in given and not (bet := bet.at(_amount("meter", given["meter"], places, 0, MAX_PRIZE))).meter:
        raise InputError("--meter cannot be 0. Leave it out if it is not known.")
    return typed_round(player, dealer, bet, paid, currency, spec, [Value(each, "--other").hand() for each in others])


def _amount(name: str, text: str, places: int, least: int, most: int) -> int:
    """In minor units. Only one way of writing is taken, as 1,000 and 1.000 mean different things to people."""
    typed = f"{_flag(name)}: {text[:60]!r}"
    if not (number := _AMOUNT.fullmatch(text.strip())):
        raise InputError(f"{typed} is not an amount. Write digits, with a point before any decimals, as in 1250.50.")
    if len(number[2] or "") > places:
        cure = "Minor units are whole." if not places else f"The currency has {places}; if not, give --places."
        raise InputError(f"{typed} has too many decimals. {cure}")
    amount = int(number[1] + (number[2] or "").ljust(places, "0"))
    if not least <= amount <= most:
        raise InputError(f"{typed} {'cannot be negative' if amount < least == 0 else 'is too large'}.")
    return amount


def _notes(found: "Found", files: tuple[str, ...]) -> list[str]:
    """What is for the operator, and not for the player."""
    several = len(found.hands) > 1
    notes = [
        f"{f'Record {number} is' if several else 'The round is'} on line {hand.line} of {files[hand.file]}."
        for number, hand in enumerate(found.hands, 1)
    ]
    if found.unreadable:
        named = (f"{name}, line {line}: {why.rstrip('.')}." for name, line, why in found.unreadable[:_MOST_NAMED])
        lack = "" if found.hands else "No row that could be read has that round id. "
        notes.append(f"{lack}Some rows could not be read, and may have that id. {' '.join(named)}")
    return notes
