#!/usr/bin/env bash
# Runs the check, with annotations and a job summary.
set -euo pipefail

command=("$RUNNER_TEMP/sweeplint/bin/sweeplint" check)
# Split at white space only: no quoting, globbing or substitution applies.
read -r -d '' -a arguments <<<"${INPUT_ARGS:-}" || true
command+=(${arguments[@]+"${arguments[@]}"})

# Code scanning takes each upload for all that is wrong, and closes the alerts that it lacks.
if [ -n "${INPUT_SARIF_FILE:-}" ]; then
    whole=()
    for word in "${command[@]}"; do [ "$word" = --show-existing ] || whole+=("$word"); done
    "${whole[@]}" --format sarif --output-file="$INPUT_SARIF_FILE" || [ $? -eq 1 ]
fi
if [ -n "${BASE:-}" ]; then
    command+=(--since "$BASE" --to HEAD)
fi
exec "${command[@]}" --format github
