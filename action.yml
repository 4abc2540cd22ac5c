name: scopeguard
description: Keep a pull request from passing by changing what judges it.
branding:
  icon: shield
  color: gray-dark

inputs:
  token:
    description: Fetches the commits, reads the reviews, and posts the status and the comment.
    default: ${{ github.token }}
  read-token:
    description: Reads teams and private forks, which the job's own token cannot.
    default: ""
  task:
    description: One of the baseline's tasks, to apply in full. Never let a pull request choose it.
    default: ""
  branches:
    description: Patterns for the base branches to guard, separated by spaces. Empty means all.
    default: ""
  org-policy:
    description: The path of an organisation's policy, which the repository's cannot loosen.
    default: ""
  comment:
    description: Whether to keep one comment up to date on the pull request.
    default: "true"
  fail-job:
    description: Whether a failing status also fails the job. An error always does.
    default: "true"
  verify:
    description: A range. Runs `scopeguard verify` on it in the checkout, instead of the gate.
    default: ""

outputs:
  verdict:
    description: The gate's worst verdict (ready, needs-approval or blocked), or error, or none.
    value: ${{ steps.gate.outputs.verdict }}

# Python always runs with -I, so that no pip.py or json.py in the workspace is imported.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.11"
        update-environment: false

    - id: install
      name: Install scopeguard
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        directory=$(mktemp -d "$RUNNER_TEMP/scopeguard-XXXXXX")
        bash "$GITHUB_ACTION_PATH/action/install" "$PYTHON" "$directory"
        echo "python=$directory/python" >> "$GITHUB_OUTPUT"

    - id: gate
      name: Judge, and post the status
      if: inputs.verify == ''
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        GITHUB_TOKEN: ${{ inputs.token }}
        SCOPEGUARD_READ_TOKEN: ${{ inputs.read-token }}
        TASK: ${{ inputs.task }}
        BRANCHES: ${{ inputs.branches }}
        COMMENT: ${{ inputs.comment }}
        FAIL_JOB: ${{ inputs.fail-job }}
        ORG_POLICY: ${{ inputs.org-policy }}
      run: |
        "$PYTHON" -I -m scopeguard github --task="$TASK" --branches="$BRANCHES" \
          --comment="$COMMENT" --fail-job="$FAIL_JOB" ${ORG_POLICY:+"--org-policy=$ORG_POLICY"}

    # The gate could not be installed, was stopped, or could not post all its statuses.
    - id: withdraw
      name: Withdraw any earlier pass
      if: (failure() || cancelled()) && inputs.verify == '' && steps.gate.outputs.unsettled != 'none'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        COMMITS: ${{ steps.gate.outputs.unsettled || github.event.pull_request.head.sha || github.event.workflow_run.head_sha || github.event.merge_group.head_sha }}
      run: |
        read -ra commits <<<"$COMMITS"
        bash "$GITHUB_ACTION_PATH/action/withdraw" "${commits[@]}"

    - id: verify
      name: Run the baseline's checks
      if: inputs.verify != ''
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        GITHUB_TOKEN: ${{ inputs.token }}
        SCOPEGUARD_READ_TOKEN: ${{ inputs.read-token }}
        TASK: ${{ inputs.task }}
        RANGE: ${{ inputs.verify }}
      run: |
        "$PYTHON" -I -m scopeguard verify ${TASK:+"--task=$TASK"} -- "$RANGE"
