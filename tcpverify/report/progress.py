"""Progress on standard error: a bar on a terminal, a few plain lines in a log."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta
from threading import Lock
from time import monotonic
from typing import TextIO

from tcpverify.evidence.profiles import Progress
from tcpverify.report.text import one_line

_SECONDS_BETWEEN_LINES = 15


def live_progress() -> AbstractContextManager[Progress]:
    """Opens `update(stage, done, total)`, for any thread. A total of 0 means that it is not known."""
    return _bars() if is_terminal(sys.stderr) else nullcontext(_plain_lines())


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _plain_lines() -> Progress:
    lock = Lock()
    last_line: dict[str, float] = {}
    began: dict[str, tuple[float, int]] = {}

    def update(stage: str, done: int, total: int) -> None:
        with lock:
            now = monotonic()
            if stage in last_line and now - last_line[stage] < _SECONDS_BETWEEN_LINES:
                return
            status = "..." if stage not in began else f": {done:,} of {total:,}" if total else f": {done:,}"
            since, first = began.setdefault(stage, (now, done))
            if first < done < total:
                status += f", about {timedelta(seconds=round((now - since) * (total - done) / (done - first)))} left"
            last_line[stage] = now
            print(one_line(stage) + status, file=sys.stderr, flush=True)

    return update


@contextmanager
def _bars() -> Iterator[Progress]:
    # Imported here so that a CI run never pays for it.
    from rich import progress
    from rich.console import Console

    lock = Lock()
    tasks: dict[str, progress.TaskID] = {}
    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )

    def update(stage: str, done: int, total: int) -> None:
        with lock:
            if stage not in tasks:
                tasks[stage] = bars.add_task(one_line(stage), total=total or None)
            # A finished stage stays until the next begins, so the screen is never blank.
            for task in bars.tasks:
                if task.finished or task.total is None:
                    bars.update(task.id, visible=False)
            if done < bars.tasks[tasks[stage]].completed and bars.tasks[tasks[stage]].finished:
                bars.reset(tasks[stage])
            bars.update(tasks[stage], completed=done, total=total or None, visible=True)

    with bars:
        yield update
