name: sweeplint
description: Annotate a pull request with the faults that it introduces in ROCm test and tuning data
branding:
  icon: check-square
  color: red

inputs:
  since:
    description: The revision to compare with. By default the action finds it from the event.
    default: ""
  all:
    description: Set to true to check the whole tree, and not only what the change introduces.
    default: "false"
  args:
    description: More arguments for `sweeplint check`, separated by white space, such as `--deny-warnings`.
    default: ""
  sarif-file:
    description: Also write all findings of the tree to this file, for github/codeql-action/upload-sarif.
    default: ""
  working-directory:
    description: The checkout to check.
    default: .

outputs:
  base:
    description: The revision that was compared with; empty if the whole tree was checked.
    value: ${{ steps.base.outputs.base }}

# Inputs reach the scripts only through the environment, so that none can act as shell code.
runs:
  using: composite
  steps:
    - id: source
      name: Identify the source
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/identify.sh"

    - name: Restore the binary
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/sweeplint
        key: sweeplint-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    - id: base
      name: Find the base
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_ALL: ${{ inputs.all }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/action/find-base.sh"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ steps.base.outputs.base }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
