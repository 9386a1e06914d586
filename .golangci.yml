version: "2"
linters:
  enable: [bodyclose, copyloopvar, errorlint, gocritic, ineffassign, lll, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    lll:
      line-length: 140
    misspell:
      ignore-rules: [mosquitto]
  exclusions:
    generated: strict
    presets: [std-error-handling]
    rules:
      # Test data keeps its form: a record of a transcript is one line.
      - linters: [lll]
        path: _test\.go$|^replay/formats/(sample|formattest)/
        source: '`|"[^"]{80}|"\w+":\S'
      # A struct tag cannot be broken.
      - linters: [lll]
        source: 'jsonschema:"'
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [turnfold]
issues:
  max-same-issues: 0
