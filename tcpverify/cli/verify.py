"""tcpverify verify"""

from pathlib import Path

import click

from tcpverify.cli import options
from tcpverify.game.figures import counted
from tcpverify.report.seal.keys import load_public_key
from tcpverify.report.seal.verifying import verify_folder
from tcpverify.report.text import one_line

_NO_PROOF = "proves nothing about who made it: anyone who changes a file can"
_MOST_NAMED = 50


@click.command("verify")
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--key", metavar="PUBLIC_KEY", type=options.PATH, help="The signer whom you trust.")
def command(*, folder: Path, key: Path | None) -> None:
    """Check that a folder of results is as it was written.

    Exits with 0 when all is intact, whatever the game's verdict; 1 when a file is changed or missing, or when
    --key is given and did not sign the folder; 2 for bad usage; and 3 when the files match, but their signature
    cannot be checked without --key.
    """
    found = verify_folder(folder, load_public_key(key) if key else None)
    lines = list(found.faults)
    lines += [f"Not covered by the manifest, so not checked: {name}" for name in found.uncovered[:_MOST_NAMED]]
    if len(found.uncovered) > _MOST_NAMED:
        lines.append(f"Not covered either: {len(found.uncovered) - _MOST_NAMED:,} more.")
    matches = f"the manifest of {found.report} matches {counted(len(found.intact), 'file')}"
    undecided = found.unchecked and not found.signer
    if found.faults:
        lines.append("NOT VERIFIED: do not rely on this folder.")
    elif undecided:
        lines.append(
            f"SIGNATURE NOT CHECKED: {matches}, but its signature cannot be checked without the signer's public key, "
            "so nothing shows who made it. Give that key with --key."
        )
    else:
        lines.append(f"INTACT: {matches}.")
        if key:
            lines.append(f"It is signed by the key that you gave, {found.signer}.")
        elif found.signer:
            lines.append(
                f"The folder is signed by {found.signer}. Checked without a trusted key, it {_NO_PROOF} sign it "
                "again. Give the maker's public key with --key."
            )
        else:
            lines.append(f"The folder is unsigned, so it {_NO_PROOF} change the manifest too.")
        if found.unchecked:
            lines.append(f"Not checked: {counted(found.unchecked, 'other signature')}.")
    click.echo("\n".join(map(one_line, lines)))
    raise SystemExit(1 if found.faults else 3 if undecided else 0)
