# Copy to .github/workflows/nightly.yml, and set CAMPAIGNS and BREWRUN_VERSION.
name: nightly playtest

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Every shard must read the same history, so one run at a time adds to it.
concurrency: nightly-playtest

env:
  CAMPAIGNS: playtests
  BREWRUN_VERSION: latest

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: GOBIN="$PWD" go install "github.com/brewrun/brewrun/cmd/brewrun@$BREWRUN_VERSION"
      - uses: actions/upload-artifact@v5
        with:
          name: brewrun
          path: brewrun

  play:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with:
          name: brewrun
      - uses: actions/cache/restore@v4
        with:
          path: history
          key: brewrun-history-${{ github.run_id }}
          restore-keys: brewrun-history-
      - name: Play
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          chmod +x brewrun
          ./brewrun "$CAMPAIGNS" --shard "$SHARD" --history history --retries 1
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: brewrun-out
          overwrite: true

  report:
    needs: play
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: brewrun
      - uses: actions/download-artifact@v6
        with:
          pattern: shard-*
          path: shards
      - uses: actions/cache/restore@v4
        with:
          path: history
          key: brewrun-history-${{ github.run_id }}
          restore-keys: brewrun-history-
      - name: Merge
        run: |
          chmod +x brewrun
          ./brewrun merge shards/* --history history
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: playtest-report
          path: brewrun-out
          overwrite: true
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: history
          key: brewrun-history-${{ github.run_id }}-${{ github.run_attempt }}
