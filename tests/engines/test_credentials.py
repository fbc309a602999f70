import html
import json
import sys
import tomllib
from base64 import b64encode
from contextlib import closing
from urllib.parse import quote

import pytest
from msgspec.structs import replace

from tcpverify.auditing.scrub import Scrubber
from tcpverify.engines.launch import find_engine
from tcpverify.engines.messages import excerpt
from tcpverify.game.loader import DEFAULT_SPEC
from tests.brief import brief_audit, run
from tests.engines.server import serving
from tests.report.results import failing

TOKEN = 'hush/a+b<"c>=='


def scrubber(*values, said=b""):
    """Returns the scrubber for a server that was sent these header values, and whose hello holds `said`."""
    headers = [f"X-{number}: {value}" for number, value in enumerate(values)]
    with serving(lambda call: call.send(200, b'{"id":1,"protocol":1,"said":[%b]}' % said)) as server:
        target = find_engine(server.url, DEFAULT_SPEC, headers=headers)
        target.start().close()
    return Scrubber.of(target)


def printed(done):
    return done.stdout + done.stderr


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
def test_an_echoed_credential_reaches_no_output(tmp_path, monkeypatch, habit):
    def echoing(call):
        return habit(call) if call.cases else call.send(200, call.answer() | {"name": echo(call), "ops": ["classify"]})

    monkeypatch.setenv("TCPVERIFY_AUTHORIZATION", f"Bearer {TOKEN}\n")
    with serving(echoing) as server:
        url = server.url.replace("//", "//hush-user:hush-word@") + "?key=hush-query"
        options = ["--only", "hands", "--header", "X-Key: hush-key"]
        done, result = brief_audit(tmp_path, *options, url)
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
    assert scrubber(f"Bearer {TOKEN}").scrub(spell(TOKEN)).strip('"') == "[hidden]"


def test_the_parts_of_a_value_are_hidden():
    values = ["a=first; b=second", "Basic " + b64encode(b"anna:sesame").decode()]
    scrub = scrubber(*values, said=b'"second, sesame, anna"').scrub
    assert scrub("second, sesame, anna, annals") == "[hidden], [hidden], [hidden], annals"


def test_an_escaped_name_and_a_numeric_version_are_hidden(tmp_path):
    hello = rb'{"id":1,"protocol":1,"name":"\u0073esame ante 7","version":4815162342}'
    with serving(lambda call: call.send(200, hello)) as server:
        _, result = brief_audit(tmp_path, "--only", "spec", server.url + "?a=sesame&b=4815162342&c=ante&d=7")
    assert (result["engine"]["name"], result["engine"]["version"]) == ("[hidden] [hidden] [hidden]", "[hidden]")


def test_hiding_changes_no_answer():
    results = ["pair", "2c3d4h", {"play": 5000, "net": 1}, {"index": "0\\123456" * 2303}]
    body = json.dumps({"id": 1, "results": results}).encode()
    values = ["1", "5000", "play", "pair", "2c3d4h", "123456", "id"]
    headers = [f"X-{number}: {value}" for number, value in enumerate(values)]
    with serving(lambda call: call.send(200, body)) as server:
        target = find_engine(server.url, DEFAULT_SPEC, headers=headers)
        with closing(target.connect(target.interrupt)) as transport:
            assert transport.exchange(b'{"id":1,"op":"hello"}', 30, 100_000)[1] == body
    shown = excerpt(body, 70)
    assert Scrubber.of(target).scrub(shown) == shown


@pytest.mark.parametrize("value", ["table", "ante", "settle", "1", "fail", "F1", "pair_plus", "5.00", "standard"])
def test_a_common_value_rewrites_no_finding_or_check(value):
    result, scrubbed = failing(), Scrubber(sent=[value]).scrub(failing())
    assert replace(scrubbed, engine=None) == replace(result, engine=None)


def test_a_first_word_is_not_taken_for_the_end_of_a_secret():
    assert Scrubber(sent=["payouts.ties"]).scrub("Ties are paid to the dealer.") == "Ties are paid to the dealer."


def test_words_that_the_server_never_said_stay_in_the_audits_sentences():
    sentence = "In this test, a three-card game pays the Ante Bonus."
    assert scrubber("test", "bonus", "game=three-card-poker", said=b'"ante_bonus"').scrub(sentence) == sentence


@pytest.mark.parametrize("pays", [True, False])
def test_values_that_are_words_of_the_protocol_change_no_verdict(tmp_path, monkeypatch, pays):
    monkeypatch.setattr("tcpverify.sources.table.shrinking._MOST_ACTIONS", 100)

    def habit(call):
        reply = call.answer()
        # Only at first, since each round that goes wrong costs a new session.
        if call.asked["op"] == "table" and not pays and len(call.server.seen) < 200:
            reply["results"] = [view | {"balance": 0} for view in reply["results"]]
        return call.send(200, reply)

    options = ["--only", "table", "--header", "X-Bet: ante", "--header", "X-Step: deal"]
    with serving(habit, table="connection") as server:
        _, result = brief_audit(tmp_path, *options, server.url + "?mode=table&op=settle&n=1&do=chip&key=balance")
    assert result["verdict"] == ("pass" if pays else "fail")
    assert {"table", "settle"} <= set(result["engine"]["ops"])
    assert "ante" in result["engine"]["wagers"]
    assert "[hidden]" not in json.dumps(result | {"engine": None})


@pytest.mark.parametrize("spell", [str, quote, html.escape])
@pytest.mark.parametrize("secret", [TOKEN, "hushabyebabyonthetreetop", "hush.9x-" * 300], ids=["signs", "word", "long"])
def test_a_secret_that_an_excerpt_cuts_is_hidden(secret, spell):
    scrub, text = Scrubber(sent=[secret]).scrub, f"key {spell(secret)}"
    for most in range(8, min(len(text), 40)):
        assert "hush" not in scrub(f"It sent {excerpt(text.encode(), most)} Hint: look.")
        assert "hush" not in scrub(f"It threw: {text[:most]}")


def test_a_secret_whose_start_is_cut_off_is_hidden():
    assert Scrubber(["--token=s3cr3t-Value"]).scrub("3t-Value was refused") == "*** was refused"


@pytest.mark.parametrize("trouble", ["thrown", "refused"])
def test_no_command_prints_an_echoed_credential(tmp_path, trouble):
    def habit(call):
        reply, said = call.answer(), f"bad key {call.headers['X-Key']}"
        if call.asked["op"] == "hello":
            return call.send(200, reply | {"name": said})
        if trouble == "refused" and (tmp_path / "result.json").exists():
            return call.send(400, said.encode())
        if call.asked["op"] in ("classify", "rounds"):
            reply["results"][0] = {"error": said}
        return call.send(200, reply)

    with serving(habit, table="global", wagers=["ante"], ops=["classify", "settle", "rounds"]) as server:
        engine = ["--header", "X-Key: hush-4815", server.url]
        brief_audit(tmp_path, "--only", "hands", *engine)
        for command in (["smoke"], ["replay", tmp_path], ["infer"], ["simulate"]):
            done = run(*command, *engine)
            assert "hush" not in printed(done)
            assert "bad key [hidden]" in printed(done)
            if command == ["infer"] and trouble == "thrown":
                assert tomllib.loads(done.stdout)["name"] == "The game inferred from bad key [hidden]"


def test_an_error_on_the_way_is_scrubbed(monkeypatch):
    def fail(name):
        raise RuntimeError(f"cannot use {TOKEN}")

    monkeypatch.setattr("tcpverify.cli.smoke.load_spec", fail)
    with serving() as server:
        done = run("smoke", "--header", f"X-Key: {TOKEN}", server.url)
    assert "cannot use [hidden]" in printed(done)
    assert "hush" not in printed(done) + printed(run("smoke", "env", "TOKEN=hush", "adapter"))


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
        done = run("audit", "--out", tmp_path, *words)
    assert (done.returncode, server.connections) == (2, 0)
    assert says in printed(done)
    assert "hush" not in printed(done)


@pytest.mark.parametrize("variable", ["TCPVERIFY_AUTHORIZATION", "TCPVERIFY_CLIENT_KEY_PASSPHRASE"])
def test_a_secret_for_a_server_is_not_given_to_a_process(monkeypatch, variable):
    monkeypatch.setenv(variable, "hush")
    script = f"import os; exit('It is ' + os.environ.get('{variable}', 'un' + 'set'))"
    assert "It is unset" in printed(run("smoke", "--", sys.executable, "-c", script))
