# Both always run: a manuscript or a result may lie anywhere, and pre-commit does not list deleted files.
- id: findings-check
  name: findings check
  description: Check every paper of every workspace against its recorded evidence.
  entry: python -P -m findings.cli.hook
  language: python
  additional_dependencies: [".[tables,stats]"]
  always_run: true
  pass_filenames: false

- id: findings-audit
  name: findings audit
  description: Hold a manuscript to its result files, with no ledger. Name them in `args`.
  entry: findings audit --require-match
  language: python
  additional_dependencies: [".[tables,stats]"]
  always_run: true
  pass_filenames: false
