version: "2"
linters:
  enable: [bodyclose, copyloopvar, errorlint, gocritic, ineffassign, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    misspell:
      ignore-rules: [mosquitto]
  exclusions:
    generated: strict
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [turnfold]
issues:
  max-same-issues: 0
