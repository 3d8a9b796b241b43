add_library(shears_base INTERFACE)
target_include_directories(shears_base INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(shears_base INTERFACE fmt::fmt tl::expected Threads::Threads)

add_subdirectory(layout)
