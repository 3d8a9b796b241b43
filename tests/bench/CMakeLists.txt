add_executable(bench_looks bench_looks.cpp)
target_link_libraries(bench_looks PRIVATE shears_test_driver)
target_precompile_headers(bench_looks REUSE_FROM shears_test_driver)

# The linker keeps one copy of each template, so unoptimised test code would slow the product's own.
add_executable(bench_window EXCLUDE_FROM_ALL bench_window.cpp ../ui/driver.cpp ../layout/quality.cpp)
target_link_libraries(bench_window PRIVATE shears_ui Qt6::Test)
target_compile_options(bench_window PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
set_target_properties(bench_window PROPERTIES AUTOMOC OFF)
add_dependencies(bench_window shears-layout)
