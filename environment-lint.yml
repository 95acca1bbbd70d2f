# What `make lint`, `make format`, the clang preset and the validation test need on top of environment.yml.
channels: [conda-forge]
dependencies:
  - clang=22
  - clangxx=22
  - clang-tools=22
  - sysroot_linux-64=2.28
  - vulkan-validation-layers=1.4
