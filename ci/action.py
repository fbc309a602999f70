"""Runs the command that the action's inputs ask for, with its results in the folder given."""

import os
import shlex
import sys
from typing import NoReturn

_SUBCOMMANDS = ("audit", "log", "shuffle")
_FLAGS = ("api", "config", "spec", "profile", "only", "accept", "supersedes")


def refuse(why: str) -> NoReturn:
    """No input is quoted back, as it may hold a secret."""
    print(f"Error: {why}", file=sys.stderr)
    sys.exit(2)


def given(name: str) -> str:
    return os.environ.get(f"AUDIT_{name.upper()}", "").strip("\r\n")


def words(name: str, separators: str = "") -> list[str]:
    reader = shlex.shlex(given(name).replace("\r\n", "\n").replace("\\\n", ""), posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    reader.whitespace += separators
    try:
        return list(reader)
    except ValueError as error:
        refuse(f"the {name} input cannot be split into words: {str(error).lower()}.")


def arguments(folder: str) -> list[str]:
    subcommand, engine, further = given("subcommand") or "audit", given("engine"), words("args")
    if subcommand not in _SUBCOMMANDS:
        refuse(f"the subcommand input must be one of {', '.join(_SUBCOMMANDS)}.")
    if engine.startswith("-") or "--" in further:
        refuse("the engine input is an adapter or a URL, and args holds no `--`. Give a program in the command input.")
    named = [engine] * bool(engine) + ["--", *words("command")] * bool(given("command"))
    if named and subcommand != "audit":
        refuse(f"{subcommand} takes no engine or command. Name its files in the args input.")
    flags = ["--require-engine"] * (subcommand == "audit")
    flags += [f"--{name}={given(name)}" for name in _FLAGS if given(name)]
    flags += [f"--jurisdiction={code}" for code in words("jurisdiction", ",")]
    return [subcommand, *flags, *further, "--out", folder, *named]  # the last --out wins


if __name__ == "__main__":
    os.execv(sys.executable, [sys.executable, "-P", "-m", "tcpverify", *arguments(sys.argv[1])])
