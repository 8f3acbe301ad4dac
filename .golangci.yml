version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, funlen, ginkgolinter, misspell, unconvert]
  settings:
    funlen:
      lines: 80
      statements: -1
    staticcheck:
      dot-import-whitelist: [github.com/onsi/ginkgo/v2, github.com/onsi/gomega]
    # The import rules of docs/architecture.md. In lax mode the longer prefix wins.
    depguard:
      rules:
        contract:
          list-mode: lax
          files: ["${base-path}/engines/*.go", "!$test"]
          deny: [{ pkg: github.com/brewrun/brewrun, desc: the contract imports nothing of ours }]
        twine:
          list-mode: lax
          files: ["${base-path}/engines/**", "!$test", "!${base-path}/engines/twine/**"]
          deny: [{ pkg: github.com/brewrun/brewrun/engines/twine, desc: one engine does not import another }]
        gabp:
          list-mode: lax
          files: ["${base-path}/engines/**", "!$test", "!${base-path}/engines/gabp/**", "!${base-path}/engines/sandbox/**"]
          deny: [{ pkg: github.com/brewrun/brewrun/engines/gabp, desc: one engine does not import another }]
        unity:
          list-mode: lax
          files: ["${base-path}/engines/**", "!$test", "!${base-path}/engines/unity/**"]
          deny: [{ pkg: github.com/brewrun/brewrun/engines/unity, desc: one engine does not import another }]
        unreal:
          list-mode: lax
          files: ["${base-path}/engines/**", "!$test", "!${base-path}/engines/unreal/**"]
          deny: [{ pkg: github.com/brewrun/brewrun/engines/unreal, desc: one engine does not import another }]
        sidecar:
          list-mode: lax
          files: ["${base-path}/engines/**", "!$test", "!${base-path}/engines/sidecar/**"]
          deny: [{ pkg: github.com/brewrun/brewrun/engines/sidecar, desc: one engine does not import another }]
        engines:
          list-mode: lax
          files: ["${base-path}/engines/**", "!$test"]
          allow: [github.com/brewrun/brewrun/engines]
          deny: [{ pkg: github.com/brewrun/brewrun, desc: engines import only engines }]
        steps:
          list-mode: lax
          files: ["${base-path}/steps/**", "!$test"]
          allow: [github.com/brewrun/brewrun/engines$, github.com/brewrun/brewrun/steps]
          deny: [{ pkg: github.com/brewrun/brewrun, desc: steps import only the engines contract }]
        hcl:
          list-mode: lax
          files: ["${base-path}/hcl/**", "!$test"]
          allow: [github.com/brewrun/brewrun/engines$, github.com/brewrun/brewrun/steps]
          deny: [{ pkg: github.com/brewrun/brewrun, desc: hcl imports only steps and the engines contract }]
        runner:
          list-mode: lax
          files: ["${base-path}/runner/**", "!$test"]
          deny:
            - { pkg: github.com/brewrun/brewrun/engines/, desc: only cmd/brewrun names an engine }
            - { pkg: github.com/brewrun/brewrun/cmd, desc: nothing imports the command }
        reporters:
          list-mode: lax
          files: ["${base-path}/reporters/**", "!$test"]
          allow: [github.com/brewrun/brewrun/reporters]
          deny: [{ pkg: github.com/brewrun/brewrun, desc: reporters import only reporters }]
        conformance:
          list-mode: lax
          files: ["${base-path}/conformance/**", "!$test"]
          allow: [github.com/brewrun/brewrun/engines, github.com/brewrun/brewrun/reporters, github.com/brewrun/brewrun/conformance]
          deny: [{ pkg: github.com/brewrun/brewrun, desc: conformance imports only engines and reporters }]
  exclusions:
    # Specs of did-you-mean misspell on purpose.
    rules: [{ path: _test\.go, linters: [misspell] }]
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
