# Tool Guard's built-in policy. Your own files have the same format and need only the keys that you want to change.
# Lists add up: a pattern of yours never drops one of these.
version: 1
enable: true
securityLevel: standard # loose | standard | strict
readScripts: true # judge `npm run clean` by what it runs, not only by its name
allowPause: true

rules:
  dangerousCommands:
    enabled: true
    patterns: [] # regular expressions, tried on each command that would run
    disable: [] # ids of built-in entries

  irreversible:
    enabled: true
    disable: []

  production:
    enabled: true
    disable: []
    names: [prod, production, live] # whole words of a host, context, branch, database or environment

  pathWhitelist:
    enabled: true
    paths: [] # folders that count as part of the workspace
    readOnly: []

  sensitiveFiles:
    enabled: true
    # The last pattern that matches decides, and "!glob" makes an exception.
    # Files such as .envrc, .npmrc and *.tfvars are sensitive too, unless they are committed or have an exception here.
    patterns:
      - '**/.env'
      - '**/.env.*'
      - '!**/*.{example,sample,template,dist,d.ts}'
      - '**/.ssh/**'
      - '**/id_rsa'
      - '**/id_dsa'
      - '**/id_ecdsa'
      - '**/id_ed25519'
      - '**/*.pem'
      - '**/*.key'
      - '**/credentials.json'
      - '**/secrets.yml'
      - '**/secrets.yaml'
      - /etc/passwd
      - /etc/shadow
      # Clouds and clusters
      - ~/.aws/credentials
      - ~/.aws/sso/cache/**
      - ~/.aws/cli/cache/**
      - ~/.azure/**
      - ~/.config/gcloud/**
      - ~/AppData/Roaming/gcloud/**
      - ~/.aliyun/config.json
      - ~/.config/doctl/config.yaml
      - ~/.config/rclone/rclone.conf
      - ~/.s3cfg
      - ~/.kube/config
      - ~/.terraform.d/credentials.tfrc.json
      - ~/.vault-token
      # Git and signing
      - ~/.git-credentials
      - ~/.config/git/credentials
      - ~/.netrc
      - ~/_netrc
      - ~/.config/gh/hosts.yml
      - ~/AppData/Roaming/GitHub CLI/hosts.yml
      - ~/.config/glab-cli/config.yml
      - ~/.gnupg/**
      # Registries
      - ~/.npmrc
      - ~/.yarnrc.yml
      - ~/.pypirc
      - ~/.cargo/credentials
      - ~/.cargo/credentials.toml
      - ~/.gem/credentials
      - ~/.m2/settings.xml
      - ~/.gradle/gradle.properties
      - ~/.docker/config.json
      - ~/.config/containers/auth.json
      - ~/.cache/huggingface/token
      # Databases
      - ~/.pgpass
      - ~/.my.cnf

  writeProtection:
    enabled: true
    requireApprovalForOverwrite: true
    requireApprovalForDelete: true
    requireApprovalForEdit: false
    exemptSessionFiles: false # files that the session created, unchanged by anyone else since
    exemptRecoverable: false # all that can be brought back: committed, the session's own, or generated
    disposable: [] # globs that may be overwritten or deleted unasked, such as build/**

  network:
    enabled: false
    allowedHosts: [] # example.com, '*.example.com'

  dataLeak:
    enabled: true

customRules: []
tools: {}

approval:
  timeoutSeconds: 120
  defaultOnTimeout: deny # deny | allow

audit:
  keepAfterUnload: false
  maxRecordsPerSession: 200
  retentionDays: 30
