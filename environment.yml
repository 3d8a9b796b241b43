# All that builds and tests Shears on any Linux, the compiler included. scripts/setup makes it where apt cannot serve.
name: shears
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx
  - binutils
  # What is built against this C library runs on every later one.
  - sysroot_linux-64 =2.28
  - cmake >=3.25
  - ninja
  - ccache
  - lld
  - pkg-config
  - python
  - pip

  # From 6.10 on, this holds the plugin for Wayland.
  - qt6-main >=6.10
  - libgl-devel
  - fonts-conda-forge
  - graphviz
  - libarchive
  - libiconv
  - libonnx
  - libprotobuf
  # Shears sets the number of threads through OpenMP.
  - onednn =*=omp*
  - cli11
  - cpp-expected
  - eigen
  - fmt
  - nlohmann_json
  - re2
  - simdjson
  - yaml-cpp
  - zlib
