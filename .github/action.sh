#!/usr/bin/env bash
# The last step of action.yml. Inputs come as variables, so none of them is read as shell code.
set -euo pipefail

options=(--adapter "$ADAPTER" --out "$OUT")
read -ra profiles <<< "${PROFILE:?}"
for profile in "${profiles[@]}"; do options+=(--profile "$profile"); done
for option in revision="${REVISION:-}" known-failures="${KNOWN_FAILURES:-}" artifact="${ARTIFACT:-}" shard="${SHARD:-}"; do
    [ -z "${option#*=}" ] || options+=("--$option")
done
words=$(xargs -r printf '%s\n' <<< "${ARGUMENTS:-}")
while read -r word; do [ -z "$word" ] || options+=("$word"); done <<< "$words"
[ -n "${HARNESSCHECK_SIGNING_KEY:-}" ] || unset HARNESSCHECK_SIGNING_KEY

# What an adapter prints must not be taken for a workflow command.
token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
echo "::stop-commands::$token"
status=0
harnesscheck "${options[@]}" 2>&1 || status=$?
echo "::$token::"

# After bad usage, any report in the folder is an earlier run's.
if [ "$status" != 2 ]; then
    folders=()
    for profile in "${profiles[@]}"; do
        if [ "$profile" != all ]; then
            folders+=("$OUT/$profile")
        else
            for report in "$OUT"/*/report.json; do folders+=("${report%/*}"); done
        fi
    done
    harnesscheck summary "${folders[@]}" >> "$GITHUB_STEP_SUMMARY"
    # The verdicts' names happen to sort from the best to the worst.
    echo "verdict=$(jq -r .verdict "${folders[@]/%//report.json}" | sort | tail -n 1)" >> "$GITHUB_OUTPUT"
fi
exit "$status"
