# Fuzzes each LLVM release in shards and merges the results. The run is red for a finding that corpus/known.txt does
# not list, and for a shard that is missing or judged nothing. `make nightly` does the same on one machine.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      seed:
        description: Seed (by default, the number of this run)
        type: number
      cases:
        description: Cases per release, over all shards
        type: number
        default: 10000000

permissions:
  contents: read

env:
  SEED: ${{ inputs.seed || github.run_id }}
  CASES: ${{ inputs.cases || 10000000 }}
  # Keep these two in step with the matrix. Debian 12 has LLVM 13 to 16, 19 and 22.
  RELEASES: 14 19 22
  SHARDS: 3

jobs:
  shard:
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        release: [14, 19, 22]
        shard: [1, 2, 3]
    env:
      RELEASE: ${{ matrix.release }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v5
      - name: Trust the checkout, which another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Install LLVM
        run: .ci/install "llvm-$RELEASE"
      - name: Fuzz
        run: make nightly-shard OUT=nightly SEED="$SEED" CASES="$CASES" RELEASE="$RELEASE" SHARD="$SHARD" SHARDS="$SHARDS"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: llvm-${{ matrix.release }}-${{ matrix.shard }}
          path: nightly/shards/llvm-${{ matrix.release }}-${{ matrix.shard }}
          if-no-files-found: error
          overwrite: true
          retention-days: 7

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v4
        with:
          pattern: llvm-*
          path: nightly/shards
      - name: Merge
        run: make nightly-merge OUT=nightly RELEASES="$RELEASES" SHARDS="$SHARDS"
      - name: Write the job summary
        if: ${{ !cancelled() && hashFiles('nightly/merged/summary.md') != '' }}
        run: cat nightly/merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: nightly/merged
          overwrite: true
          retention-days: 90
