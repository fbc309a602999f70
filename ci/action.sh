#!/usr/bin/env bash
# The audit step of action.yml. Its inputs come in the environment, and are never read as shell.
set -euo pipefail

# A new folder, so that an earlier report cannot stand in for this one.
folder=$(mktemp -d "$RUNNER_TEMP/tcpverify.XXXXXX")
status=0
python3 -P "$(dirname "${BASH_SOURCE[0]}")/action.py" "$folder" || status=$?

if [[ ! -f $folder/summary.md ]]; then
  printf '## tcpverify: no verdict\n\nThe audit wrote no report. The log says why.\n' >>"$GITHUB_STEP_SUMMARY"
  exit $((status ? status : 2))
fi
cat "$folder/summary.md" >>"$GITHUB_STEP_SUMMARY"
# The status does not give the verdict: it is 0 for a fail whose findings are all accepted.
python3 -P -c '
import json, sys
print("verdict={verdict}\nevidence={evidence}".format_map(json.load(sys.stdin.buffer)))
' <"$folder/result.json" >>"$GITHUB_OUTPUT"
printf 'folder=%s\n' "$folder" >>"$GITHUB_OUTPUT"
exit "$status"
