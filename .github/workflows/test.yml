name: Test

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    # As root on Debian, xtask installs the rest itself: Godot, Xvfb, Chromium, npm and gdlint.
    container:
      image: rust:1-bookworm
      # A first process that reaps the children which the tests end.
      options: --init
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask test
