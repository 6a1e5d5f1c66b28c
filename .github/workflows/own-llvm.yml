# Builds a branch of LLVM and the commit that it is based on, and fuzzes the one against the other. The run is red for
# what the branch broke, and needs no known list. `make nightly-baseline` does the fuzzing on one machine.
#
# For a nightly run, set the repository variables LLVM_REPOSITORY and LLVM_REF, and LLVM_BASELINE_REF if it is not main.
name: own-llvm

on:
  schedule:
    - cron: "47 1 * * *"
  workflow_dispatch:
    inputs:
      repository:
        description: Your fork of LLVM, as OWNER/NAME
        required: true
      ref:
        description: The branch, tag or commit to test
        required: true
      baseline:
        description: The branch, tag or commit to compare it with
        default: main

permissions:
  contents: read

jobs:
  build:
    if: ${{ inputs.repository || vars.LLVM_REPOSITORY }}
    runs-on: ubuntu-latest
    timeout-minutes: 300
    strategy:
      matrix:
        include:
          - side: new
            ref: ${{ inputs.ref || vars.LLVM_REF }}
          - side: baseline
            ref: ${{ inputs.baseline || vars.LLVM_BASELINE_REF || 'main' }}
    env:
      CCACHE_DIR: ${{ github.workspace }}/ccache
      SIDE: ${{ matrix.side }}
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.repository || vars.LLVM_REPOSITORY }}
          ref: ${{ matrix.ref }}
          path: llvm-project
          persist-credentials: false
      - uses: actions/cache@v4
        with:
          path: ccache
          key: ccache-${{ matrix.side }}-${{ github.run_id }}
          restore-keys: ccache-${{ matrix.side }}-
      - name: Build the tools
        run: |
          sudo apt-get update
          sudo apt-get install -y ccache ninja-build
          cmake -S llvm-project/llvm -B "$SIDE" -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_ENABLE_ASSERTIONS=ON \
            -DLLVM_TARGETS_TO_BUILD=AMDGPU -DLLVM_CCACHE_BUILD=ON
          ninja -C "$SIDE" opt llc llvm-objdump llvm-mc FileCheck
          # An artifact loses execute bits, and a tar file keeps them.
          tar -cf "$SIDE.tar" "$SIDE"/bin/{opt,llc,llvm-objdump,llvm-mc,FileCheck}
      - uses: actions/upload-artifact@v4
        with:
          name: build-${{ matrix.side }}
          path: ${{ matrix.side }}.tar
          overwrite: true
          retention-days: 7

  fuzz:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      SEED: ${{ github.run_id }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/download-artifact@v4
        with:
          pattern: build-*
          merge-multiple: true
      - name: Fuzz
        run: |
          tar -xf new.tar
          tar -xf baseline.tar
          make nightly-baseline LLVM=new/bin BASELINE=baseline/bin SEED="$SEED" TIME=90m OUT=nightly
      - name: Write the job summary
        if: ${{ !cancelled() && hashFiles('nightly/baseline/summary.md') != '' }}
        run: cat nightly/baseline/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: nightly/baseline
          overwrite: true
          retention-days: 90
