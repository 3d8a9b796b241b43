find_package(CLI11 REQUIRED)

# The programs may use all of core and ui.
include_directories(${PROJECT_SOURCE_DIR})

add_library(shears_options STATIC options/model_options.cpp)
target_link_libraries(shears_options PUBLIC shears_export CLI11::CLI11)
target_compile_definitions(shears_options PUBLIC SHEARS_VERSION="${PROJECT_VERSION}")

add_library(shears_manual STATIC manual/completion.cpp manual/generate.cpp manual/manual_page.cpp)
target_link_libraries(shears_manual PRIVATE shears_base CLI11::CLI11)
target_compile_definitions(shears_manual PRIVATE SHEARS_VERSION="${PROJECT_VERSION}")

add_executable(shears-cli
    cli/checking.cpp
    cli/commands.cpp
    cli/diff.cpp
    cli/diff_values.cpp
    cli/edit.cpp
    cli/given_inputs.cpp
    cli/info.cpp
    cli/main.cpp
    cli/progress_line.cpp
    cli/prune.cpp
    cli/report.cpp
    cli/run.cpp
    cli/run_picture.cpp
    cli/saving.cpp
    cli/summary.cpp
    cli/support.cpp
    cli/why.cpp
)
target_link_libraries(shears-cli
    PRIVATE shears_manual shears_options shears_backends shears_check shears_compare shears_vision
    nlohmann_json::nlohmann_json
)
add_dependencies(shears-cli shears-picture)
# CLI11 and nlohmann take longer to read than any command takes to compile.
target_precompile_headers(shears-cli PRIVATE <CLI/App.hpp> <CLI/Config.hpp> <CLI/Formatter.hpp> <nlohmann/json.hpp>)
install(TARGETS shears-cli DESTINATION bin COMPONENT programs)

# Windows finds a program's libraries only beside it.
if(WIN32)
    set(worker_folder bin)
else()
    set(worker_folder libexec)
endif()

function(shears_worker target)
    add_executable(${target} ${ARGN})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${worker_folder})
    install(TARGETS ${target} RUNTIME DESTINATION ${worker_folder} COMPONENT programs)
endfunction()

add_subdirectory(layout_worker)
add_subdirectory(onnx_worker)
add_subdirectory(picture_worker)

add_executable(shears WIN32 window/export_command.cpp window/main.cpp)
target_link_libraries(shears PRIVATE shears_manual shears_options shears_ui)
add_dependencies(shears shears-layout)
install(TARGETS shears DESTINATION bin COMPONENT programs)

if(WIN32)
    foreach(program shears shears-cli)
        shears_describe_to_windows(${program})
    endforeach()
endif()
