#!/usr/bin/env bash
# Builds sweeplint from the action's own checkout, unless the cache had it.
set -euo pipefail
root=$RUNNER_TEMP/sweeplint
if "$root/bin/sweeplint" --version 2>/dev/null; then
    exit 0
fi

# Here, the checked repository's toolchain file and cargo settings do not apply.
cd "$GITHUB_ACTION_PATH"
needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
present=$(rustc --version 2>/dev/null | cut -d' ' -f2 || true)
if [ "$(printf '%s\n' "$needed" "${present:-0}" | sort -V | head -n 1)" != "$needed" ]; then
    rustup toolchain install "$needed" --profile minimal --no-self-update
    export RUSTUP_TOOLCHAIN=$needed
fi
CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$RUNNER_TEMP/sweeplint-build} cargo install --locked --force --path . --root "$root"
