# shears_folder(TARGET FOLDER [USES LIBRARY...] [HIDES LIBRARY...] [SEALED]) builds a folder as one library.
#
# The source tree is on no include path. A target offers its headers through forwarding files in a folder of its own, so
# including a header of a target that is not linked fails. Only targets that are declared already can be linked, so
# there can be no circle. What a target USES is passed on to its own users, and what it HIDES is not.
# If it is SEALED, the headers in its subfolders are offered only to those that link TARGET_inner too.
function(shears_folder target folder)
    cmake_parse_arguments(PARSE_ARGV 2 given SEALED "" "USES;HIDES")
    foreach(library ${given_USES} ${given_HIDES})
        if(NOT TARGET ${library})
            message(FATAL_ERROR "${target} cannot use ${library}, which is not declared before it")
        endif()
    endforeach()

    set(offered ${PROJECT_BINARY_DIR}/headers/${target})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h ${folder}/*.inc)
    foreach(file ${files})
        if(NOT file MATCHES "\\.cpp$")
            file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
            set(place ${offered})
            if(given_SEALED AND name MATCHES "/${folder}/.+/")
                set(place ${offered}_inner)
            endif()
            file(CONFIGURE OUTPUT ${place}/${name} CONTENT "#include \"@file@\"\n" @ONLY)
        endif()
    endforeach()

    add_library(${target} STATIC ${files})
    target_include_directories(${target} PUBLIC ${offered})
    target_link_libraries(${target} PUBLIC ${given_USES} PRIVATE ${given_HIDES})
    if(given_SEALED)
        add_library(${target}_inner INTERFACE)
        target_include_directories(${target}_inner INTERFACE ${offered}_inner)
        target_link_libraries(${target} PRIVATE ${target}_inner)
    endif()
endfunction()
