name: action
on: [push, pull_request]
permissions: {contents: read}

jobs:
  starter:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: conformance
        uses: ./
        with:
          profile: loop-basic
          revision: 1
          adapter: python3 adapters/starter/adapter.py
          known-failures: adapters/starter/known-failures.txt
          arguments: --filter 'loop/basic/submit/*'
      - run: test "$VERDICT" = not-conformant
        env:
          VERDICT: ${{ steps.conformance.outputs.verdict }}
