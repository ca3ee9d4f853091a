# Builds a release's files, and attaches them to a draft release if a tag was pushed. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  platform:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: python -m pip install maturin
      - if: runner.os == 'Linux'
        run: python -m pip install cargo-zigbuild
      - run: scripts/release --wheel
      - run: scripts/test-install target/dist/*.whl
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: target/dist

  source-and-image:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: pipx run maturin sdist --out target/dist
      - run: scripts/test-install target/dist/*.tar.gz
      - run: docker build --tag uttt .
      - run: docker save uttt | gzip > target/dist/uttt-image.tar.gz
      - uses: actions/upload-artifact@v7
        with:
          name: source-and-image
          path: target/dist

  draft:
    if: github.ref_type == 'tag'
    needs: [platform, source-and-image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --repo "$GITHUB_REPOSITORY" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
