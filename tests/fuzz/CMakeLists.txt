shears_test(test_nonsense shears_test_onnx shears_check)
shears_test(test_past_faults shears_test_onnx shears_backends shears_check)
shears_test(test_limits shears_test_onnx shears_check LibArchive::LibArchive)

set(CMAKE_AUTOMOC OFF)

# The fuzzers are declared in every build, so that clang-tidy reads them.
add_library(shears_fuzzing STATIC EXCLUDE_FROM_ALL
    harness.cpp jobs.cpp json_mutation.cpp proto_mutation.cpp sketches.cpp)
target_link_libraries(shears_fuzzing
    PUBLIC shears_test_onnx shears_proto shears_diagram shears_compare shears_check shears_backends shears_vision
    shears_archive LibArchive::LibArchive)

foreach(name archive arrays checkpoint model onnx pictures pir recipe rules table weights)
    add_executable(fuzz_${name} fuzz_${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE shears_fuzzing)
    if(NOT SHEARS_SANITIZE STREQUAL address)
        set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
        continue()
    endif()
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    # As a test, a fuzzer tries its seeds and stops.
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} --seeds=seeds/${name} seeds/${name} -runs=0)
endforeach()
