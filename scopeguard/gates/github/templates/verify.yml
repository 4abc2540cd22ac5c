# Runs the baseline's checks on a pull request's code. That code runs here, so give it no secret.
name: scopeguard-verify
on:
  pull_request:
    types: [opened, synchronize, reopened, edited, stacked]
  merge_group:
permissions: {}
concurrency:
  group: scopeguard-verify-${{ github.ref }}
jobs:
  verify:
    name: scopeguard-verify
    runs-on: ubuntu-latest
    permissions:
      contents: read # to fetch commits
      pull-requests: read # to keep the changes that an owner approved
    env:
      BASELINE: ${{ github.event.merge_group.base_sha || format('refs/remotes/origin/{0}', github.event.pull_request.stack.base.ref || github.event.pull_request.base.ref) }}
      CANDIDATE: ${{ github.event.merge_group.head_sha || github.event.pull_request.head.sha }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      # Set up the tools that your checks need here.
      - uses: ACTION
        with:
          verify: ${{ env.BASELINE }}..${{ env.CANDIDATE }}
