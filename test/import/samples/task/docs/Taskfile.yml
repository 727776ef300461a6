version: "3"

vars:
  THEME: dark

tasks:
  build:
    cmds:
      - tool docs {{.THEME}} {{.VERSION}}
      - task: :prepare
