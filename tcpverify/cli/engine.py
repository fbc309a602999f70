"""What the commands that talk to an engine share: how it is named, on the command line or in the settings."""

import math
from collections.abc import Collection
from typing import Any, NoReturn

import click
from click.core import ParameterSource

from tcpverify.auditing.scrub import Scrubber
from tcpverify.cli.options import PATH
from tcpverify.engines.engine import Target
from tcpverify.engines.launch import DEFAULT_TIMEOUT, find_engine
from tcpverify.engines.transport import PASSPHRASE_VARIABLE, Certificates
from tcpverify.game.loader import DEFAULT_SPEC
from tcpverify.report.text import one_line
from tcpverify.settings import read_settings


def _finite(ctx: click.Context, param: click.Parameter, seconds: float) -> float:
    if not math.isfinite(seconds):
        raise click.BadParameter("it must be a number of seconds.")
    return seconds


_API = click.Option(
    ["--api"], metavar="FILE", type=PATH, help="In place of an ENGINE: the description of a test server's JSON API."
)
_CONFIG = click.Option(
    ["--config"],
    metavar="FILE",
    type=PATH,
    help="The settings to use in place of this folder's. Their paths and engine start from the file's folder.",
)
_PARAMETERS = [
    click.Option(
        ["--timeout"],
        metavar="SECONDS",
        type=click.FloatRange(0, min_open=True),
        callback=_finite,
        default=DEFAULT_TIMEOUT,
        help="The longest wait for one reply.  [default: 30]",
    ),
    click.Option(
        ["--header", "headers"],
        metavar='"NAME: VALUE"',
        multiple=True,
        help="Sent to a URL, and never shown. TCPVERIFY_AUTHORIZATION in the environment sets Authorization.",
    ),
    click.Option(
        ["--ca-bundle"],
        metavar="FILE",
        type=PATH,
        help="The authorities to trust for an https URL, as PEM.  [default: the system's]",
    ),
    click.Option(
        ["--client-cert"], metavar="FILE", type=PATH, help="The certificate to show to an https server, as PEM."
    ),
    click.Option(
        ["--client-key"],
        metavar="FILE",
        type=PATH,
        help=f"Its private key, if that is in another file. {PASSPHRASE_VARIABLE} unlocks it.",
    ),
    click.Argument(["words"], nargs=-1, metavar="[ENGINE | -- COMMAND ARG...]"),
]


class EngineCommand(click.Command):
    """A command whose ENGINE and its options reach it as one `target`, by default the reference engine.

    `settings` names those that it takes from the settings file, with the engine, where its command line has none.
    `api` is whether it can work with a described server.
    """

    def __init__(
        self,
        *,
        settings: Collection[str] = ("spec", "timeout", *Certificates._fields),
        api: bool = True,
        **declared: Any,
    ) -> None:
        super().__init__(**declared)
        self.params += [_CONFIG] * bool(settings) + [_API] * api + _PARAMETERS
        self._settings = settings

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Keeps what follows `--` apart, since a one-word command is not an adapter."""
        if "--" in args:
            split = args.index("--")
            args, ctx.meta["command"] = args[:split], args[split + 1 :]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        given, engine = ctx.params, _named_engine(ctx)
        api, config = given.pop("api", None), given.pop("config", None)
        if self._settings:
            file, settings = read_settings(config, other_engine=engine is not None or api is not None)
            if file:
                click.echo(f"Using the settings in {file}.", err=True)
            engine, api = settings.get("engine", engine), settings.pop("api", api)
            if api and _API not in self.params:
                ctx.fail(f"The settings name a server's API, which `{self.name}` cannot use. Name an ENGINE.")
            for option in self.params:
                name = option.name or ""
                left_out = ctx.get_parameter_source(name) is ParameterSource.DEFAULT
                if left_out and name in settings and name in self._settings:
                    given[name] = option.process_value(ctx, settings[name])
        how = {name: given.pop(name) for name in ("timeout", "headers", *Certificates._fields)}
        given["target"] = target = find_engine(engine, given.get("spec") or DEFAULT_SPEC, api=api, **how)
        target.config = config
        try:
            return super().invoke(ctx)
        except Exception as error:  # it is printed further up, where the secrets are not known
            mask = Scrubber.of(target).without_secrets
            error.args = tuple(mask(each) if isinstance(each, str) else each for each in error.args)
            raise


def _named_engine(ctx: click.Context) -> str | list[str] | None:
    words, command = ctx.params.pop("words"), ctx.meta.get("command")
    if len(words) > 1:
        if ctx.params["headers"] or any("://" in word for word in words):
            # Not quoted back, as a stray word may be a credential.
            ctx.fail("Give one ENGINE. Put quotes around each header, and `--` before a command.")
        ctx.fail(f"Put `--` before a command, as in: -- {Scrubber(words).command(words)}")
    if words and command is not None:
        ctx.fail("Give an ENGINE or a command after `--`, not both.")
    return words[0] if words else command


def give_up(outcome: str, error: Exception, target: Target) -> NoReturn:
    """Says why the engine could not be asked, and exits as incomplete."""
    click.echo(f"{outcome} {one_line(Scrubber.of(target).scrub(str(error)))}", err=True)
    raise SystemExit(3)
