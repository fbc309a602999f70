"""Puts entries of the catalogue through the audit and judges what it made of them."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from multiprocessing import active_children, get_context, parent_process
from threading import Thread

from tcpverify.engines.transport import POLL_SECONDS
from tcpverify.evidence.profiles import PROFILES, Progress
from tcpverify.game.errors import InputError
from tcpverify.report.files import lack_of_room
from tcpverify.result.model import Result
from tcpverify.selftest.catalogue.index import ENTRIES
from tcpverify.selftest.entry import Entry

_MOST_WORKERS = 61 if sys.platform == "win32" else sys.maxsize


@dataclass(frozen=True)
class EntryOutcome:
    """What the audit made of one entry: a row of the matrix."""

    entry: Entry
    as_expected: bool
    outcome: str
    findings: tuple[str, ...] = ()  # the check that each one names
    detail: str = ""  # what happened in place of the expected


def choose(names: Sequence[str], profile: str) -> list[Entry]:
    """The entries named; or, with no names, all that need no more than `profile`."""
    by_name, order = {entry.name: entry for entry in ENTRIES}, list(PROFILES)
    for name in names:
        if name not in by_name:
            near = get_close_matches(name[:100].lower(), by_name, 1)
            hint = f"Did you mean {near[0]}?" if near else "The repository's reports/selftest.md lists them."
            raise InputError(f"The selftest has no entry {name[:100]!r}. {hint}")
    named = [by_name[name] for name in dict.fromkeys(names)]
    return named or [entry for entry in ENTRIES if order.index(entry.profile) <= order.index(profile)]


def run_entries(entries: Sequence[Entry], jobs: int, progress: Progress) -> list[EntryOutcome]:
    trials: list[EntryOutcome] = []
    with ExitStack() as stack:
        if (jobs := min(jobs, len(entries), _MOST_WORKERS)) > 1:
            pool = ProcessPoolExecutor(jobs, get_context("spawn"), _end_with_parent)
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.push(_end_workers_early)
            with _deaf_to_ctrl_c():
                futures = [pool.submit(try_entry, entry) for entry in entries]
            coming = map(_awaited, futures)
        else:
            coming = map(try_entry, entries)
        for trial in coming:
            trials.append(trial)
            progress("Auditing the catalogue", len(trials), len(entries))
    return trials


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Workers inherit this, so Ctrl-C reaches only the command and none of them prints a traceback."""
    with ExitStack() as stack:
        if sys.platform == "win32":
            ignore = ctypes.windll.kernel32.SetConsoleCtrlHandler
            ignore(None, True)
            stack.callback(ignore, None, False)
        else:
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def _awaited(future: Future[EntryOutcome]) -> EntryOutcome:
    while not future.done():  # on Windows, Ctrl-C cannot end a wait
        wait([future], POLL_SECONDS)
    return future.result()


def _end_with_parent() -> None:
    """A worker whose command was killed would otherwise wait for work for ever."""

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=watch, daemon=True).start()


def _end_workers_early(error: type[BaseException] | None, *_: object) -> None:
    for worker in active_children() if error else ():
        worker.terminate()


def try_entry(entry: Entry) -> EntryOutcome:
    try:
        result = entry.result()
    except Exception as error:  # one crash must not hide the rest of the matrix
        if lack_of_room(error):  # which says nothing of the audit
            raise
        return EntryOutcome(entry, False, "CRASHED", detail=f"{type(error).__name__}: {error}")
    if entry.catcher is None:
        as_expected = result.verdict == "pass"
        outcome = "passed" if as_expected else "FALSE ALARM"
    else:
        as_expected = any((check.id, check.status) == (entry.catcher, "fail") for check in result.checks)
        outcome = "caught" if as_expected else "MISSED"
    findings = tuple(finding.check for finding in result.findings)
    return EntryOutcome(entry, as_expected, outcome, findings, "" if as_expected else _instead(result))


def _instead(result: Result) -> str:
    unpassed = [
        f"{check.id} ({check.status.replace('_', ' ')})"
        for check in result.checks
        if check.status in ("fail", "error") or (check.required and check.status == "not_tested")
    ]
    checks = f", with {', '.join(unpassed)}" if unpassed else ""
    return " ".join([f"The verdict was {result.verdict}{checks}.", *result.problems])
