# What builds, runs and tests Understudy on Linux, Windows and macOS. See docs/guides/install.md.
name: understudy
channels: [conda-forge, nodefaults]
dependencies:
  - c-compiler
  - cxx-compiler
  - ccache
  - cmake
  - ninja
  # The library and the command line
  - asio
  - assimp
  - bzip2
  - cereal
  - cli11
  - draco
  - eigen 3.4.*
  - fast_float
  - fmt
  - giflib
  - icu
  - libdeflate
  - libjpeg-turbo
  - liblzma-devel
  - libopencv 4.*
  - libpng
  - libwebp-base
  - libzip
  - lz4-c
  - meshoptimizer
  - nlohmann_json
  - openssl
  - pugixml
  - tbb-devel
  - zlib
  # The window. Linux also needs libgl-devel, which the other systems do not have.
  # Qt 3D runs only on its own version of Qt, though its package allows later ones.
  - qt6-3d 6.7.2
  - qt6-main 6.7.2
  # The Python module
  - python
  - pip
  - numpy
  # The tests
  - distributed
  - matplotlib-base
  - pytest
