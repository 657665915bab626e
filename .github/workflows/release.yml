name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      matrix:
        # The oldest Ubuntu, since a library needs a glibc as new as the one that it was built on.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo xtask build
      - uses: actions/upload-artifact@v4
        with:
          name: libraries-${{ matrix.runner }}
          path: addons/understudy/bin/
          if-no-files-found: error

  package:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - uses: actions/download-artifact@v4
        with:
          pattern: libraries-*
          merge-multiple: true
          path: addons/understudy/bin/
      - run: cargo xtask package
      - uses: actions/upload-artifact@v4
        with:
          name: understudy
          path: dist/understudy.zip
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" dist/understudy.zip --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
