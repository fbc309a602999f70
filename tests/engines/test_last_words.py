"""What is quoted of an engine that stopped holds the line that says why."""

import pytest

from tcpverify.auditing.scrub import Scrubber
from tcpverify.engines.transport import Output

NODE = "    at Socket.emit (node:events:524:28)\n" * 9 + "    at Pipe.onStreamRead (node:internal/stream:191:23) {\n"
FIELDS = "  errno: -2,\n" * 8 + "}\n\nNode.js v20.20.2\n"
JAVA = "\tat com.example.game.Engine.start(Engine.java:12)\n" * 200
DOTNET = "   at Game.Engine..ctor() in Engine.cs:line 12\r\n" * 9
PYTHON = "Traceback (most recent call last):\n" + '  File "adapter.py", line 3, in <module>\n    start()\n' * 9
OUTPUTS = {
    "node": f"adapter.js:3\n  start(\n  ^\n\nError: WHY\n{NODE}{FIELDS}",
    "node, in a second line": f"Error: Transform failed with 1 error:\ntla.ts:3:15: ERROR: WHY\n{NODE}{FIELDS}",
    "node, in a long message": "Error: WHY\nRequire stack:\n" + "- lib/engine.js\n" * 9 + NODE + FIELDS,
    "node, as a cause": f"TypeError: fetch failed\n{NODE}  [cause]: Error: WHY\n{NODE}  errno: 1\n  }}\n{FIELDS}",
    "java": f'Exception in thread "main" java.lang.IllegalStateException: WHY\n{JAVA}',
    "java, as a cause": f"java.lang.Error: no\n{JAVA}Caused by: java.io.IOException: WHY\n{JAVA}\t... 3 more\n",
    ".net": f"Unhandled exception. System.InvalidOperationException: WHY\r\n{DOTNET}",
    ".net, as a cause": f"Unhandled exception. System.Exception: no\r\n ---> System.IO.IOException: WHY\r\n{DOTNET}"
    f"   --- End of inner exception stack trace ---\r\n{DOTNET}",
    "python": f"{PYTHON}KeyError: WHY\n",
    "python, in a long line": f"{PYTHON}KeyError: WHY{' and so on' * 90}\n",
    "after an older stack": f"Error: old\n{NODE}{FIELDS}" + "working\n" * 40 + "WHY\n",
}


def last_words(printed):
    output = Output()
    for line in printed.splitlines(keepends=True):
        output.add(line.encode())
    assert len(str(output)) <= Output.KEPT
    return output.last_words()


@pytest.mark.parametrize("runtime", OUTPUTS)
def test_the_cause_is_shown_in_few_words(runtime):
    words = last_words(OUTPUTS[runtime])
    assert "WHY" in words
    assert "old" not in words
    assert len(words) < 430


def test_output_that_is_no_stack_is_quoted_as_it_ends():
    assert last_words("one\n\n  two\n") == " Its last output: one | two"
    assert last_words("\n") == ""


@pytest.mark.parametrize("secret", ["hush-9x.hush-9x.hush", "hushabyehushabyehush"])
def test_a_secret_is_masked_wherever_the_message_is_cut(secret):
    scrub = Scrubber([f"--token={secret}"]).scrub
    for shift in range(165, 200):
        words = last_words(f"Error: {'.' * shift} {secret} {'.' * 300} {secret} {'.' * shift}\n{NODE}{FIELDS}")
        assert "hush" not in scrub(words)
