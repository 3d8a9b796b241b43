cmake_minimum_required(VERSION 3.25)
project(Shears VERSION 0.1.0 DESCRIPTION "See, cut and run PaddlePaddle models" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(BUILD_TESTING "Build the tests and benchmarks" ON)

if(MSVC)
    add_compile_options(/W3 /utf-8)
else()
    # Designated initialisers leave out the members that have defaults on purpose.
    add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
    # g++ 12 sees overlapping copies inside std::string that are not there.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    # And Clang 19 finds fault with its std::stable_sort.
    add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()

if(WIN32)
    include(scripts/cmake/Windows.cmake)
endif()
include(scripts/cmake/Folders.cmake)
include(scripts/cmake/Units.cmake)
include(scripts/cmake/Sanitizers.cmake)

# The build tree mirrors the installed one, so that the window finds its layout worker in the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Told that this is C++20, Qt 6.4's moc reads the standard library's concepts and fails on them.
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF)

include(scripts/cmake/Libraries.cmake)

add_subdirectory(proto)
add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)

if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
