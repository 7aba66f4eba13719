name: release
on:
  push:
    tags: ["v*"]
permissions: {contents: read}

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - uses: actions/setup-node@v4
        with: {node-version: 22}
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: packaging/build.py
      - run: packaging/try.sh dist "$RUNNER_TEMP/try"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          # The last job makes the main npm package and the checksums again, for all platforms.
          path: |
            dist/*.whl
            dist/*.tar.gz
            dist/harnesscheck-linux-*.tgz
            dist/harnesscheck-darwin-*.tgz

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions: {contents: write}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {path: dist, merge-multiple: true}
      - run: packaging/build.py --gather --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
      # The action compares this with the commit that its user pins.
      - run: git rev-parse HEAD > dist/COMMIT
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes 'See CHANGELOG.md, and docs/install.md.'
        env:
          GH_TOKEN: ${{ github.token }}
