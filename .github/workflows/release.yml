# Builds an archive for each system, tries it, and attaches it to the release of a version's tag.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a program runs only on a C library as new as the one that it was built on.
        os: [windows-latest, macos-latest, ubuntu-22.04]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: python packaging/release.py
      - name: Run it from a path with a space and Chinese in it
        run: |
          python -c "import glob, shutil; shutil.unpack_archive(glob.glob('dist/*')[0], 'tried')"
          mv tried "物理 竞赛"
          cd "物理 竞赛"
          ./sloshbox run galperin --seconds 20 --set ball.heavy.mass=1e6 --measure collisions | grep 3141
          ./sloshbox --lang zh scenes | grep 八球
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./sloshbox-*
        env:
          GH_TOKEN: ${{ github.token }}
