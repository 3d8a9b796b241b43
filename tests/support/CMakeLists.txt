add_library(shears_test_support STATIC legacy_text.cpp listing.cpp pir_text.cpp samples.cpp sketch.cpp test_model.cpp)
target_link_libraries(shears_test_support PUBLIC shears_export Qt6::Test)
target_precompile_headers(shears_test_support PRIVATE ${common_headers})
set_target_properties(shears_test_support PROPERTIES AUTOMOC OFF)
