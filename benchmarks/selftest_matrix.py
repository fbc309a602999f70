"""Runs the whole selftest and writes its matrix into docs/selftest.md: `python -m benchmarks.selftest_matrix`."""

import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "selftest.md"
OPENING, CLOSING = "<!-- matrix -->\n", "<!-- /matrix -->\n"


def main() -> int:
    command = [sys.executable, "-m", "tcpverify", "selftest", "--profile", "full", "--markdown"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    print(done.stdout, end="")
    if done.stdout:  # a miss is written down too
        before, rest = PAGE.read_text(encoding="utf-8").split(OPENING)
        PAGE.write_text(before + OPENING + done.stdout + CLOSING + rest.split(CLOSING)[1], encoding="utf-8")
    return done.returncode


if __name__ == "__main__":
    sys.exit(main())
