shears_worker(shears-picture main.cpp)
target_link_libraries(shears-picture PRIVATE shears_ui_pictures)
