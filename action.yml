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
  comment:
    description: Whether to keep one comment up to date on the pull request.
    default: "true"
  fail-job:
    description: Whether a verdict other than `ready` also fails the job. An error always does.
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
        unset PYTHONPATH PYTHONHOME # pip starts the build without -I
        directory=$(mktemp -d "$RUNNER_TEMP/scopeguard-XXXXXX")
        cd "$directory"
        "$PYTHON" -I -m venv venv
        python="$PWD/venv/bin/python"
        install=("$python" -I -m pip install --quiet --disable-pip-version-check --no-deps)
        "${install[@]}" --require-hashes --only-binary=:all: -r "$GITHUB_ACTION_PATH/action/requirements.txt"
        "${install[@]}" --no-index --no-build-isolation "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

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
      run: |
        "$PYTHON" -I -m scopeguard github --task="$TASK" --branches="$BRANCHES" \
          --comment="$COMMENT" --fail-job="$FAIL_JOB"

    # The gate gave no verdict, not even `error`: it could not be installed, or it was killed.
    - id: withdraw
      name: Withdraw any earlier pass
      if: failure() && inputs.verify == '' && steps.gate.outputs.verdict == ''
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        GITHUB_TOKEN: ${{ inputs.token }}
      run: |
        "${PYTHON:-python3}" -I "$GITHUB_ACTION_PATH/action/withdraw.py"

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
