#!/usr/bin/env bash
# The first step of action.yml. It puts a released binary in $RUNNER_TEMP/harnesscheck/bin, and says whether it found one.
set -euo pipefail

found() {
    echo "$2"
    echo "found=$1" >> "$GITHUB_OUTPUT"
    exit
}
fail() {
    echo "::error::$1"
    exit 1
}
# fetch NAME downloads a file of the release. It is false only if there is no such file.
fetch() {
    local status
    status=$(curl --silent --show-error --location --retry 3 --output "$1" --write-out '%{http_code}' "$release/$1") || status='no answer'
    [ "$status" = 200 ] || [ "$status" = 404 ] || fail "cannot download $release/$1: $status"
    [ "$status" = 200 ]
}
none() {
    [ -z "${SHA256:-}" ] || fail "$1, so nothing can have the digest in sha256"
    found false "$1, so harnesscheck is built from source."
}

version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
name=harnesscheck-$version-$(tr '[:upper:]' '[:lower:]' <<< "${RUNNER_OS/macOS/darwin}-$RUNNER_ARCH")
release=${RELEASE_URL:-$GITHUB_SERVER_URL/${ACTION_REPOSITORY:-}/releases/download/v$version}
[ -n "${RELEASE_URL:-}${ACTION_REPOSITORY:-}" ] || none "The action is in a local folder"
cd "$(mktemp -d "$RUNNER_TEMP/download.XXXXXX")"

fetch SHA256SUMS || none "Version $version has no release"
# A later commit has the same version, and may have other cases.
if [ -z "${RELEASE_URL:-}" ] && [ "$ACTION_REF" != "v$version" ]; then
    { fetch COMMIT && [ "$(cat COMMIT)" = "$ACTION_REF" ]; } || none "Version $version was not released from this commit"
fi
listed=$(awk -v file="$name.tar.gz" '$2 == file { print $1 }' SHA256SUMS)
[ -n "$listed" ] || none "The release has no $name.tar.gz"
fetch "$name.tar.gz" || fail "the release lists $name.tar.gz, and does not have it"

digest=$(openssl dgst -sha256 -r "$name.tar.gz" | cut -d' ' -f1)
pinned=$(tr '[:upper:]' '[:lower:]' <<< "${SHA256:-$listed}")
for expected in "$listed" "${pinned#sha256:}"; do
    [ "$digest" = "$expected" ] || fail "$name.tar.gz has the digest $digest, and not $expected"
done
tar -xzf "$name.tar.gz"
"$name/harnesscheck" --version || none "The released binary does not run on this system"
mkdir -p "$RUNNER_TEMP/harnesscheck/bin"
mv "$name/harnesscheck" "$RUNNER_TEMP/harnesscheck/bin"
found true "Installed $name.tar.gz, whose digest is $digest."
