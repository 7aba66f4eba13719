#!/usr/bin/env bash
# Tries the packages in a folder as a user would: outside the checkout, and with no Rust on PATH.
# Usage: try.sh DIST WORK [OPTION]... It leaves WORK/python and WORK/typescript. The options are for `harness-durable`.
set -euo pipefail
dist=$(cd "$1" && pwd)
mkdir -p "$2"/{path,python,typescript}
work=$(cd "$2" && pwd)
options=("${@:3}")

ln -s "$(python3 -c 'import sys; print(sys.executable)')" "$work/path/python3"
for program in node npm; do ln -s "$(command -v $program)" "$work/path"; done
PATH=$work/path:/usr/bin:/bin
if command -v cargo; then echo "Rust is on PATH" && exit 1; fi
(cd "$dist" && shasum --algorithm 256 --check --quiet SHA256SUMS)

# try LANGUAGE ADAPTER
try() {
    harnesscheck --profile harness-durable "${options[@]}" | tail -n 8
    harnesscheck verify conformance-reports/harness-durable --any-signer > /dev/null
    harnesscheck new adapter --language "$1" --profile harness-durable > /dev/null
    harnesscheck smoke --adapter "$2" | grep 'it is not written yet'
}

base_path=$PATH

cd "$work/python"
python3 -m venv .venv
PATH=$PWD/.venv/bin:$base_path
pip install --quiet --disable-pip-version-check --no-index --find-links "$dist" harnesscheck
python3 -m harnesscheck --version
try python 'python3 adapter.py'

cd "$work/typescript"
PATH=$PWD/node_modules/.bin:$base_path
npm init --yes > /dev/null
npm install --silent --offline --ignore-scripts --save-dev "$dist"/harnesscheck-*.tgz
npm install --silent --no-audit --save-dev tsx@4.23.18
try typescript 'node --import tsx adapter.mts'
