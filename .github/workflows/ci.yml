name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, since .ci/run installs its browsers with apt.
    container:
      image: python:3.11-bookworm
      options: --init --shm-size 1g
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
        env:
          CUDA: "no"
