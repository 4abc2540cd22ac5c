# Posts the commit status `scopeguard`. Require that status, not this job.
# GitHub runs the default branch's copy of this file. Never check out a pull request here.
name: scopeguard-gate
on: # zizmor: ignore[dangerous-triggers] nothing from the pull request is run
  pull_request_target:
    types: [opened, synchronize, reopened, edited, closed]
  workflow_run:
    workflows: [scopeguard-relay]
    types: [completed]
  workflow_dispatch:
permissions: {}
concurrency:
  group: scopeguard-${{ github.event.pull_request.head.sha || github.event.workflow_run.head_sha }}
jobs:
  post:
    name: Post the status
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read # to fetch commits, and see who pushed them
      pull-requests: write # to comment; `read` is enough for the rest
      statuses: write # to post the verdict
    steps:
      - uses: ACTION
        with:
          read-token: ${{ secrets.SCOPEGUARD_READ_TOKEN }}
          fail-job: false
