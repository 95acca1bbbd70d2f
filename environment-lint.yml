# What `make lint`, `make format` and the clang preset need on top of environment.yml.
channels: [conda-forge]
dependencies:
  - clang=22
  - clangxx=22
  - clang-tools=22
  - sysroot_linux-64=2.28
