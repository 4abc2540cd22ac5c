# Wakes scopeguard-gate. A pull request can edit this file, so it is given no power.
# Each guarded branch needs a copy, since GitHub takes it from the pull request's merge.
name: scopeguard-relay
on:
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
