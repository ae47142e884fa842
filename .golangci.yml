version: "2"

run:
  build-tags: [integration]

formatters:
  enable: [gofmt]

linters:
  enable: [depguard, misspell, unconvert]
  settings:
    misspell:
      mode: restricted
    # Imports point one way. Tests may use any real component.
    depguard:
      rules:
        nothing-imports-cmd:
          list-mode: lax
          files: ["**/internal/**", "**/presets/**", "!**/internal/release/**", "!$test"]
          deny: [{pkg: github.com/piighost/piighost/cmd}]
        main:
          list-mode: strict
          files: ["${base-path}/main.go"]
          allow: [$gostd, github.com/piighost/piighost/cmd]
        above-locate:
          list-mode: lax
          files: ["${base-path}/redact/**", "${base-path}/restore/**", "!$test"]
          deny: [{pkg: github.com/piighost/piighost}]
          allow: &locate
            - github.com/piighost/piighost/locate
            - github.com/piighost/piighost/internal/bytemap
            - github.com/piighost/piighost/internal/cue
            - github.com/piighost/piighost/internal/format
            - github.com/piighost/piighost/internal/hint
            - github.com/piighost/piighost/internal/scan
            - github.com/piighost/piighost/internal/tagger
            - github.com/piighost/piighost/internal/token
            - github.com/piighost/piighost/internal/view
        locate:
          list-mode: lax
          files: ["${base-path}/locate/**", "!$test"]
          deny: [{pkg: github.com/piighost/piighost}]
          allow: *locate
        vault:
          list-mode: lax
          files: ["${base-path}/vault/**", "!$test"]
          deny: [{pkg: github.com/piighost/piighost}]
          allow:
            - github.com/piighost/piighost/vault
            - github.com/piighost/piighost/locate
            - github.com/piighost/piighost/internal/bytemap
            - github.com/piighost/piighost/internal/hint
            - github.com/piighost/piighost/internal/token
        leaves:
          list-mode: lax
          files: ["**/internal/{bytemap,cue,format,hint,scan,tagger,token,view}/**", "!$test"]
          deny: [{pkg: github.com/piighost/piighost}]
          allow:
            - github.com/piighost/piighost/internal/bytemap
            - github.com/piighost/piighost/internal/cue
            - github.com/piighost/piighost/internal/hint
            - github.com/piighost/piighost/internal/scan
            - github.com/piighost/piighost/internal/token
            - github.com/piighost/piighost/internal/view

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
