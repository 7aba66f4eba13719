# Sourced by each step: a built command, a scratch folder, and ways to install what the step needs.
set -euo pipefail

target=${CARGO_TARGET_DIR:-$PWD/target}
# `.ci/peers` names a release build. Otherwise this builds the command as `cargo test` does, so nothing is compiled again.
[ -n "${HARNESSCHECK-}" ] || cargo test --quiet --locked --no-run
harnesscheck=${HARNESSCHECK:-$target/debug/harnesscheck}
tools=$target/ci-tools
# The runs of `.ci/peers` leave their reports here, in ours/NAME or others/NAME, for the results page.
results=$target/results
mkdir -p "$tools"
scratch=$(mktemp -d)
at_exit='rm -rf "$scratch"'
trap 'eval "$at_exit"' EXIT

# debian PACKAGE...
debian() {
    (
        # Steps run side by side, and only one may use apt at a time.
        flock 9
        if ! dpkg --status "$@" > /dev/null 2>&1; then
            sudo=
            [ "$(id -u)" = 0 ] || sudo=sudo
            $sudo apt-get update -qq 9>&-
            $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" > /dev/null 9>&-
        fi
    ) 9> "$tools/apt.lock"
}

# pypi ENVIRONMENT REQUIREMENT... puts that virtual environment first on PATH.
pypi() {
    local environment="$tools/$1"
    shift
    [ -d "$environment" ] || python3 -m venv "$environment"
    "$environment/bin/pip" install --quiet --disable-pip-version-check "$@"
    PATH="$environment/bin:$PATH"
}

# conda ENVIRONMENT PACKAGE... does the same with packages of conda-forge.
conda() {
    local environment="$tools/$1"
    shift
    (
        flock 9
        [ -d "$environment" ] || micromamba create --quiet --yes --prefix "$environment" --override-channels --channel conda-forge "$@" > /dev/null
    ) 9> "$tools/conda.lock"
    PATH="$environment/bin:$PATH"
}

# examples builds the programs `serve`, which is the mock world, and `call_tools`, in the folder $examples.
examples() {
    examples=$target/debug/examples
    [ -z "${HARNESSCHECK-}" ] || cargo build --quiet --locked --examples -p harnesscheck-world -p harnesscheck-clients
}

# conforms NAME PROFILE... requires that the reports in $results/ours/NAME say so.
conforms() {
    for profile in "${@:2}"; do
        "$harnesscheck" verify "$results/ours/$1/$profile" --any-signer --require conformant > /dev/null
    done
}

# block PAGE TEXT prints the code block of that page which holds the text.
block() {
    awk -v text="$2" '/^```/ { if (index(body, text)) printf "%s", body; body = ""; next } { body = body $0 "\n" }' "$1" |
        sed "s|/tmp/|$scratch/|g"
}

# offline [NAME=VALUE]... COMMAND... runs it with only PATH and those variables, an empty home, and no network but loopback.
offline() {
    unshare --map-root-user --net sh -c 'ip link set lo up && exec env -i "$@"' sh PATH="$PATH" HOME="$(mktemp -d -p "$scratch")" "$@"
}
