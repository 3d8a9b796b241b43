find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)

add_executable(shears-layout dot_solver.cpp main.cpp)
target_link_libraries(shears-layout PRIVATE shears_layout shears_platform PkgConfig::Graphviz)
set_target_properties(shears-layout PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec
    INSTALL_RPATH_USE_LINK_PATH ON
)

# With dot linked in, Graphviz loads no other plugin and so sets up no fonts, which is most of its start-up time.
find_library(GRAPHVIZ_DOT_PLUGIN gvplugin_dot_layout HINTS ${Graphviz_LIBDIR} ${Graphviz_libgvc_LIBDIR}
    PATH_SUFFIXES graphviz)
if(GRAPHVIZ_DOT_PLUGIN AND NOT WIN32)
    target_link_libraries(shears-layout PRIVATE ${GRAPHVIZ_DOT_PLUGIN})
    target_compile_definitions(shears-layout PRIVATE SHEARS_DOT_IS_LINKED)
endif()

# Windows finds a program's libraries only beside it.
install(TARGETS shears-layout RUNTIME DESTINATION $<IF:$<PLATFORM_ID:Windows>,bin,libexec> COMPONENT programs)
