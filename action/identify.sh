#!/usr/bin/env bash
# Names the cached binary after the action's source. hashFiles() cannot see outside the workspace.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

# The binary needs a C library as new as the one that it was built on, so the runner's image counts too.
hash=$({
    echo "${ImageOS:-}"
    find Cargo.toml Cargo.lock src -type f | LC_ALL=C sort | while read -r file; do cat "$file"; done
} | git hash-object --stdin)
echo "hash=$hash" >>"$GITHUB_OUTPUT"
