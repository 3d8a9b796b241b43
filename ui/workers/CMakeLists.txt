add_library(shears_workers STATIC graphviz_pool.cpp worker_process.cpp)
target_link_libraries(shears_workers PUBLIC shears_layout Qt6::Core)
add_dependencies(shears_workers shears-layout)
