"""The compiler and runner that package.json here pins."""

import json
from pathlib import Path

from tests.tools import link, unavailable

HERE = Path(__file__).parent


def modules():
    if not (HERE / "node_modules").is_dir():
        unavailable("npm install has not been run in tests/typescript")
    return HERE / "node_modules"


def install_typescript(starter):
    """Stands for `npm install` in a starter's folder, which must ask for what is tested here."""
    pinned = json.loads((HERE / "package.json").read_text())["dependencies"]
    asked = json.loads((starter / "package.json").read_text())["devDependencies"]
    assert asked == {name: f"^{version}" for name, version in pinned.items()}
    link(starter / "node_modules", modules())
