# Tool Guard policy for a shared repository. Commit it: it only tightens, so it applies to everyone without a prompt.
version: 1

rules:
  sensitiveFiles:
    patterns:
      - '**/*.{p12,pfx,jks,keystore}'
      - '**/*.{tfstate,tfvars}'

customRules:
  - command: git push
    decision: approve
    message: Pushing shares the work with the team.
  # An entry stands for an effect, whichever program or spelling has it. Completion lists them.
  - entry: git-skip-hooks
    decision: reject
    message: Fix what the hooks report, then try again.
  - entry: publish-package
    decision: reject
    message: Releases are published by CI.
  - entry: publish-release
    decision: reject
    message: Releases are published by CI.
  - entry: push-shared-branch
    decision: reject
    message: Push the branch under its own name, and open a pull request.
  - path: '{.github/workflows/**,.gitlab-ci.yml}'
    operations: [write, delete]
    decision: approve
    message: CI runs with the team's secrets.

# Checked as you type, and by `tool-guard policy test`. Nothing is run.
tests:
  - command: git commit -m "Fix the parser"
    expect: allow
  - command: git commit -m "Fix the parser" --no-verify
    expect: reject
  - command: git commit -anm "Fix the parser"
    expect: reject
  - command: npm test && git push
    expect: approve
  - command: git push origin topic:main
    expect: reject
  - command: npm publish --access public
    expect: reject
  - command: pnpm -r publish
    expect: reject
  - command: npm publish --dry-run
    expect: allow
  - tool: write
    args: { file_path: .github/workflows/release.yml, content: '' }
    expect: approve
  - command: cat infra/terraform.tfstate
    files: [infra/terraform.tfstate]
    expect: reject
