import html
import json
import os
from base64 import b64encode
from urllib.parse import quote

import pytest
from click.testing import CliRunner

from tcpverify.cli import tcpverify
from tcpverify.engines.launch import find_engine
from tcpverify.engines.redaction import Redactor
from tcpverify.game.loader import DEFAULT_SPEC
from tests.engines.server import serving
from tests.tools import audit

TOKEN = 'hush/a+b<"c>=='


def echo(call):
    return f"{call.headers['Authorization'].split()[1]} {call.headers['X-Key']} {call.path}"


@pytest.mark.parametrize(
    "habit",
    [
        lambda call: call.send(200, call.answer() | {"results": [{"error": echo(call)}] * len(call.cases)}),
        lambda call: call.send(200, call.answer() | {"id": echo(call)}),
        lambda call: call.send(200, f'{{"id": {echo(call)}'.encode()),
        lambda call: call.send(400, html.escape(echo(call)).encode()),
    ],
    ids=["thrown", "id", "garbled", "400"],
)
def test_an_echoed_credential_reaches_no_output(tmp_path, habit):
    def echoing(call):
        return habit(call) if call.cases else call.send(200, call.answer() | {"name": echo(call), "ops": ["classify"]})

    with serving(echoing) as server:
        url = server.url.replace("//", "//hush-user:hush-word@") + "?key=hush-query"
        options = ["--profile", "quick", "--only", "hands", "--header", "X-Key: hush-key"]
        done, result = audit(tmp_path, *options, url, env=os.environ | {"TCPVERIFY_AUTHORIZATION": f"Bearer {TOKEN}\n"})
    _, headers, path = server.seen[-1]
    assert (headers["Authorization"], headers["X-Key"]) == (f"Bearer {TOKEN}", "hush-key")
    assert path == "/engine?key=hush-query"
    assert result["engine"]["target"] == server.url
    assert result["engine"]["name"] == "[hidden] [hidden] /engine?[hidden]"
    for text in (done.stdout, done.stderr, *(file.read_text() for file in tmp_path.iterdir())):
        assert "hush" not in text


@pytest.mark.parametrize(
    ("headers", "sent"), [([], "Basic " + b64encode(b"ann:p@ss").decode()), (["authorization: Key 1"], "Key 1")]
)
def test_a_login_in_the_url_is_sent_unless_a_header_replaces_it(headers, sent):
    with serving() as server:
        find_engine(server.url.replace("//", "//ann:p%40ss@"), DEFAULT_SPEC, headers=headers).start().close()
    assert server.seen[0][1].get_all("Authorization") == [sent]


@pytest.mark.parametrize(
    "spell", [str, str.upper, quote, html.escape, json.dumps, lambda text: text.replace("/", "\\/")]
)
def test_a_token_is_hidden_however_it_is_escaped(spell):
    assert Redactor([f"Bearer {TOKEN}"]).text(spell(TOKEN)).strip('"') == "[hidden]"


def test_the_parts_of_a_value_are_hidden():
    redactor = Redactor(["a=first; b=second", "Basic " + b64encode(b"ann:sesame").decode(), "4815162342"])
    assert redactor.text("second, sesame, annual") == "[hidden], [hidden], annual"
    hidden = redactor.reply(rb'{"name":"\u0073esame","version":4815162342}')
    assert json.loads(hidden) == {"name": "[hidden]", "version": "[hidden]"}


def test_hiding_changes_no_answer():
    results = ["pair", "2c3d4h", {"play": 500, "net": 1}, {"index": "0\\123456" * 2303}]
    body = json.dumps({"id": 1, "results": results}).encode()
    assert Redactor(["1", "500", "play", "pair", "2c3d4h", "123456", "id"]).reply(body) == body


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["--header", "hush", "http://HERE"], "Name: value"),
        (["--header", "Key:", "http://HERE"], "no value"),
        (["--header", "Key: hush\r\nOther: 1", "http://HERE"], "line break"),
        (["--header", "Key: hush", "--header", "key: hush", "http://HERE"], "repeats"),
        (["--header", "Content-Length: 5", "http://HERE"], "sets itself"),
        (["--header", "Key:", "hush", "http://HERE"], "quotes"),
        (["--header", "Key: hush"], "only for"),
        (["--ca-bundle", "missing.pem", "https://HERE"], "Cannot read the CA bundle"),
        (["--ca-bundle", __file__, "https://HERE"], "no certificate"),
        (["--ca-bundle", __file__, "http://HERE"], "https://"),
        (["ftp://ann:hush@HERE"], "cannot be read"),
        (["http://127.0.0.1:hush/"], "cannot be read"),
        (["HERE?key=hush"], "Start it with"),
        (["--", "http://HERE?key=hush"], "not a command"),
    ],
)
def test_a_slip_is_named_and_not_quoted(tmp_path, words, says):
    with serving() as server:
        words = [word.replace("HERE", server.url.removeprefix("http://")) for word in words]
        done = CliRunner().invoke(tcpverify, ["audit", "--out", str(tmp_path), *words])
    assert (done.exit_code, server.connections) == (2, 0)
    assert says in done.output
    assert "hush" not in done.output
