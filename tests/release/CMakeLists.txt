# Each release's program sees that release's header alone, and links against today's library.
file(GLOB programs RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */use_library.cpp)
foreach(program ${programs})
    cmake_path(GET program PARENT_PATH release)
    add_executable(use_library_${release} ${program})
    set_target_properties(use_library_${release} PROPERTIES CXX_STANDARD 17 AUTOMOC OFF)
    target_include_directories(use_library_${release} BEFORE PRIVATE ${release})
    target_link_libraries(use_library_${release} PRIVATE shears_library)
endforeach()

# Python would have to start programs of another system.
if(NOT CMAKE_CROSSCOMPILING)
    find_program(PYTHON NAMES python3 python REQUIRED)
    add_test(NAME test_release COMMAND ${PYTHON} -B -m unittest release.test_release
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests
    )
    set_tests_properties(test_release PROPERTIES ENVIRONMENT
        "SHEARS_CLI=$<TARGET_FILE:shears-cli>;SHEARS_TESTS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};LANGUAGE=en"
    )
endif()

shears_test(test_settings shears_test_driver)
target_compile_definitions(test_settings PRIVATE SHEARS_RELEASES="${CMAKE_CURRENT_SOURCE_DIR}")
