name: Findings

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    if: github.event_name == 'pull_request' || github.ref == @REF@
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: @FOLDER@
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # verify holds the ledger to every earlier commit
          lfs: true
      - name: Tell git which branch is the default
        env:
          DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        run: git remote set-head origin "$DEFAULT_BRANCH"
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      # List findings-ledger there, from a source and at a version that you trust.
      - run: pip install -r requirements.txt
        working-directory: @REQUIREMENTS@
      - run: findings check --github
      - run: findings verify
      - run: findings build
      - name: Sign the site, if the repository has a key
        if: github.event_name == 'push'
        env:
          FINDINGS_SIGNING_KEY: ${{ secrets.FINDINGS_SIGNING_KEY }}
        run: if [ -n "$FINDINGS_SIGNING_KEY" ]; then findings sign; fi
      - uses: actions/upload-pages-artifact@v5
        with:
          path: @SITE@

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
        uses: actions/deploy-pages@v5
