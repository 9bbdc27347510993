# Tool Guard policy for a machine that can reach production: every command and write is approved, and all is logged.
version: 1
securityLevel: strict

rules:
  sensitiveFiles:
    patterns:
      - '**/*.{p12,pfx,jks,keystore}'
      - '**/*.{tfstate,tfvars}'
      - '**/*.{dump,sql.gz}'
      - '**/kubeconfig'
  production:
    names: [] # what else you call production, such as prd
  network:
    enabled: true
    allowedHosts: [] # such as registry.example.com or '*.internal.example.com'

customRules:
  # An entry stands for an effect, whichever program or spelling has it. Completion lists them.
  - entry: infrastructure-destroy
    decision: reject
    message: Infrastructure is changed through the pipeline.
  - entry: infrastructure-apply
    decision: reject
    message: Show the plan to the user. Infrastructure is changed through the pipeline.
  - entry: cluster-delete
    decision: reject
    message: Tell the user what should be deleted, and why.
  - entry: production-test
    decision: reject
    message: Run the tests against a local or staging system.

# In a project file these two sections count once you have trusted it.
approval:
  timeoutSeconds: 300
  defaultOnTimeout: deny
audit:
  keepAfterUnload: true
  maxRecordsPerSession: 1000
  retentionDays: 365

# Checked as you type, and by `tool-guard policy test`. Nothing is run.
tests:
  - tool: read
    args: { file_path: README.md }
    expect: allow
  - command: kubectl get pods
    expect: approve
  - command: kubectl -n shop delete deployment web
    expect: reject
  - command: terraform apply -auto-approve
    expect: reject
  - command: helm uninstall shop
    expect: reject
  - command: pulumi up --yes
    expect: reject
  - command: DATABASE_URL=postgres://prod-db/shop pytest
    expect: reject
  - command: curl https://example.com
    expect: reject
