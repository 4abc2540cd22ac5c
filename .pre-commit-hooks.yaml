# always_run: pre-commit lists no deleted files, so it would skip a commit that only deletes.
- id: scopeguard
  name: scopeguard
  description: Judge the index against the default branch, or the baseline given in `args`.
  entry: scopeguard diff --staged
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
- id: scopeguard-push
  name: scopeguard
  description: Judge what is pushed against origin/HEAD, or the baseline given in `args`.
  entry: sh -c 'exec scopeguard diff "${1:-origin/HEAD}" "${PRE_COMMIT_TO_REF:-HEAD}"' --
  language: python
  always_run: true
  pass_filenames: false
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"
