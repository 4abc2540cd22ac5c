# Posts the commit status `scopeguard`. Require that status, not this job.
# GitHub runs the default branch's copy of this file. Never check out a pull request here.
name: scopeguard-gate
on: # zizmor: ignore[dangerous-triggers] nothing from the pull request is run
  pull_request_target:
    types: [opened, synchronize, reopened, edited, closed, stacked]
  workflow_run:
    workflows: [scopeguard-relay, scopeguard-verify]
    types: [completed]
  workflow_dispatch:
    inputs:
      pull-request:
        description: The number of a pull request. Empty judges every open one.
permissions: {}
jobs:
  post:
    name: Post the status
    # Neither a new title or description, nor a run of verify that did not fail, changes anything.
    if: >-
      (github.event.changes.base || !(github.event.changes.title || github.event.changes.body))
      && (github.event.workflow_run.name != 'scopeguard-verify' || github.event.workflow_run.conclusion == 'failure')
    concurrency:
      group: scopeguard-${{ github.event.pull_request.head.sha || github.event.workflow_run.head_sha || inputs.pull-request }}
    runs-on: ubuntu-latest
    timeout-minutes: 75 # to outlast a spent rate limit
    permissions:
      actions: write # to run verify again after an approval
      contents: read # to fetch commits, and see who pushed them
      pull-requests: write # to comment; `read` is enough for the rest
      statuses: write # to post the verdict
    steps:
      # The default branch's copy of the Action judges, never the pull request's.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository] the checkout above names the branch
        with:
          read-token: ${{ secrets.SCOPEGUARD_READ_TOKEN }}
          fail-job: false
