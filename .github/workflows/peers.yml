name: peers
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
permissions: {contents: read}

jobs:
  peers:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      # Real software runs in a network namespace, which Ubuntu does not let a user make by default.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/peers
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: results, path: target/results/index.html}
