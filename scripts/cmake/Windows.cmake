enable_language(RC)
add_compile_definitions(NOMINMAX NOGDI WIN32_LEAN_AND_MEAN YAML_CPP_STATIC_DEFINE LIBARCHIVE_STATIC)
# A unit has more sections than the usual form of object file can number.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
# The limits on nesting were chosen for a stack as large as Linux gives.
add_link_options(LINKER:--stack,8388608)
# MinGW frees a thread_local object before it calls the destructor. With this, code that has one does not link.
add_link_options(LINKER:--wrap=__cxa_thread_atexit)

# Gives a program its icon, its version and its manifest.
function(shears_describe_to_windows target)
    set(icon ${CMAKE_CURRENT_BINARY_DIR}/${target}.ico)
    set(drawing ${PROJECT_SOURCE_DIR}/resources/icons/shears.svg)
    add_custom_command(OUTPUT ${icon} DEPENDS ${drawing} VERBATIM
        COMMAND rsvg-convert --width 256 --height 256 --output ${icon}.png ${drawing}
        COMMAND magick ${icon}.png -define icon:auto-resize=256,48,32,24,16 ${icon}
    )
    configure_file(${PROJECT_SOURCE_DIR}/packaging/windows/program.rc.in ${target}.rc @ONLY)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${target}.rc PROPERTIES OBJECT_DEPENDS ${icon})
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.rc)
endfunction()
