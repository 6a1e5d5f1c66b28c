version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - asciicheck
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - nilerr
    - nolintlint
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      # Output goes through a buffer whose Flush is checked, or is a diagnostic with nowhere else to go.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: error-strings
        - name: errorf
        - name: exported
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
    depguard:
      # Who may import whom. A folder's rule covers its sub-packages; tests may import anything.
      rules:
        harness:
          list-mode: lax
          files: ["${config-path}/harness/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/harness
            - github.com/difftest/difftest/reports
            - github.com/difftest/difftest/corpus
            - github.com/difftest/difftest/gen
            - github.com/difftest/difftest/oracle
            - github.com/difftest/difftest/internal/
        reports:
          list-mode: lax
          files: ["${config-path}/reports/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/reports
            - github.com/difftest/difftest/internal/result
        corpus:
          list-mode: lax
          files: ["${config-path}/corpus/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/corpus
            - github.com/difftest/difftest/internal/record
            - github.com/difftest/difftest/internal/result
            - github.com/difftest/difftest/internal/syntax
            - github.com/difftest/difftest/internal/prog
        gen:
          list-mode: lax
          files: ["${config-path}/gen/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/gen
            - github.com/difftest/difftest/internal/prog
        oracle:
          list-mode: lax
          files: ["${config-path}/oracle/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/oracle
            - github.com/difftest/difftest/internal/result
            - github.com/difftest/difftest/internal/prog
            - github.com/difftest/difftest/internal/term
        fold:
          list-mode: lax
          files: ["${config-path}/internal/fold/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/fold
            - github.com/difftest/difftest/internal/prog
        llvm:
          list-mode: lax
          files: ["${config-path}/internal/llvm/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/llvm
            - github.com/difftest/difftest/internal/syntax
            - github.com/difftest/difftest/internal/prog
            - github.com/difftest/difftest/internal/proc
        smt:
          list-mode: lax
          files: ["${config-path}/internal/smt/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/smt
            - github.com/difftest/difftest/internal/term
            - github.com/difftest/difftest/internal/proc
        syntax:
          list-mode: lax
          files: ["${config-path}/internal/syntax/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/syntax
            - github.com/difftest/difftest/internal/prog
        prog:
          list-mode: lax
          files: ["${config-path}/internal/prog/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/prog
        term:
          list-mode: lax
          files: ["${config-path}/internal/term/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/term
        record:
          list-mode: lax
          files: ["${config-path}/internal/record/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/result
        result:
          list-mode: lax
          files: ["${config-path}/internal/result/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/result
        proc:
          list-mode: lax
          files: ["${config-path}/internal/proc/**", "!$test"]
          deny: [{pkg: github.com/difftest/difftest/, desc: not among this folder's imports}]
          allow:
            - github.com/difftest/difftest/internal/proc
        testenv:
          list-mode: lax
          files: ["!$test"]
          deny: [{pkg: github.com/difftest/difftest/internal/testenv, desc: it is for tests}]
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
