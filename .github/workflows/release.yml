# Builds an archive for each system, tries it, and attaches it to the release of a version's tag.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: python3 packaging/web.py
      - uses: actions/upload-artifact@v6
        with:
          name: page
          path: target/web

  build:
    needs: page
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-latest
          - os: macos-latest
          # A program runs only on a C library as new as the one that it was built on. The container
          # keeps that old, whichever runner images are on offer.
          - os: ubuntu-latest
            container: ubuntu:22.04
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      LANG: C.UTF-8
      # The program's Share button makes links to this address.
      SLOSHBOX_PAGE: ${{ vars.SLOSHBOX_PAGE }}
    steps:
      - name: Give the container a compiler, Python and rustup
        if: matrix.container
        run: |
          apt-get update && apt-get install --yes build-essential curl git python-is-python3
          curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        if: ${{ !matrix.container }}
        with:
          python-version: "3.13"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
        if: runner.os == 'macOS'
      - uses: actions/download-artifact@v7
        with:
          name: page
          path: target/web
      - run: python packaging/release.py --page-is-built
      - name: Run it from a path with a space and Chinese in it
        run: |
          python -c "import glob, shutil; shutil.unpack_archive(glob.glob('dist/*')[0], 'tried')"
          mv tried "物理 竞赛"
          cd "物理 竞赛"
          ./sloshbox run galperin --seconds 20 --set ball.heavy.mass=1e6 --measure collisions | grep 3141
          ./sloshbox --lang zh scenes | grep 八球
          [ "$RUNNER_OS" != macOS ] || lipo sloshbox -verify_arch arm64 x86_64
      - uses: actions/upload-artifact@v6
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
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./sloshbox-*
        env:
          GH_TOKEN: ${{ github.token }}
