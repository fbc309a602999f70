"""Commands that take from the settings file whatever their command line leaves out."""

import click
from click.core import ParameterSource

from tcpverify.cli import options
from tcpverify.settings import read_settings


class ConfiguredCommand(options.EngineCommand):
    """A command that takes its engine and its game from the settings file."""

    def takes(self, setting: str) -> bool:
        return setting in ("spec", "timeout", "ca_bundle")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        command_given = "--" in args
        rest = super().parse_args(ctx, args)
        if ctx.resilient_parsing:
            return rest
        settings = read_settings()
        if settings.file:
            click.echo(f"Using the settings in {settings.file}.", err=True)
        if command_given or ctx.params["words"]:
            settings = settings.for_another_engine()
        engine = settings.values.get("engine")
        if isinstance(engine, list):
            ctx.meta[options._COMMAND] = engine
        elif engine:
            ctx.params["words"] = (engine,)
        for option in self.params:
            name = option.name or ""
            left_out = ctx.get_parameter_source(name) is ParameterSource.DEFAULT
            if left_out and name in settings.values and self.takes(name):
                ctx.params[name] = option.process_value(ctx, settings.values[name])
        return rest


class AuditCommand(ConfiguredCommand):
    """A command that takes every setting. To other commands, `out` and `profile` mean something else."""

    def takes(self, setting: str) -> bool:
        return True
