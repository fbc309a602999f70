"""The command line in a process of its own, forked from one that has done its imports, which saves a second a run."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

_PRELOADED = [
    *(
        "pytest",
        "httpx",
        "tcpverify.cli.audit",
        "tcpverify.auditing.run",
        "tcpverify.report.folder",
        "tcpverify.auditing.log",
    ),
    *("tcpverify.auditing.dealing", "tcpverify.sources.probing.properties", "tcpverify.sources.table.play"),
]


def _main(args, cwd, environment, outputs):
    from tcpverify.cli import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
    sys.argv = ["tcpverify", *args]
    main()


def run(args, cwd=None):
    if sys.platform == "win32":  # which cannot fork
        command = [sys.executable, "-m", "tcpverify", *args]
        return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    server = multiprocessing.get_context("forkserver")
    server.set_forkserver_preload(_PRELOADED)
    with TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = server.Process(target=_main, args=(args, cwd or Path.cwd(), dict(os.environ), outputs))
        process.start()
        process.join()
        return subprocess.CompletedProcess(args, process.exitcode, *(path.read_text() for path in outputs))
