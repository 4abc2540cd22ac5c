# Wakes scopeguard-gate. A pull request can edit this file, so it is given no power.
name: scopeguard-relay
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
  merge_group:
permissions: {}
jobs:
  wake:
    name: Wake the gate
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - run: "true"
