"""A test server in its own process: `python -m tests.servers SHAPE [NAME...] [--describe FILE]`.

It prints its URL and then the variables that its description needs. When interrupted or ended, it prints its counts.
"""

import argparse
import contextlib
import dataclasses
import json
import signal
import threading
from pathlib import Path

from tests.servers.game import Settings
from tests.servers.planted import FAULTS, HABITS
from tests.servers.serving import SHAPES, serving

COUNTS = ("requests", "rounds", "staked", "sessions", "most_sessions", "throttled", "too_soon")


def listing(title, meanings):
    lines = [f"{title}:"]
    for name, meaning in meanings.items():
        lacking = [shape for shape, kind in SHAPES.items() if name in kind.unsupported]
        lines.append(f"  {name:25}{meaning}" + (f" (not {', '.join(lacking)})" if lacking else ""))
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.servers",
        epilog=f"{listing('habits', HABITS)}\n\n{listing('faults', FAULTS)}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("names", nargs="*", help="habits and faults")
    parser.add_argument("--describe", type=Path, metavar="FILE", help="where to write the description")
    parser.add_argument("--port", type=int, default=0)
    for setting in dataclasses.fields(Settings):
        kind = int if setting.default is None else type(setting.default)
        parser.add_argument("--" + setting.name.replace("_", "-"), type=kind, default=setting.default)
    options = vars(parser.parse_intermixed_args())
    shape, names, file = (options.pop(key) for key in ("shape", "names", "describe"))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.ExitStack() as stack, contextlib.suppress(KeyboardInterrupt):
        try:
            server = stack.enter_context(serving(shape, *names, **options))
        except ValueError as error:
            parser.error(str(error))
        stack.callback(lambda: print(json.dumps({name: getattr(server.counts, name) for name in COUNTS})))
        if file:
            file.write_text(server.description, encoding="utf-8")
        print(server.url, *(f"{name}={value}" for name, value in server.environment.items()), sep="\n", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
