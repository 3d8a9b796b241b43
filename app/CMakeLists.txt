find_package(CLI11 REQUIRED)

add_library(shears_options STATIC options/model_options.cpp)
target_link_libraries(shears_options PUBLIC shears_core CLI11::CLI11)
target_compile_definitions(shears_options PUBLIC SHEARS_VERSION="${PROJECT_VERSION}")

add_executable(shears-cli
    cli/info.cpp cli/main.cpp cli/progress_line.cpp cli/prune.cpp cli/report.cpp cli/run.cpp cli/why.cpp
)
target_link_libraries(shears-cli PRIVATE shears_options shears_run nlohmann_json::nlohmann_json)
install(TARGETS shears-cli)

add_subdirectory(layout_worker)

add_executable(shears WIN32 window/export_command.cpp window/main.cpp)
target_link_libraries(shears PRIVATE shears_options shears_ui)
add_dependencies(shears shears-layout)
install(TARGETS shears)
