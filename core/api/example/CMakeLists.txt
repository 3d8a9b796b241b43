cmake_minimum_required(VERSION 3.23)
project(Cut LANGUAGES CXX)

find_package(Shears 0.1 REQUIRED)
add_executable(cut cut.cpp)
target_link_libraries(cut PRIVATE Shears::Shears)
