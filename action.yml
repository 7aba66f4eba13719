name: harnesscheck
description: Run conformance profiles against an adapter, and write signed reports, a badge and a step summary
branding: {icon: check-circle, color: green}

inputs:
  profile:
    description: The profiles to run, with spaces between them
    required: true
  adapter:
    description: The adapter's command, split like a shell's but started without one
    required: true
  revision:
    description: The revision of the profiles. With none, a newer harnesscheck may require more cases
  known-failures:
    description: A known-failures file
  signing-key:
    description: An Ed25519 key in PKCS#8 PEM, from a secret. With none, a one-off key signs
  artifact:
    description: The build under test, as a file or NAME@sha256:HEX
  shard:
    description: One part of the cases, as I/N
  out:
    description: The folder for the reports
    default: conformance-reports
  arguments:
    description: More options, split like a shell's
  sha256:
    description: The digest that the release's archive for this runner must have. With none, only the release's own checksums are checked
  release-url:
    description: The address of a folder with the release's files, such as a mirror. With none, this repository's release is used

outputs:
  verdict:
    description: The worst of the profiles' verdicts, which is conformant, incomplete or not-conformant
    value: ${{ steps.run.outputs.verdict }}

runs:
  using: composite
  steps:
    - id: prebuilt
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        RELEASE_URL: ${{ inputs.release-url }}
        SHA256: ${{ inputs.sha256 }}
      run: '"$GITHUB_ACTION_PATH/.github/prebuilt.sh"'
    - id: source
      if: steps.prebuilt.outputs.found != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find . -type f -not -path './target/*' -not -path './.git/*' -print0 | sort -z | xargs -0 git hash-object | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - id: cache
      if: steps.prebuilt.outputs.found != 'true'
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/harnesscheck
        key: harnesscheck-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.prebuilt.outputs.found != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # With our own version of Rust, whichever the repository under test pins.
      run: |
        cd "$GITHUB_ACTION_PATH"
        rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
        rustup run --install "$rust" cargo install --locked --path . --root "$RUNNER_TEMP/harnesscheck"
    - id: run
      shell: bash
      env:
        PROFILE: ${{ inputs.profile }}
        ADAPTER: ${{ inputs.adapter }}
        REVISION: ${{ inputs.revision }}
        KNOWN_FAILURES: ${{ inputs.known-failures }}
        HARNESSCHECK_SIGNING_KEY: ${{ inputs.signing-key }}
        ARTIFACT: ${{ inputs.artifact }}
        SHARD: ${{ inputs.shard }}
        OUT: ${{ inputs.out }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: |
        echo "$RUNNER_TEMP/harnesscheck/bin" >> "$GITHUB_PATH"
        PATH="$RUNNER_TEMP/harnesscheck/bin:$PATH" exec "$GITHUB_ACTION_PATH/.github/action.sh"
