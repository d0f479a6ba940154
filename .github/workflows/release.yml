name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: gradle/actions/setup-gradle@v4
        with:
          gradle-version: current
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: pip install 'maturin[zig]>=1.8,<2'
      - run: .ci/dist
      - run: .ci/examples target/dist
      - uses: actions/upload-artifact@v4
        with:
          name: build-${{ matrix.runner }}
          if-no-files-found: error
          path: |
            target/dist/*.whl
            target/dist/bin/splitcheck

  package:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v4
        with:
          pattern: build-*
          path: target/builds
      - run: .ci/jar target/builds/*/bin/splitcheck
      - run: cp target/builds/*/*.whl target/dist/
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          if-no-files-found: error
          path: target/dist/

  draft:
    if: github.ref_type == 'tag'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
