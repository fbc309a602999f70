"""Logs held in memory, with all that a reader can deliver, and what every output says of them."""

import csv
import html
import re
from dataclasses import fields, replace
from functools import cache
from threading import Event
from types import SimpleNamespace

import numpy as np

from benchmarks.simulated_logs import Play, by_line, simulate
from tcpverify.auditing.log import audit_log
from tcpverify.evidence.logs import Currency, LoggedHands
from tcpverify.game.loader import load_spec
from tcpverify.game.spec import SpecFile
from tcpverify.judge.log_laws import laws_of
from tcpverify.oracle.settle import Game
from tcpverify.report.folder import write_folder
from tcpverify.report.terminal import print_summary
from tcpverify.result.model import InputFile
from tcpverify.result.reading import read_result
from tcpverify.sources.logs.rounds.options import LogOptions

STUD = load_spec().spec
EUR, JPY, KWD = Currency("EUR"), Currency("JPY", 0), Currency("KWD", 3)


@cache
def fair(rounds=3_000, spec_name="three-card-stud", seed=0, **play):
    """Best play, with 5.00 on the Ante and on Pair Plus."""
    analysis = laws_of(load_spec(spec_name).spec)[0]
    hands = simulate(analysis, Play(rounds, **{"bets": (5, 5, 0, 0)} | play), np.random.default_rng(seed)).hands
    return part(hands, slice(None))


def part(hands, rows):
    """Some rows, whose round ids are their lines."""
    columns = {each.name: getattr(hands, each.name) for each in fields(LoggedHands)}
    columns = {name: column[rows] for name, column in columns.items() if isinstance(column, np.ndarray)}
    groups = {name: (codes[rows], labels) for name, (codes, labels) in hands.groups.items()}
    return replace(hands, **columns, groups=groups, round_ids=lambda some: [f"r{n}" for n in columns["line"][some]])


def paid(hands, spec=STUD, **changes):
    """The hands with these changes, paid by the rules."""
    hands = replace(hands, **changes)
    return replace(hands, net=by_line(Game.of(spec), hands.deals).sum(axis=1))


def off(hands, by_row):
    net = hands.net.copy()
    net[list(by_row)] += list(by_row.values())
    return replace(hands, net=net)


def in_turn(hands, *currencies):
    return replace(hands, currency=np.arange(len(hands)) % len(currencies), currencies=currencies)


class Log:
    unit_is_assumed = False

    def __init__(self, *chunks, where=(), left_out=0, unreadable=0):
        self._chunks, self._lost, self.chunks_read = chunks, {"left_out": left_out, "unreadable": unreadable}, 0
        self.options = LogOptions(where=where, as_read=True)

    def expect(self, spec, interrupt):
        pass

    def chunks(self):
        for chunk in self._chunks:
            self.chunks_read += 1
            yield chunk

    def inputs(self):
        return [InputFile(name="log.csv", sha256="0" * 64, rows=sum(map(len, self._chunks)), **self._lost)]

    def unreadable(self):
        return []


def audited(folder, log, spec=STUD, stop_at=None):
    """`stop_at` is the number of chunks, over all readings, after which the audit is interrupted."""
    log, interrupt = log if isinstance(log, Log) else Log(log), Event()

    def progress(*_):
        if log.chunks_read == stop_at:
            interrupt.set()

    return audit_log(log, SpecFile(spec, "memory", ""), folder, progress, interrupt)


def outputs(result, folder, capsys):
    write_folder(result, folder)
    print_summary(result := read_result(folder), folder)
    markup = (folder / "report.html").read_text(encoding="utf-8")
    page = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", re.sub("</?(b|bdi)>", "", markup))).split())
    return SimpleNamespace(
        markup=markup,
        page=page,
        page_one=page.partition("not an accredited certificate")[0],
        terminal=capsys.readouterr().out,
        markdown=(folder / "summary.md").read_text(encoding="utf-8"),
        junit=(folder / "junit.xml").read_text(encoding="utf-8"),
    )


def listing(folder, *columns):
    with (folder / "rounds.csv").open(encoding="utf-8-sig", newline="") as file:
        return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]
