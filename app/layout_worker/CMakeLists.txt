find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)

shears_worker(shears-layout dot_solver.cpp main.cpp)
target_link_libraries(shears-layout PRIVATE shears_layout shears_platform PkgConfig::Graphviz)
set_target_properties(shears-layout PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# With dot linked in, Graphviz loads no other plugin and so sets up no fonts, which is most of its start-up time.
# For Windows, it is a part of libgvc.
find_library(GRAPHVIZ_DOT_PLUGIN gvplugin_dot_layout HINTS ${Graphviz_LIBDIR} ${Graphviz_libgvc_LIBDIR}
    PATH_SUFFIXES graphviz)
if(GRAPHVIZ_DOT_PLUGIN)
    target_link_libraries(shears-layout PRIVATE ${GRAPHVIZ_DOT_PLUGIN})
endif()
if(GRAPHVIZ_DOT_PLUGIN OR WIN32)
    target_compile_definitions(shears-layout PRIVATE SHEARS_DOT_IS_LINKED)
endif()
