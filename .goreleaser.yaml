version: 2

project_name: brewrun

before:
  hooks:
    - mkdir -p bin/completions
    - sh -c 'CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/brewrun && for shell in bash zsh fish powershell; do bin/brewrun completion $shell > bin/completions/brewrun.$shell; done'

builds:
  - main: ./cmd/brewrun
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    ldflags: ["-s -w -X main.releaseVersion={{ .Version }}"]
    flags: [-trimpath]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*.*
      - docs/ci/*
      - src: bin/completions/*
        dst: completions

# Named here, so that a clone with no remote builds too.
release:
  github:
    owner: brewrun
    name: brewrun

changelog:
  disable: true
