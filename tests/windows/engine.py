"""An engine that starts fast and knows no poker: `engine.py HABIT [WORD...]`. It answers with what it was given."""

import json
import os
import subprocess
import sys
import time

habit = sys.argv[1]
if habit.startswith("family"):
    apart = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
    grandchild = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"], creationflags=apart)
if habit == "deaf":
    time.sleep(600)
if habit == "noisy":
    print("é♠" * 500_000, file=sys.stderr, flush=True)
for line in sys.stdin:
    request = json.loads(line)
    reply = {"id": request["id"], "results": [len(line), sys.argv[2:], request.get("echo")]}
    if request["op"] == "hello":
        reply = {"id": request["id"], "protocol": 1, "name": "♠", "version": "1", "ops": ["classify"]}
        reply["wagers"] = ["ante", "pair_plus"]
    elif habit == "exits":
        print("last words", file=sys.stderr, flush=True)
        os._exit(int(sys.argv[2]))
    elif habit.startswith("family"):
        with open("draft", "w") as draft:
            print(os.getpid(), grandchild.pid, file=draft)
        os.replace("draft", "family")
        time.sleep(600 * (habit == "family-hangs"))
    print(json.dumps(reply), flush=habit != "unflushed")
