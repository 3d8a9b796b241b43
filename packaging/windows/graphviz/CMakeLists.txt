# Builds dot and what it needs of Graphviz 2.42 as one static library. Graphviz's own project builds every layout and
# renderer as a plugin, and needs a dozen more libraries for them.
cmake_minimum_required(VERSION 3.25)
project(Graphviz VERSION 2.42.4 LANGUAGES C)

set(lib ${PROJECT_BINARY_DIR}/lib)
file(COPY ${SOURCES}/lib ${SOURCES}/plugin/dot_layout DESTINATION ${PROJECT_BINARY_DIR})
execute_process(COMMAND ${PROJECT_SOURCE_DIR}/prepare.sh ${SOURCES} WORKING_DIRECTORY ${lib} COMMAND_ERROR_IS_FATAL ANY)

set(folders cdt cgraph common dotgen gvc label pack pathplan xdot ../dot_layout)
list(TRANSFORM folders PREPEND ${lib}/)
list(TRANSFORM folders APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources ${patterns})
# These are test programs, and code that Graphviz no longer builds.
list(FILTER sources EXCLUDE REGEX "/(cmpnd|.*main.?|tester|ptest|[a-z]+gen|strn?casecmp|gvbuffstderr)\\.c$")

add_library(gvc STATIC ${sources})
target_include_directories(gvc PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${folders} ${lib}/fdpgen)
target_compile_options(gvc PRIVATE -std=gnu99 -fcommon -fpermissive -w)
target_compile_definitions(gvc PRIVATE GVLIBDIR="" YY_NO_UNISTD_H)
# These two stand in for what Microsoft's compiler lacks.
file(TOUCH ${PROJECT_BINARY_DIR}/compat.h)
file(CONFIGURE OUTPUT compat_unistd.h CONTENT "#include <unistd.h>\n")
file(CONFIGURE OUTPUT builddate.h CONTENT "#define BUILDDATE \"\"\n")
file(CONFIGURE OUTPUT config.h CONTENT [[
#define PACKAGE_VERSION "@PROJECT_VERSION@"
#define DEFAULT_DPI 96
#define DEFAULT_FONTPATH ""
#define GVPLUGIN_CONFIG_FILE "config"
#define HAVE_INTPTR_T 1
#define HAVE_STRCASECMP 1
#define HAVE_STRNCASECMP 1
#define HAVE_VSNPRINTF 1
#include <stdint.h>
]])

file(GLOB headers ${lib}/cdt/*.h ${lib}/cgraph/cgraph.h ${lib}/gvc/*.h ${lib}/pathplan/pathgeom.h)
foreach(name arith color geom textspan types usershape)
    list(APPEND headers ${lib}/common/${name}.h)
endforeach()
install(TARGETS gvc)
install(FILES ${headers} DESTINATION include/graphviz)
foreach(name libcgraph libgvc)
    file(CONFIGURE OUTPUT ${name}.pc CONTENT [[
Name: @name@
Description: Graphviz with dot
Version: @PROJECT_VERSION@
Libs: -L@CMAKE_INSTALL_PREFIX@/lib -lgvc
Cflags: -I@CMAKE_INSTALL_PREFIX@/include/graphviz
]])
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endforeach()
