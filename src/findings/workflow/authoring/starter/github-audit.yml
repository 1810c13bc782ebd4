name: Audit

on: [push, pull_request]

permissions:
  contents: read

jobs:
  audit:
    if: github.event_name == 'pull_request' || github.ref == @REF@
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          lfs: true
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      # List findings-ledger[tables] there, from a source and at a version that you trust.
      - run: pip install -r requirements.txt
      - run: @COMMAND@
