# Copy this file to your project, or merge it with the one you have.
version: "2"

linters:
  enable:
    - zeroalloc
  settings:
    custom:
      zeroalloc:
        type: module
        description: Proves that functions marked //hot:frame never allocate.
  exclusions:
    # Generated code allocates like any other. By default its issues are hidden.
    generated: disable

issues:
  # By default an issue is hidden by another on its line, and by 50 before it or three like it.
  uniq-by-line: false
  max-issues-per-linter: 0
  max-same-issues: 0
