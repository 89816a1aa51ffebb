name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Tests on Linux, Python ${{ matrix.python }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # Root installs packages and makes network namespaces. PATH keeps the chosen Python.
      - name: Run every check
        run: sudo env "PATH=$PATH" .ci/run

  play:
    name: Install and play on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # Two players share the keyboard, so the result is known. The moves go through a real server.
      - name: Play one game
        env:
          RUN: scripts/run${{ runner.os == 'Windows' && '.cmd' || '' }}
        run: |
          printf '%s\n' a1 b1 a2 b2 a3 |
            "$RUN" play tictactoe --plain --vs human --name Ada --name Sam | tee game.txt
          grep -q 'wins: three in a row' game.txt
