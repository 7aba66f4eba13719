#!/usr/bin/env bash
# Usage: run.sh POSTGRES_URL COMMAND...
# Starts server.py, runs the command with an `--adapter` that reaches it, and stops the server.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)

python "$here/server.py" "$folder/socket" "$1" &
server=$!
trap 'kill "$server" 2> /dev/null || true; rm -rf "$folder"' EXIT
until [ -S "$folder/socket" ]; do
    kill -0 "$server"
    sleep 0.1
done

# `-S` skips site packages, which the adapter does not need.
"${@:2}" --adapter "python -S '$here/adapter.py' '$folder/socket'"
