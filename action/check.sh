#!/usr/bin/env bash
# Runs the check, with annotations and a job summary.
set -euo pipefail

command=("$RUNNER_TEMP/sweeplint/bin/sweeplint" check)
if [ -n "${BASE:-}" ]; then
    command+=(--since "$BASE" --to HEAD)
fi
# Split at white space only: no quoting, globbing or substitution applies.
read -r -d '' -a arguments <<<"${INPUT_ARGS:-}" || true
command+=(${arguments[@]+"${arguments[@]}"})

if [ -n "${INPUT_SARIF_FILE:-}" ]; then
    "${command[@]}" --format sarif --output-file="$INPUT_SARIF_FILE" || [ $? -eq 1 ]
fi
exec "${command[@]}" --format github
