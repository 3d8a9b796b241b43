shears_test(test_cli shears_test_support)
target_compile_definitions(test_cli PRIVATE SHEARS_CLI="$<TARGET_FILE:shears-cli>")
add_dependencies(test_cli shears-cli)
