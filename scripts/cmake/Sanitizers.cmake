# SHEARS_SANITIZE=address or thread makes a build in which Clang's sanitizers watch all of Shears' own code.
set(SHEARS_SANITIZE "" CACHE STRING "Build with sanitizers: address (with undefined and the fuzzers) or thread")
if(NOT SHEARS_SANITIZE)
    return()
endif()
if(NOT SHEARS_SANITIZE MATCHES "^(address|thread)$" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    message(FATAL_ERROR "SHEARS_SANITIZE takes address or thread, and needs Clang")
endif()

set(lists ${PROJECT_SOURCE_DIR}/tests/sanitizers)

# Optimising instrumented code takes several times as long as all the tests do.
set(CMAKE_CXX_FLAGS_RELEASE "-O0 -DNDEBUG")
# A precompiled header serves only files with the same -fPIC and -pthread, which some libraries ask for.
add_compile_options(-gline-tables-only -fPIC -pthread -Xclang -fno-pch-timestamp)
# Unoptimised, simdjson would stop at what it otherwise reports as an error.
add_compile_definitions(SIMDJSON_DEVELOPMENT_CHECKS=0)

if(SHEARS_SANITIZE STREQUAL address)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr,function)
    add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-recover=all -fsanitize-address-use-after-return=never
        -fsanitize-ignorelist=${lists}/unchecked.txt
        -fsanitize-coverage-ignorelist=${lists}/uncounted.txt)
    # These check indices, which AddressSanitizer misses within a vector's spare capacity.
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
else()
    set(sanitizers -fsanitize=thread)
endif()
add_compile_options(${sanitizers})
add_link_options(${sanitizers})

# Clang needs LLVM's OpenMP, of which Debian can hold one version only. Any will do, but not the headers beside omp.h.
file(GLOB llvm_folders /usr/lib/llvm-*/lib /usr/lib/llvm-*/lib/clang/*/include)
find_library(OpenMP_omp_LIBRARY omp HINTS ${llvm_folders} REQUIRED)
find_file(SHEARS_OMP_HEADER omp.h HINTS ${llvm_folders} REQUIRED)
file(COPY ${SHEARS_OMP_HEADER} DESTINATION ${PROJECT_BINARY_DIR}/openmp)
set(OpenMP_CXX_INCLUDE_DIR ${PROJECT_BINARY_DIR}/openmp)
set(OpenMP_CXX_FLAGS -fopenmp)
set(OpenMP_CXX_LIB_NAMES omp)

# All that a target links or runs, directly or not.
function(shears_needs_of target result)
    set(needs "")
    set(waiting ${target})
    while(waiting)
        list(POP_FRONT waiting next)
        if(TARGET ${next} AND NOT next IN_LIST needs)
            list(APPEND needs ${next})
            get_property(linked TARGET ${next} PROPERTY LINK_LIBRARIES)
            get_property(run TARGET ${next} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
            list(APPEND waiting ${linked} ${run})
        endif()
    endwhile()
    set(${result} ${needs} PARENT_SCOPE)
endfunction()

# The target `core` builds, and core_tests.txt lists, the tests that need neither the window nor the command line.
function(shears_gather_core_tests)
    shears_targets_in(${PROJECT_SOURCE_DIR} targets)
    list(FILTER targets INCLUDE REGEX "^(test|fuzz)_")
    add_custom_target(core)
    foreach(target ${targets})
        shears_needs_of(${target} needs)
        if(NOT needs MATCHES "Qt6::(Gui|Widgets)|shears-cli")
            add_dependencies(core ${target})
            string(APPEND core_tests "${target}\n")
        endif()
    endforeach()
    file(CONFIGURE OUTPUT core_tests.txt CONTENT "${core_tests}")
endfunction()
cmake_language(DEFER CALL shears_gather_core_tests)
