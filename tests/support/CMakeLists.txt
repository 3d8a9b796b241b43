add_library(shears_test_support STATIC legacy_text.cpp pir_text.cpp samples.cpp sketch.cpp test_model.cpp)
target_link_libraries(shears_test_support PUBLIC shears_core Qt6::Test)
target_compile_options(shears_test_support PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
set_target_properties(shears_test_support PROPERTIES AUTOMOC OFF)
