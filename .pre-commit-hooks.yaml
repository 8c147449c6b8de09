- id: zeroalloc-lint
  name: zeroalloc-lint
  description: Refuse a commit that makes a //hot:frame function allocate.
  entry: zeroalloc-lint -modules
  language: golang
  # An edit to a callee breaks a caller that the commit does not touch, so every module is checked whole.
  pass_filenames: false
  # pre-commit does not count a deleted file as a change, and deleting one can remove a waiver.
  always_run: true
