"""tcpverify keygen"""

from pathlib import Path
from threading import Event

import click

from tcpverify.cli.signals import stopping_politely
from tcpverify.report.seal.keys import key_id, write_key_pair
from tcpverify.report.text import visible


@click.command("keygen")
@click.argument("private", metavar="[KEY]", default="tcpverify.key", type=click.Path(dir_okay=False, path_type=Path))
def command(*, private: Path) -> None:
    """Make a key pair for signing results.

    Writes an Ed25519 private key to KEY (tcpverify.key by default) and the public key to KEY.pub. No file is
    overwritten.
    """
    public = Path(f"{private}.pub")
    with stopping_politely(Event()):  # both or neither
        key = write_key_pair(private, public)
    click.echo(visible(f"Private key: {private} (for --sign; keep it secret, and out of version control)"))
    click.echo(visible(f"Public key:  {public} (for `tcpverify verify --key`; give it to your readers)"))
    click.echo(f"Key id:      {key_id(key)}")
