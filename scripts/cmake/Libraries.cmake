# Finds the libraries, and gives each one name whatever its version calls it.
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)
# A static libarchive does not bring what it needs.
target_link_libraries(LibArchive::LibArchive INTERFACE ZLIB::ZLIB)
# Debian has this in its C library, conda in a library of its own, and on Windows libarchive converts names itself.
if(NOT WIN32)
    find_package(Iconv REQUIRED)
    target_link_libraries(LibArchive::LibArchive INTERFACE Iconv::Iconv)
endif()
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)

# Given a version, these two refuse every later major one. Shears needs oneDNN 2.6 and Eigen 3.4.
find_package(dnnl CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)

# From version 22 on, only protobuf's own package knows all that it needs. Debian's older one has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE REQUIRED)
endif()

find_package(ONNX REQUIRED)
if(NOT TARGET ONNX::onnx)
    add_library(ONNX::onnx ALIAS onnx)
endif()

find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
    add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
