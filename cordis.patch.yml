# Applied by `dsh plugin add`. `tool-guard install` uses the id `tool-guard`; the same id twice would stop the Harness.
- insert:
    - id: tool-guard-bundle
      name: dsh-plugin-tool-guard/dist/plugin.mjs
      # Takes the same keys as a policy file.
      config: {}
