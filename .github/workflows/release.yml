# A version tag makes a draft release with a binary and a wheel for each platform.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out dist
      - name: Try the wheel, and pack its binary
        shell: bash
        env:
          TARGET: ${{ matrix.target }}
        run: |
          mkdir -p assets
          cp dist/*.whl assets
          python -m zipfile -e dist/*.whl unpacked
          cd unpacked/sweeplint-*.data/scripts
          chmod +x sweeplint*
          ./sweeplint check ../../../fixtures/demo
          cp ../../../LICENSE .
          tar czf "../../../assets/sweeplint-$TARGET.tar.gz" -- *
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: assets

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: assets
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" assets/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
