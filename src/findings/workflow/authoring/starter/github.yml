name: Findings

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # verify holds the ledger to every earlier commit
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # List findings-ledger there, from a source and at a version that you trust.
      - run: pip install -r requirements.txt
      - run: findings check --github
      - run: findings verify
      - run: findings build
      - name: Sign the site, if the repository has a key
        if: github.event_name == 'push'
        env:
          FINDINGS_SIGNING_KEY: ${{ secrets.FINDINGS_SIGNING_KEY }}
        run: if [ -n "$FINDINGS_SIGNING_KEY" ]; then findings sign; fi
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  deploy:
    if: github.event_name == 'push'
    needs: check
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
