import base64
import hashlib
import json
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from cryptography.hazmat.primitives import serialization as pem
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256

from tcpverify.cli import tcpverify
from tcpverify.game.quoting import shell_line
from tcpverify.report.folder import write_folder
from tcpverify.report.seal import load_signing_key
from tcpverify.report.seal.envelope import pre_authentication
from tests.report.results import failing, passing
from tests.tools import WINDOWS, link

QUOTE = '"' if sys.platform == "win32" else "'"
OUT = Path("out")
WRITTEN = ["junit.xml", "report.html", "result.json", "summary.md"]
ENVELOPE, MANIFEST = OUT / "manifest.dsse.json", OUT / "manifest.json"
TRUSTING = ("--key", "lab.pub")


def run(*args):
    done = CliRunner().invoke(tcpverify, list(map(str, args)))
    assert "Traceback" not in done.output, done.output
    return done.exit_code, done.output


def contents(folder=OUT):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def rewrite(path, change):
    record = json.loads(path.read_text())
    change(record)
    path.write_text(json.dumps(record))


def says(outcome, code, words):
    return outcome[0] == code and words in outcome[1]


@pytest.fixture(autouse=True)
def signed_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("keygen", "lab")[0] == 0
    OUT.mkdir()
    write_folder(failing(), OUT, load_signing_key(Path("lab")))


def test_the_encoding_gives_the_specifications_vector():
    signed = pre_authentication("http://example.com/HelloWorld", b"hello world")
    assert signed == b"DSSEv1 29 http://example.com/HelloWorld 11 hello world"


def test_the_seal_can_be_checked_without_tcpverify():
    envelope, manifest = json.loads(ENVELOPE.read_text()), MANIFEST.read_bytes()
    assert base64.b64decode(envelope["payload"]) == manifest
    signed = f"DSSEv1 39 {envelope['payloadType']} {len(manifest)} ".encode() + manifest
    key = pem.load_pem_public_key(Path("lab.pub").read_bytes())
    key.verify(base64.b64decode(envelope["signatures"][0]["sig"]), signed)
    assert json.loads(manifest)["sha256"] == {name: hashlib.sha256(contents()[name]).hexdigest() for name in WRITTEN}


def test_only_a_trusted_key_says_who_made_it():
    assert says(run("verify", OUT, *TRUSTING), 0, "signed by the key that you gave")
    assert says(run("verify", OUT), 0, "without a trusted key, it proves nothing about who made it")
    write_folder(passing(), OUT)
    assert not ENVELOPE.exists()
    assert says(run("verify", OUT), 0, "unsigned, so it proves nothing about who made it")
    assert says(run("verify", OUT, *TRUSTING), 1, "not signed")


@pytest.mark.parametrize("name", [*WRITTEN, MANIFEST.name, ENVELOPE.name])
def test_any_file_changed_or_missing_is_named(name):
    for spoil in (lambda path: path.write_bytes(path.read_bytes() + b"x"), Path.unlink):
        spoil(OUT / name)
        assert says(run("verify", OUT), 1, name)
        assert says(run("verify", OUT, *TRUSTING), 1, name)


def test_another_key_is_refused_even_under_the_trusted_keys_id():
    trusted = json.loads(ENVELOPE.read_text())["signatures"][0]["keyid"]
    run("keygen")
    write_folder(passing(), OUT, load_signing_key(Path("tcpverify.key")))
    assert says(run("verify", OUT, *TRUSTING), 1, "another key")
    rewrite(ENVELOPE, lambda envelope: envelope["signatures"][0].update(keyid=trusted))
    assert says(run("verify", OUT, *TRUSTING), 1, "does not hold")


def test_an_old_signature_does_not_cover_a_new_result():
    old = json.loads(ENVELOPE.read_text())
    write_folder(passing(), OUT)
    for payload in (old["payload"], base64.b64encode(MANIFEST.read_bytes()).decode()):
        ENVELOPE.write_text(json.dumps(old | {"payload": payload}))
        assert run("verify", OUT, *TRUSTING)[0] == 1


def test_an_envelope_may_use_url_safe_base64_and_no_key_id():
    sig = base64.b64decode(json.loads(ENVELOPE.read_text())["signatures"][0]["sig"])
    signatures = [{"sig": base64.urlsafe_b64encode(sig).decode().rstrip("=")}]
    rewrite(ENVELOPE, lambda envelope: envelope.update(signatures=signatures))
    assert run("verify", OUT, *TRUSTING)[0] == 0


def signed_elsewhere(keyid):
    """A signature by another tool, with a kind of key that tcpverify does not use."""
    signed = pre_authentication(json.loads(ENVELOPE.read_text())["payloadType"], MANIFEST.read_bytes())
    sig = ec.generate_private_key(ec.SECP256R1()).sign(signed, ec.ECDSA(SHA256()))
    return {"sig": base64.b64encode(sig).decode(), **keyid}


@pytest.mark.parametrize("keyid", [{}, {"keyid": None}, {"keyid": "SHA256:lab"}, {"keyid": "5a" * 32}])
def test_another_tools_signature_is_neither_forged_nor_verified(keyid):
    ours = json.loads(ENVELOPE.read_text())["signatures"]
    rewrite(ENVELOPE, lambda envelope: envelope.update(signatures=[signed_elsewhere(keyid), *ours]))
    assert says(run("verify", OUT), 0, "Not checked: 1 other signature.")
    assert says(run("verify", OUT, *TRUSTING), 0, "Not checked: 1 other signature.")

    rewrite(ENVELOPE, lambda envelope: envelope["signatures"].pop())
    code, said = run("verify", OUT)
    assert (code, said.startswith("SIGNATURE NOT CHECKED"), "INTACT" in said) == (3, True, False)
    assert says(run("verify", OUT, *TRUSTING), 1, "No signature in manifest.dsse.json is by the key that you gave")
    (OUT / "summary.md").write_text("PASS")
    assert says(run("verify", OUT), 1, "summary.md has changed")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda signatures: signatures[0].update(sig="A" * 86), "does not hold"),
        (lambda signatures: signatures[0].update(sig="?", keyid=""), "holds no signature"),
        (list.clear, "holds no signature"),
    ],
)
def test_a_damaged_signature_is_found_without_a_key(damage, words):
    rewrite(ENVELOPE, lambda envelope: damage(envelope["signatures"]))
    assert says(run("verify", OUT), 1, words)


def test_a_stale_listing_is_kept_and_named_but_not_covered():
    (OUT / "rounds.csv").write_text("from an earlier log")
    write_folder(passing(), OUT)
    assert says(run("verify", OUT), 0, "not checked: rounds.csv")


def test_no_path_or_link_leads_out_of_the_folder():
    write_folder(passing(), OUT)
    (OUT / "report.html").rename("outside")
    link(OUT / "report.html", Path("../outside"))
    assert says(run("verify", OUT), 1, "not a plain file")
    digest = hashlib.sha256(Path("outside").read_bytes()).hexdigest()
    rewrite(MANIFEST, lambda manifest: manifest["sha256"].update({"../outside": digest}))
    assert says(run("verify", OUT), 1, "not a plain name")


@pytest.mark.parametrize(
    "text",
    [b"", b"[" * 60_000, b" " * 70_000, b'{"format": 2}', b'{"format": 1, "tool": "\xff"}'],
    ids=["empty", "deep", "large", "later", "not-text"],
)
def test_an_unusable_manifest_is_not_intact(text):
    ENVELOPE.unlink()
    MANIFEST.write_bytes(text)
    assert says(run("verify", OUT), 1, "manifest.json cannot be used")


def test_a_manifest_of_nothing_is_not_intact():
    write_folder(passing(), OUT)
    rewrite(MANIFEST, lambda manifest: manifest.update(sha256={}))
    assert says(run("verify", OUT), 1, "does not list result.json")


def test_unusable_arguments_exit_2_before_any_work():
    other = ec.generate_private_key(ec.SECP256R1())
    for name, lock in (("p256", pem.NoEncryption()), ("locked", pem.BestAvailableEncryption(b"x"))):
        Path(name).write_bytes(other.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, lock))
    for key, why in (("lab.pub", "public key"), ("p256", "not an Ed25519"), ("locked", "passphrase"), ("no", "Cannot")):
        assert says(run("shuffle", "decks", "--sign", key), 2, why)
    assert says(run("verify", OUT, "--key", "lab"), 2, "private key")
    assert says(run("verify", OUT, "--key", MANIFEST), 2, "not an Ed25519")
    assert says(run("verify", "nowhere"), 2, "nowhere")
    assert not Path("reports").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_key_saved_by_an_editor_still_works(encoding):
    Path("lab.pub").write_bytes(Path("lab.pub").read_text().replace("\n", "\r\n  ").encode(encoding))
    assert run("verify", OUT, *TRUSTING)[0] == 0


def test_keygen_keeps_the_key_private_and_overwrites_nothing():
    assert WINDOWS or os.stat("lab").st_mode & 0o777 == 0o600  # Windows has access lists, not modes
    before = Path("lab").read_bytes()
    Path("lab.pub").unlink()
    assert says(run("keygen", "lab"), 2, "exists")
    assert (Path("lab").read_bytes(), Path("lab.pub").exists()) == (before, False)


def test_someone_elses_manifest_is_not_replaced():
    Path("manifest.json").write_text('{"name": "a web app"}')
    Path("decks").write_text("2c 3c 4c 5c 6c 7c\n")
    assert says(run("shuffle", "decks", "--out", "."), 2, "manifest.json")
    assert "web app" in Path("manifest.json").read_text()


def test_report_draws_the_same_files_in_a_new_unsigned_folder():
    before = contents()
    assert run("report", OUT / "result.json")[0] == 1
    [folder] = Path("reports").iterdir()
    assert [name for name in WRITTEN if contents(folder)[name] != before[name]] == []
    assert says(run("verify", folder), 0, "unsigned")
    assert contents() == before


def test_report_restores_a_sealed_folder_or_leaves_it_alone():
    before = contents()
    (OUT / "report.html").unlink()
    run("report", OUT, "--out", OUT)
    assert contents() == before
    write_folder(passing(), Path())
    assert says(run("report", "result.json", "--out", OUT), 2, "sealed")
    assert contents() == before


@pytest.mark.parametrize("checks", [slice(None), slice(1)], ids=["a-failed-check", "a-finding"])
def test_report_refuses_a_verdict_that_does_not_follow(checks):
    rewrite(OUT / "result.json", lambda result: result.update(verdict="pass", checks=result["checks"][checks]))
    assert says(run("report", OUT), 2, "verdict is pass")
    assert not Path("reports").exists()


def test_a_logs_listing_is_sealed_and_goes_with_its_report():
    Path("log.csv").write_text("round_id,player,dealer,ante,decision,Won\nr1,9c8d2h,QsTd3c,500,play,1000\n")
    flags = ["--column", "net=Won", "--amounts", "minor"]
    assert run("log", "log.csv", *flags, "--out", OUT, "--sign", "lab", "--tester", "QA")[0] == 1
    result = json.loads((OUT / "result.json").read_text())
    assert result["reproduce"] == "tcpverify log log.csv --spec three-card-stud " + shell_line(flags)
    blank = ("customer", "authoriser", "tester_address", "customer_address", "location")
    assert result["parties"] == {"tester": "QA"} | dict.fromkeys(blank, "")
    assert says(run("verify", OUT, *TRUSTING), 0, "5 files")
    run("report", OUT, "--out", "copy")
    assert says(run("verify", "copy"), 0, "5 files")
    assert [name for name in WRITTEN if contents(Path("copy"))[name] != contents()[name]] == []


def test_a_log_is_never_replaced_by_its_own_listing():
    log = "round_id,player,dealer,ante,decision,net\nr1,9c8d2h,QsTd3c,500,play,-1000\n"
    Path("rounds.csv").write_text(log.replace("-1000", "1000"))
    assert says(run("log", "rounds.csv", "--out", "."), 1, "listed in rounds-2.csv")
    assert Path("rounds.csv").read_text() == log.replace("-1000", "1000")
    before = contents(Path())
    assert says(run("log", "rounds-2.csv", "--out", "."), 2, "would replace rounds-2.csv")
    assert contents(Path()) == before


def test_shuffle_signs_and_says_how_to_run_it_again():
    Path("my decks").write_text("x 2c 3c 4c 5c 6c 7c\n")
    assert run("shuffle", Path("my decks").resolve(), "--columns", "2-7", "--out", OUT, "--sign", "lab")[0] == 3
    result = json.loads((OUT / "result.json").read_text())
    assert result["reproduce"] == f"tcpverify shuffle {QUOTE}my decks{QUOTE} --columns 2-7"
    assert result["inputs"][0]["name"] == "my decks"
    assert run("verify", OUT, *TRUSTING)[0] == 0
