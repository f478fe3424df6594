#!/usr/bin/env bash
# Finds the revision that this event's change starts from, and fetches just enough history to reach it.
set -euo pipefail

finish() {
    echo "base=$1" >>"$GITHUB_OUTPUT"
    exit 0
}

fail() {
    echo "::error title=sweeplint::$1"
    exit 2
}

is_shallow() {
    [ "$(git rev-parse --is-shallow-repository)" = true ]
}

# Prints the commit of the remote's revision $1, once that has a merge base with HEAD here.
reach() {
    local commit depth
    if ! commit=$(git rev-parse --verify --quiet --end-of-options "$1^{commit}"); then
        local options=(--quiet --no-tags)
        # On a full clone, a depth would throw history away.
        if is_shallow; then options+=(--depth=1); fi
        git fetch "${options[@]}" --end-of-options origin "$1" 2>/dev/null || return 1
        commit=$(git rev-parse --verify 'FETCH_HEAD^{commit}') || return 1
    fi
    for depth in --depth=2 --depth=64 --depth=1024 --unshallow; do
        if git merge-base "$commit" HEAD >/dev/null || ! is_shallow; then break; fi
        git fetch --quiet --no-tags "$depth" origin "$commit" "$(git rev-parse HEAD)" || return 1
    done
    git merge-base "$commit" HEAD >/dev/null && echo "$commit"
}

# Such a push needs no look at the default branch, whose history may be long to fetch.
only_adds_commits() {
    git merge-base --is-ancestor "$1" HEAD && [ -z "$(git rev-list --merges "$1..HEAD")" ]
}

require() {
    local commit
    commit=$(reach "$1") ||
        fail "Cannot fetch the base of this change. Check out with fetch-depth: 0, or keep the checkout's credentials."
    finish "$commit"
}

git rev-parse --verify --quiet HEAD >/dev/null || fail "There is no checkout here. Run actions/checkout first."
case ${INPUT_ALL:-false} in
true) finish "" ;;
false) ;;
*) fail "The input all must be true or false." ;;
esac
if [ -n "${INPUT_SINCE:-}" ]; then
    # Only this checkout can say what HEAD~1 is, and it needs the history for that.
    if [[ $INPUT_SINCE =~ ^HEAD[~^] ]] && is_shallow; then
        for depth in --depth=64 --unshallow; do
            git rev-parse --verify --quiet "$INPUT_SINCE" >/dev/null && break
            git fetch --quiet --no-tags "$depth" origin "$(git rev-parse HEAD)" || break
        done
    fi
    # A shallow checkout has no origin/main, but the remote has main.
    commit=$(reach "$INPUT_SINCE") || require "${INPUT_SINCE#origin/}"
    finish "$commit"
fi

if [ -n "${PULL_REQUEST_BASE:-}" ]; then
    # By default HEAD is GitHub's merge of the pull request, whose first parent is the base as it is now.
    # At depth 1 git hides the parents, but the commit itself still names them.
    read -r -a parents <<<"$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
    if [ "${parents[1]:-}" = "$PULL_REQUEST_HEAD" ]; then
        require "${parents[0]}"
    fi
    if [ "$GITHUB_EVENT_NAME" = pull_request_target ] && [ "$(git rev-parse HEAD)" = "${GITHUB_SHA:-}" ]; then
        fail "The checkout is the base branch, so the pull request would not be checked. Use the pull_request event."
    fi
    require "$PULL_REQUEST_BASE"
elif [ -n "${MERGE_GROUP_BASE:-}" ]; then
    require "$MERGE_GROUP_BASE"
elif [ "$GITHUB_EVENT_NAME" = push ]; then
    # A new branch has only zeros before it, and the old tip of a forced push may be gone.
    before=
    if [[ $PUSH_BEFORE =~ [^0] ]]; then before=$(reach "$PUSH_BEFORE") || before=; fi
    if [ -n "$before" ] && only_adds_commits "$before"; then
        finish "$before"
    fi
    # A merge or a rebase may have brought in the default branch's faults, which are not this push's.
    if [ "$GITHUB_REF" != "refs/heads/$DEFAULT_BRANCH" ] && commit=$(reach "refs/heads/$DEFAULT_BRANCH"); then
        fork=$(git merge-base "$commit" HEAD)
        if [ -z "$before" ] || ! git merge-base --is-ancestor "$fork" "$before"; then finish "$commit"; fi
    fi
    if [ -n "$before" ]; then require "$before"; fi
fi
echo "This event has no base to compare with, so the whole tree is checked."
finish ""
