#!/usr/bin/env bash
# The audit step of action.yml. Its inputs come in the environment, and are never read as shell.
set -euo pipefail

if [[ $AUDIT_ENGINE == -* ]]; then
  echo "Error: the engine input is an adapter or a URL, not an option. Put a command in tcpverify.toml." >&2
  exit 2
fi

# A new folder, so that an earlier report cannot stand in for this one.
folder=$(mktemp -d "$RUNNER_TEMP/tcpverify.XXXXXX")
status=0
python3 -P -m tcpverify audit --require-engine --out "$folder" \
  ${AUDIT_SPEC:+"--spec=$AUDIT_SPEC"} \
  ${AUDIT_PROFILE:+"--profile=$AUDIT_PROFILE"} \
  ${AUDIT_ONLY:+"--only=$AUDIT_ONLY"} \
  ${AUDIT_ENGINE:+"$AUDIT_ENGINE"} || status=$?

if [[ ! -f $folder/summary.md ]]; then
  printf '## tcpverify: no verdict\n\nThe audit wrote no report. The log says why.\n' >>"$GITHUB_STEP_SUMMARY"
  exit $((status ? status : 2))
fi
cat "$folder/summary.md" >>"$GITHUB_STEP_SUMMARY"
case $status in
  0) verdict=pass ;;
  1) verdict=fail ;;
  *) verdict=incomplete ;;
esac
evidence=$(python3 -P -c 'import json, sys; print(json.load(sys.stdin.buffer)["evidence"])' <"$folder/result.json")
printf 'verdict=%s\nevidence=%s\nfolder=%s\n' "$verdict" "$evidence" "$folder" >>"$GITHUB_OUTPUT"
exit "$status"
