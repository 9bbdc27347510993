# Tool Guard policy for working alone: the agent may tidy up after itself, and your own work stays protected.
version: 1

rules:
  writeProtection:
    # What is committed, the session's own or generated may be overwritten and deleted. Uncommitted work still asks.
    exemptRecoverable: true
    # Output that may go even where git does not ignore it, or there is no repository.
    # Take out any folder in which you keep sources.
    disposable:
      - '{build,dist,out,target,coverage,htmlcov}/**'
      - '{.next,.nuxt,.turbo,.cache,.parcel-cache,.gradle,.tox,.nox}/**'
      - '**/node_modules/**'
      - '**/{__pycache__,.pytest_cache,.mypy_cache,.ruff_cache,*.egg-info}/**'
      - '**/{*.pyc,.coverage,.DS_Store}'

# Checked as you type, and by `tool-guard policy test`. Nothing is run.
tests:
  - command: rm -rf build node_modules
    files: [build/app.js, node_modules/left-pad/index.js]
    expect: allow
  - command: find . -name '*.pyc' -delete
    files: [src/__pycache__/app.pyc]
    expect: allow
  - command: rm -r src
    files: [src/app.py]
    expect: approve
  - command: git reset --hard
    expect: approve
  - command: cat .env
    files: [.env]
    expect: reject
