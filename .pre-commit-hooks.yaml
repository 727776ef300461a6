# Without `stages` a hook also runs for the commit message and after a checkout. These spellings are the ones that
# pre-commit knows both before and after 3.2.
- id: perch-test
  name: perch test
  description: Run the tests in commands.perch, test_*.perch and *_test.perch.
  entry: perch test --staged
  args: ["."]
  language: node
  stages: [commit, merge-commit, push, manual]
  # A test can depend on any file, so every commit runs them all.
  pass_filenames: false
  always_run: true
- id: perch-check
  name: perch --check
  description: Find the lines of .perch files and shell scripts that cannot work.
  entry: perch --check
  language: node
  stages: [commit, merge-commit, push, manual]
  files: \.(perch|sh|bash)$
- id: perch-scan
  name: perch --scan
  description: Refuse .perch files and shell scripts that are rated high risk.
  entry: perch --scan
  args: ["--fail-on", "high"]
  language: node
  stages: [commit, merge-commit, push, manual]
  files: \.(perch|sh|bash)$
