find_package(Qt6 REQUIRED COMPONENTS Test)
# Qt would name each test's own folder in a macro, and then no two folders could share a precompiled header.
set_property(TARGET Qt6::Test PROPERTY INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

include_directories(${PROJECT_SOURCE_DIR})
set(CMAKE_AUTOMOC ON)
# On Windows the tests stay beside the workers, which is where programs look for those.
if(NOT WIN32)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

# Test code runs once, so optimising it only slows the build.
add_compile_options($<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)

# Parsing these takes most of the time of each test, so all tests share them precompiled.
set(common_headers
    <QProcess> <QTemporaryDir> <QTest> <algorithm> <filesystem> <fstream> <functional> <map> <random> <ranges> <set>
    <thread> <unordered_map> <unordered_set> <variant> <fmt/format.h> <fmt/ranges.h> <tl/expected.hpp>
)
set(widget_headers <QAbstractButton> <QAbstractItemView> <QDialog> <QLabel> <QMainWindow> <QMenu> <QUndoStack>)

# shears_test(NAME LIBRARY...) builds NAME.cpp as a Qt Test program that needs no display.
function(shears_test name)
    add_executable(${name} ${name}.cpp)
    target_link_libraries(${name} PRIVATE Qt6::Test ${ARGN})
    if(shears_test_driver IN_LIST ARGN)
        target_precompile_headers(${name} REUSE_FROM shears_test_driver)
    elseif(NOT ARGN MATCHES "Qt6::Gui|shears_library")
        target_precompile_headers(${name} REUSE_FROM shears_test_support)
    endif()
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen;LANGUAGE=en"
        TIMEOUT $<IF:$<BOOL:${SHEARS_SANITIZE}>,1800,600>)
endfunction()

add_subdirectory(support)
add_subdirectory(ui)

add_subdirectory(layout)
add_subdirectory(core)
add_subdirectory(run)
add_subdirectory(convert)
add_subdirectory(compare)
add_subdirectory(onnx)
add_subdirectory(fuzz)
add_subdirectory(cli)
add_subdirectory(structure)
add_subdirectory(deploy)
add_subdirectory(install)
add_subdirectory(release)
add_subdirectory(safety)
add_subdirectory(vision)
add_subdirectory(manual)
add_subdirectory(bench)

# Last, because it adds to the programs above.
add_subdirectory(sanitizers)
