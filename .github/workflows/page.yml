# Publishes the game as a web page, on GitHub Pages.
name: page

on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency: page

jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: python3 packaging/web.py
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/web
      - id: deployment
        uses: actions/deploy-pages@v4
