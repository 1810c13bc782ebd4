- id: findings-check
  name: findings check
  description: Check every paper against its recorded evidence.
  entry: findings check
  language: python
  files: ^(studies/|ledger/|findings\.toml$)
  pass_filenames: false
