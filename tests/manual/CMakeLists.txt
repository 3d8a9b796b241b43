shears_test(test_jobs shears_test_driver)
target_compile_definitions(test_jobs PRIVATE SHEARS_CHECKOUT="${PROJECT_SOURCE_DIR}")

if(UNIX)
    shears_test(test_commands shears_test_program)
    target_compile_definitions(test_commands PRIVATE SHEARS_CHECKOUT="${PROJECT_SOURCE_DIR}")
    add_dependencies(test_commands shears)
endif()
