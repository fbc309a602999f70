"""Runs the whole selftest and writes its matrix to reports/selftest.md: `python -m benchmarks.selftest_matrix`."""

import subprocess
import sys
from pathlib import Path

REPORT = Path(__file__).parents[1] / "reports" / "selftest.md"
HEADING = """# The selftest's matrix

Written by `python -m benchmarks.selftest_matrix`. [Measurements](../docs/measurements.md#selftest) says how to read it.

"""


def main() -> int:
    command = [sys.executable, "-m", "tcpverify", "selftest", "--profile", "full", "--markdown"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout, end="")
    if done.stdout:  # a miss is written down too
        REPORT.write_text(HEADING + done.stdout, encoding="utf-8")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
