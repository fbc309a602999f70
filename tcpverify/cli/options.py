"""Options and endings that several commands share."""

import math
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any, NoReturn

import click

from tcpverify.game.loader import DEFAULT_SPEC

if TYPE_CHECKING:
    from tcpverify.report.seal import SigningKey
    from tcpverify.result.model import Result

_COMMAND = "tcpverify.command"


class EngineCommand(click.Command):
    """Keeps what follows `--` apart, since a one-word command is not an adapter."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if "--" in args:
            split = args.index("--")
            args, ctx.meta[_COMMAND] = args[:split], args[split + 1 :]
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        pieces = [piece for piece in super().collect_usage_pieces(ctx) if "ENGINE" not in piece]
        return [*pieces, "[ENGINE | -- COMMAND ARG...]"]


def _named_engine(words: tuple[str, ...]) -> str | list[str] | None:
    command: list[str] | None = click.get_current_context().meta.get(_COMMAND)
    if len(words) > 1:
        if click.get_current_context().params.get("headers") or any("://" in word for word in words):
            # Not quoted back, as a stray word may be a credential.
            raise click.UsageError("Give one ENGINE. Put quotes around each header, and `--` before a command.")
        from tcpverify.auditing.scrub import Scrubber

        raise click.UsageError(f"Put `--` before a command, as in: -- {Scrubber(words).command(words)}")
    if words and command is not None:
        raise click.UsageError("Give an ENGINE or a command after `--`, not both.")
    return words[0] if words else command


def _finite(ctx: click.Context, param: click.Parameter, value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("it must be a number of seconds.")
    return value


Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
_engine_argument: Decorator = click.argument("words", nargs=-1, metavar="[ENGINE]")
spec_option: Decorator = click.option(
    "--spec",
    metavar="NAME|FILE",
    default=DEFAULT_SPEC,
    show_default=True,
    help="A built-in game or a spec file.",
)
out_option: Decorator = click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Where the results go.  [default: a new folder under reports/]",
)
tester_option: Decorator = click.option("--tester", metavar="NAME", help="Who ran the test, for the report.")
customer_option: Decorator = click.option("--customer", metavar="NAME", help="Whom the report is for.")
authoriser_option: Decorator = click.option("--authoriser", metavar="NAME", help="Who approves the report.")
sign_option: Decorator = click.option(
    "--sign",
    metavar="KEY",
    type=click.Path(path_type=Path),
    help="Sign the results with this private key, from `tcpverify keygen`.",
)
_timeout_option: Decorator = click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, min_open=True),
    callback=_finite,
    default=30,
    help="The longest wait for one reply.  [default: 30]",
)


_header_option: Decorator = click.option(
    "--header",
    "headers",
    metavar='"NAME: VALUE"',
    multiple=True,
    help="Sent to a URL, and never shown. TCPVERIFY_AUTHORIZATION in the environment sets Authorization.",
)
_ca_bundle_option: Decorator = click.option(
    "--ca-bundle",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="The authorities to trust for an https URL, as PEM.  [default: the system's]",
)


def engine_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Gives an EngineCommand the ENGINE argument and its options, which reach it as one `target: Target`.

    With no engine named, the target is the reference engine, playing the command's `spec` if it has one.
    """

    @wraps(command)
    def with_target(
        *, words: tuple[str, ...], timeout: float, headers: tuple[str, ...], ca_bundle: Path | None, **others: Any
    ) -> Any:
        from tcpverify.auditing.scrub import Scrubber
        from tcpverify.engines.launch import find_engine

        spec = others.get("spec") or DEFAULT_SPEC
        target = find_engine(_named_engine(words), spec, timeout, headers=headers, ca_bundle=ca_bundle)
        try:
            return command(target=target, **others)
        except Exception as error:  # it is printed further up, where the secrets are not known
            mask = Scrubber.of(target).without_secrets
            error.args = tuple(mask(each) if isinstance(each, str) else each for each in error.args)
            raise

    return _timeout_option(_header_option(_ca_bundle_option(_engine_argument(with_target))))


def seal_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The parties' options and --sign, which reach the command as `parties` and a loaded `key`."""

    @wraps(command)
    def with_seal(
        *, tester: str | None, customer: str | None, authoriser: str | None, sign: Path | None, **others: Any
    ) -> Any:
        from tcpverify.report.seal import load_signing_key
        from tcpverify.result.model import Parties

        parties = Parties(tester=tester or "", customer=customer or "", authoriser=authoriser or "")
        return command(parties=parties, key=load_signing_key(sign) if sign else None, **others)

    return tester_option(customer_option(authoriser_option(sign_option(with_seal))))


def flags(**values: object) -> list[str]:
    """Options as they would be typed, without those that are None."""
    return [word for name, value in values.items() if value is not None for word in (f"--{name}", str(value))]


@contextmanager
def stopping_politely(interrupt: Event) -> Iterator[None]:
    """Ctrl-C or SIGTERM ends the asking, so that what was found is still written. A second Ctrl-C does not wait."""

    def stop(number: int, frame: object) -> None:
        if interrupt.is_set() and number == signal.SIGINT:
            raise KeyboardInterrupt
        interrupt.set()

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def conclude(result: "Result", folder: Path, key: "SigningKey | None" = None) -> NoReturn:
    from tcpverify.report.folder import write_folder
    from tcpverify.report.terminal import print_summary
    from tcpverify.result.model import EXIT_CODES

    write_folder(result, folder, key)
    print_summary(result, folder)
    raise SystemExit(EXIT_CODES[result.verdict])
