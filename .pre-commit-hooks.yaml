# always_run: pre-commit passes no deleted files, and a top-level `exclude` may hide the data,
# so the hook asks git for the change itself. verbose: warnings are shown even if it passes.
- id: sweeplint
  name: sweeplint
  description: Check the ROCm test and tuning data that a commit changes
  entry: sweeplint hook
  language: rust
  files: \.(json|ya?ml|dvc)$
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: sweeplint-fix
  name: sweeplint (with fixes)
  description: Check the ROCm test and tuning data that a commit changes, and apply the safe fixes
  entry: sweeplint hook --fix
  language: rust
  files: \.(json|ya?ml|dvc)$
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
