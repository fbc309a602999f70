"""What says whose result it is: the engine's files, the parties, and the command that runs it again."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from tcpverify.auditing.scrub import Scrubber
from tcpverify.engines.digests import folder_digest, paths_named, sha256_of
from tcpverify.engines.engine import Target
from tcpverify.game.errors import InputError
from tcpverify.result.model import FileDigest, Parties, Result


def identified(result: Result, parties: Parties, arguments: Sequence[str], target: Target | None = None) -> Result:
    """Returns the result, scrubbed here only, with its parties and its command. `arguments` follow `tcpverify`."""
    words = list(target.words) if target else []
    scrubber = Scrubber.of(target)
    if target and target.config:
        arguments = [*arguments, "--config", str(target.config)]
    engine, command = scrubber.command(words), scrubber.command(["tcpverify", *arguments])
    in_settings = target and target.folder  # named again as a flag, it would start in the working folder
    if target and target.kind == "command" and not in_settings:
        # A program's path that became a bare name would be looked for on the PATH.
        if os.path.dirname(words[0]) and not os.path.dirname(program := Scrubber().scrub(words[0])):
            engine = scrubber.command([os.path.join(os.curdir, program), *words[1:]])
        command += " --"
    result = scrubber.scrub(replace(result, parties=parties))
    if result.engine:
        result.engine.target = engine
        for file in result.engine.files:
            file.path = scrubber.argument(file.path)
    result.reproduce = command if in_settings else f"{command} {engine}".strip()
    return result


def engine_digests(target: Target, named: Sequence[Path], out: Path | None) -> list[FileDigest]:
    """Returns digests of the files that the user named, then the others on the command line. Raises InputError."""
    digests = {os.path.realpath(path): _named_digest(path, out) for path in named}
    for path in _on_command_line(target):
        if os.access(path, os.R_OK) and (real := os.path.realpath(path)) not in digests:
            digests[real] = FileDigest(path=path.as_posix(), sha256=sha256_of(path), named=False)
    return list(digests.values())


def _named_digest(path: Path, out: Path | None) -> FileDigest:
    try:
        if path.is_dir():
            return FileDigest(path=f"{path.as_posix()}/", sha256=folder_digest(path, out), named=True)
        if path.exists() and not path.is_file():
            raise InputError(f"The engine file {path} is neither a plain file nor a folder.")
        return FileDigest(path=path.as_posix(), sha256=sha256_of(path), named=True)
    except OSError as error:
        raise InputError(f"Cannot read the engine file {error.filename or path}: {error.strerror}.") from None


def _on_command_line(target: Target) -> list[Path]:
    if target.kind not in ("adapter", "command", "api"):
        return []
    words = list(target.words)
    if target.kind == "adapter" and not words[0].lower().endswith(".py"):
        module = words[0].partition(":")[0].replace(".", os.sep)
        words += [f"{module}.py", os.path.join(module, "__init__.py")]
    return [path for path in paths_named(words, target.folder) if path.is_file()]
