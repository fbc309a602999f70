"""Makes reports/samples/ and docs/report.png. Needs tcpverify installed, and Node.js and Chromium on the PATH."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "reports" / "samples"
ENGINE = "examples/node-engine"
KIT = "tcpverify/kits/tcpverify_kit.cjs"

# Planted in a copy of the example engine: ties lose, a flush pays too much, and the shuffle swaps with any card.
FAULTS = {
    "return SHOWDOWN.tie": "return SHOWDOWN.loss",
    "PAIR_PLUS = [-1, 1, 3,": "PAIR_PLUS = [-1, 1, 4,",
    "randomInt(last + 1)": "randomInt(DECK.length)",
}
PARTIES = {
    "--tester": "Example Test Laboratory",
    "--tester-address": "1 Example Street, Exampleton",
    "--customer": "Example Games",
    "--customer-address": "2 Example Road, Exampleton",
    "--location": "Example Test Laboratory, Exampleton",
}
FRAME = '<iframe src="{}" width="960" height="1090" scrolling="no" style="border: 0; flex: none"></iframe>'


def plant_faults(folder: Path) -> None:
    shutil.copytree(ROOT / ENGINE, folder / ENGINE)
    (folder / KIT).parent.mkdir(parents=True)
    shutil.copy(ROOT / KIT, folder / KIT)
    edits = {"game.js": FAULTS, "adapter.js": {"Example Node engine": "Example Node engine with planted faults"}}
    for name, changes in edits.items():
        file = folder / ENGINE / name
        source = file.read_text(encoding="utf-8")
        for old, new in changes.items():
            if source.count(old) != 1:
                sys.exit(f"{ENGINE}/{name} no longer has `{old}` just once.")
            source = source.replace(old, new)
        file.write_text(source, encoding="utf-8")


def audit(folder: Path, out: Path, exit_code: int) -> None:
    command = [sys.executable, "-P", "-m", "tcpverify", "audit", "--out", str(out)]
    command += [word for flag in PARTIES.items() for word in flag]
    command += ["--engine-file", f"{ENGINE}/game.js", "--", "node", f"{ENGINE}/adapter.js"]
    if (ended := subprocess.run(command, cwd=folder, check=False).returncode) != exit_code:
        sys.exit(f"The {out.name} sample's audit exited with {ended}, not {exit_code}. The samples are unchanged.")


def photograph(chromium: str, scratch: Path) -> None:
    frames = "".join(FRAME.format((SAMPLES / name / "report.html").as_uri()) for name in ("pass", "fail"))
    page = scratch / "both.html"
    page.write_text(f'<body style="margin: 0; display: flex; background: #e9ebef">{frames}', encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={scratch / 'profile'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    flags += ["--hide-scrollbars", "--disable-lcd-text", "--window-size=1920,1090", "--force-device-scale-factor=0.8"]
    picture = f"--screenshot={ROOT / 'docs' / 'report.png'}"
    subprocess.run([chromium, *flags, picture, page.as_uri()], check=True, capture_output=True)


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on the PATH.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        plant_faults(scratch / "faulty")
        audit(ROOT, scratch / "samples" / "pass", exit_code=0)
        audit(scratch / "faulty", scratch / "samples" / "fail", exit_code=1)
        shutil.copytree(scratch / "samples", SAMPLES, dirs_exist_ok=True)
        photograph(chromium, scratch)


if __name__ == "__main__":
    main()
