# Copy this to .github/workflows/, and change OWNER and REF to where you keep tcpverify and the commit to use.
name: Audit the engine

on: [push, pull_request]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Build the engine here. tcpverify.toml says how it is started.
      - uses: OWNER/tcpverify@REF
