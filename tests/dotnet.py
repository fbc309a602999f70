"""Builds C# with no server left running and nothing fetched. To try another .NET, put it first on the PATH."""

import json
import os
import subprocess
from pathlib import Path

from tests.tools import need

BRIEF_DOTNET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_NOLOGO": "1",
    "DOTNET_EnableDiagnostics": "0",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",  # so that it needs no ICU
    "DOTNET_gcServer": "0",
    # A run of seconds does not win back the work of compiling its hot methods again.
    "DOTNET_TC_CallCountThreshold": "FFFF",
    "DOTNET_TieredPGO": "0",
    "MSBUILDDISABLENODEREUSE": "1",
    "UseSharedCompilation": "false",
}


def _newest(pattern):
    root = Path(need("dotnet")).resolve().parent
    return max(root.glob(pattern), key=lambda path: int(path.name.partition(".")[0]))


def compiling(program, *words):
    """The command that compiles sources into a program. It calls the compiler itself, as `dotnet build` is slow."""
    compiler = _newest("sdk/[0-9]*") / "Roslyn/bincore/csc.dll"
    libraries = _newest("packs/Microsoft.NETCore.App.Ref/*").glob("ref/*/System.*.dll")
    return [need("dotnet"), compiler, "-nologo", f"-out:{program}", *(f"-r:{each}" for each in libraries), *words]


def starting(program):
    """The command that starts a compiled program."""
    runtime, settings = _newest("shared/Microsoft.NETCore.App/*"), program.with_name(f"{os.getpid()}.json")
    options = {
        "framework": {"name": runtime.parent.name, "version": runtime.name},
        "configProperties": {"System.Globalization.Invariant": True, "System.GC.Concurrent": False},
    }
    settings.write_text(json.dumps({"runtimeOptions": options}))
    return [need("dotnet"), "exec", "--runtimeconfig", str(settings), str(program)]


def build(command, **options):
    done = subprocess.run(
        command, env=os.environ | BRIEF_DOTNET, capture_output=True, text=True, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
