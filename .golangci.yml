version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gochecknoinits
    - gocognit
    - gocritic
    - misspell
    - modernize
    - revive
    - unconvert
    - unparam
  settings:
    gocognit:
      min-complexity: 30
    errcheck:
      exclude-functions:
        # Their Flush returns the first error.
        - fmt.Fprintf(*bufio.Writer)
        - fmt.Fprintln(*bufio.Writer)
        - fmt.Fprintf(*text/tabwriter.Writer)
        - fmt.Fprintln(*text/tabwriter.Writer)
    # Imports point one way: each layer may use only those above it in this list.
    depguard:
      rules:
        properties:
          list-mode: lax
          files: ["${base-path}/properties/**", "!$test"]
          deny: [{pkg: github.com/virga-sim/virga, desc: imports point one way}]
          allow:
            - github.com/virga-sim/virga/properties
        framework:
          list-mode: lax
          files: ["${base-path}/framework/**", "!$test"]
          deny: [{pkg: github.com/virga-sim/virga, desc: imports point one way}]
          allow:
            - github.com/virga-sim/virga/properties
            - github.com/virga-sim/virga/framework
        entities:
          list-mode: lax
          files: ["${base-path}/entities/**", "!$test"]
          deny: [{pkg: github.com/virga-sim/virga, desc: imports point one way}]
          allow:
            - github.com/virga-sim/virga/properties
            - github.com/virga-sim/virga/framework
            - github.com/virga-sim/virga/entities
        schedulers:
          list-mode: lax
          files: ["${base-path}/schedulers/**", "!$test"]
          deny: [{pkg: github.com/virga-sim/virga, desc: imports point one way}]
          allow:
            - github.com/virga-sim/virga/properties
            - github.com/virga-sim/virga/framework
            - github.com/virga-sim/virga/entities
            - github.com/virga-sim/virga/schedulers
        brokers:
          list-mode: lax
          files: ["${base-path}/brokers/**", "!$test"]
          deny: [{pkg: github.com/virga-sim/virga, desc: imports point one way}]
          allow:
            - github.com/virga-sim/virga/properties
            - github.com/virga-sim/virga/framework
            - github.com/virga-sim/virga/entities
            - github.com/virga-sim/virga/schedulers
            - github.com/virga-sim/virga/brokers
        extensions:
          list-mode: lax
          files: ["${base-path}/extensions/**", "!$test"]
          deny: [{pkg: github.com/virga-sim/virga, desc: imports point one way}]
          allow:
            - github.com/virga-sim/virga/properties
            - github.com/virga-sim/virga/framework
            - github.com/virga-sim/virga/entities
            - github.com/virga-sim/virga/schedulers
            - github.com/virga-sim/virga/brokers
            - github.com/virga-sim/virga/extensions
        plugins:
          list-mode: lax
          files: ["${base-path}/plugins/**", "!$test"]
          deny: [{pkg: github.com/virga-sim/virga, desc: imports point one way}]
          allow:
            - github.com/virga-sim/virga/properties
            - github.com/virga-sim/virga/framework
            - github.com/virga-sim/virga/entities
            - github.com/virga-sim/virga/schedulers
            - github.com/virga-sim/virga/brokers
            - github.com/virga-sim/virga/extensions
            - github.com/virga-sim/virga/plugins
  exclusions:
    rules:
      - path: _test\.go
        linters: [gocognit]
      - path: _test\.go
        text: stringsbuilder

formatters:
  enable:
    - gofmt
