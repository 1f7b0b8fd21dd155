name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, tests: cargo test --locked --workspace }
          - { os: ubuntu-24.04-arm, tests: cargo test --locked --workspace }
          - { os: macos-15, tests: cargo test --locked --workspace }
          - { os: windows-2025, tests: .ci/test-windows }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      # Snapshots and sample data are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: ${{ matrix.tests }}

  archive:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        target:
          - x86_64-unknown-linux-musl
          - aarch64-unknown-linux-musl
          - x86_64-pc-windows-gnu
          - aarch64-apple-darwin
          - x86_64-apple-darwin
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target ${{ matrix.target }}
      - run: |
          archive=$(.ci/release ${{ matrix.target }})
          .ci/unpack "$archive"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: target/dist/*
          if-no-files-found: error

  # The archives are all built on Linux, so each must first play on its own system.
  try-archive:
    needs: archive
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl, unpack: tar -xzf *.tar.gz }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, unpack: tar -xzf *.tar.gz }
          - { os: windows-2025, target: x86_64-pc-windows-gnu, unpack: 7z x *.zip }
          - { os: macos-15, target: aarch64-apple-darwin, unpack: tar -xzf *.tar.gz }
          - { os: macos-15-intel, target: x86_64-apple-darwin, unpack: tar -xzf *.tar.gz }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: ${{ matrix.target }}
      - run: |
          ${{ matrix.unpack }}
          cd four-*/
          printf '%s\n' 1 2 1 2 1 2 1 | ./four local --plain --data data
          ./four history --json --data data | grep '"1212121"'

  publish:
    needs: [test, try-archive]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: |
          sha256sum --check ./*.sha256
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./four-*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
