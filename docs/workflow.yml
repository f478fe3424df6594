name: sweeplint

on:
  pull_request:
  merge_group:
  push:
    branches: [develop]

permissions:
  contents: read

jobs:
  sweeplint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # Replace OWNER with the account that holds your copy of sweeplint, and pin a tag or commit.
      - uses: OWNER/sweeplint@main
