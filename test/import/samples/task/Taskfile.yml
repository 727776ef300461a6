version: "3"

includes:
  docs:
    taskfile: ./docs
    dir: ./docs

dotenv: [".env"]

vars:
  VERSION: 1.4.0
  FLAGS: -v --color=never
  REGION: '{{.REGION | default "north"}}'
  COMMIT:
    sh: tool-says abc123
  FORMAT: "{{if .FANCY}}fancy{{else}}plain{{end}}"
  PARTS: a b
  NUMBER: 1.20
  NOTHING: null
  TRACE: "{{.TRACE | default false}}"

env:
  LEVEL: debug
  PORT: "{{.COMMIT}}"

tasks:
  default:
    deps: [build]

  prepare: tool prepare

  build:
    desc: Build it
    aliases: [b]
    deps: [prepare]
    vars:
      OUT: dist/{{.VERSION}}
    cmds:
      - tool build {{.FLAGS}} -o {{.OUT}} "{{.COMMIT}} {{.FORMAT}}" {{.REGION | upper}}
      - cd sub && tool inside
      - cmd: failing on purpose
        ignore_error: true
      - task: greet
        vars: { WHO: two words }

  greet:
    cmds:
      - tool greet "{{.WHO | default "you"}}" $FROM_FILE

  twice:
    deps: [prepare, build]

  test:
    cmds:
      - tool test {{.CLI_ARGS}}

  all-tests:
    deps: [test]
    cmds:
      - tool-says x | tool piped {{.CLI_ARGS}}

  nested:
    dir: sub
    env:
      LEVEL: nested
    cmds:
      - tool before
      - task: prepare
      - tool after

  lines:
    cmds:
      - |
        tool one
        failing
        tool never

  cleanup:
    cmds:
      - defer: tool second cleanup
      - defer: { task: prepare }
      - failing

  loops:
    cmds:
      - for: [x, y]
        cmd: tool item {{.ITEM}}
      - for: { var: PARTS, as: PART }
        cmd: tool part {{.PART}}
      - cmd: tool windows
        platforms: [windows]

  guarded:
    requires:
      vars: [TARGET]
    preconditions:
      - sh: test -f a.txt
        msg: a.txt is missing
    cmds:
      - tool {{.TARGET}}

  unmet:
    preconditions:
      - test -f missing
    cmds:
      - tool never

  done-already:
    status:
      - test -f a.txt
    cmds:
      - tool never

  compile:
    sources: ["*.txt"]
    generates: [result.log]
    cmds:
      - tool compile > result.log

  typed: tool {{.NUMBER}} "{{.NOTHING}}" --trace={{.TRACE}} {{if default false .FANCY}}fancy{{end}}

  login:
    run: once
    cmds:
      - tool login

  moved:
    dir: sub
    vars:
      HERE: { sh: ls }
    env:
      PORT: { sh: ls }
      GOOS: a=1,b=2
    cmds:
      - task: login
      - tool "{{.HERE}}"
      - task: login

  dev:
    deps: [serve:api, serve:web]

  serve:api: touch api && timeout 60 sh -c 'until test -e web; do sleep 0.1; done' && tool api

  serve:web: touch web && timeout 60 sh -c 'until test -e api; do sleep 0.1; done' && tool web
