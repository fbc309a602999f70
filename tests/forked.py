"""The command line in a process of its own, forked from one that has done its imports, which saves a second a run."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(
    [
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
)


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
    with TemporaryDirectory() as folder:
        outputs = Path(folder, "stdout"), Path(folder, "stderr")
        process = _SERVER.Process(target=_main, args=(args, cwd or Path.cwd(), dict(os.environ), outputs))
        process.start()
        process.join()
        return subprocess.CompletedProcess(args, process.exitcode, *(path.read_text() for path in outputs))
