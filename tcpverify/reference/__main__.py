"""`python -m tcpverify.reference [SPEC]` serves the reference engine as a vendor would serve theirs."""

import gc
import sys

from tcpverify.game.errors import InputError
from tcpverify.game.loader import load_spec
from tcpverify.kits.tcpverify_kit import serve
from tcpverify.reference.table import TableEngine


def main(arguments: list[str]) -> None:
    try:
        if len(arguments) > 1:
            raise InputError("Usage: python -m tcpverify.reference [NAME|FILE]")
        spec = load_spec(arguments[0] if arguments else "three-card-stud").spec
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    serve(TableEngine(spec))


if __name__ == "__main__":
    gc.set_threshold(100_000)  # the engine keeps every hand that it reads, and makes few cycles
    main(sys.argv[1:])
    gc.freeze()  # spares the last collection
