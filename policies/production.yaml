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
  network:
    enabled: true
    allowedHosts: [] # such as registry.example.com or '*.internal.example.com'

customRules:
  - command: terraform destroy
    decision: reject
    message: Infrastructure is changed through the pipeline.
  - command: terraform apply
    decision: reject
    message: Show the plan to the user. Infrastructure is changed through the pipeline.
  - command: kubectl delete
    decision: reject
    message: Tell the user what should be deleted, and why.
  - command: helm uninstall
    decision: reject
    message: Tell the user what should be uninstalled, and why.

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
  - command: curl https://example.com
    expect: reject
