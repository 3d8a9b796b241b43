shears_folder(shears_workers workers USES shears_layout Qt6::Core HIDES shears_platform)
add_dependencies(shears_workers shears-layout)

shears_folder(shears_ui_pictures pictures USES shears_vision_base Qt6::Gui)

# This is shears_folder for code with widgets. All such folders share the header that shears_ui_base precompiles.
function(shears_widget_folder target folder)
    shears_folder(${target} ${folder} ${ARGN})
    # moc reads only the folder's own headers, so it need not wait for the libraries.
    set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOGEN_ORIGIN_DEPENDS OFF)
    if(NOT CMAKE_CONFIGURATION_TYPES)
        # What moc writes joins the folder's unit, which has read the same headers already.
        set(moc_output ${CMAKE_CURRENT_BINARY_DIR}/${target}_autogen/mocs_compilation.cpp)
        set_source_files_properties(${moc_output} PROPERTIES GENERATED ON SKIP_AUTOGEN ON UNITY_GROUP ${folder})
        target_sources(${target} PRIVATE ${moc_output})
    endif()
    if(NOT target STREQUAL shears_ui_base)
        target_precompile_headers(${target} REUSE_FROM shears_ui_base)
    endif()
endfunction()

shears_widget_folder(shears_ui_base base USES shears_tensor Qt6::Widgets)
shears_widget_folder(shears_ui_theme theme USES shears_ui_base shears_diagram HIDES Qt6::Svg)
shears_widget_folder(shears_ui_lines lines USES shears_ui_theme)
shears_widget_folder(shears_ui_workspace workspace USES shears_ui_lines shears_export)
shears_widget_folder(shears_ui_edit edit USES shears_ui_workspace shears_tables)
shears_widget_folder(shears_ui_run run USES shears_ui_workspace shears_ui_pictures shears_engines shears_vision)
shears_widget_folder(shears_ui_backends backends USES shears_ui_workspace shears_backends)
shears_widget_folder(shears_ui_compare compare USES shears_ui_run shears_compare)
shears_widget_folder(shears_ui_cut cut USES shears_ui_edit shears_ui_run shears_check)
shears_widget_folder(shears_ui_contents contents USES shears_ui_backends shears_ui_run)
shears_widget_folder(shears_ui_canvas canvas USES shears_ui_backends HIDES Qt6::Svg)
shears_widget_folder(shears_ui window
    USES shears_ui_canvas shears_ui_compare shears_ui_contents shears_ui_cut shears_workers
)

target_compile_definitions(shears_ui_base PUBLIC QT_NO_FOREACH)
# Parsing these takes most of the time of each file here.
target_precompile_headers(shears_ui_base PRIVATE
    <QAbstractItemView> <QBoxLayout> <QCoreApplication> <QMouseEvent> <QPainter> <QUndoStack> <QWidget>
    <algorithm> <filesystem> <fstream> <map> <thread> <unordered_map> <unordered_set> <fmt/core.h> <tl/expected.hpp>
)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB files CONFIGURE_DEPENDS ${resources}/icons/*.svg ${resources}/example/*)
qt_add_resources(shears_ui_base shears PREFIX /shears BASE ${resources} FILES ${files} ${resources}/style.qss)

# Qt's own translations go in too, so that standard buttons and file dialogs need no file beside the program.
# lrelease is sought by name, since the CMake package that knows it would bring in all of Qt Designer.
find_program(LRELEASE lrelease HINTS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS} REQUIRED)
set(SHEARS_QT_TRANSLATIONS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_TRANSLATIONS} CACHE PATH "Qt's own .qm files")
set(compiled ${CMAKE_CURRENT_BINARY_DIR}/translations)
foreach(language zh_CN)
    set(source ${resources}/translations/shears_${language}.ts)
    set(of_qt qtbase_${language}.qm)
    configure_file(${SHEARS_QT_TRANSLATIONS}/${of_qt} ${compiled}/${of_qt} COPYONLY)
    add_custom_command(OUTPUT ${compiled}/shears_${language}.qm DEPENDS ${source} VERBATIM
        COMMAND ${LRELEASE} -silent -nounfinished ${source} -qm ${compiled}/shears_${language}.qm
    )
    qt_add_resources(shears_ui_base shears_${language} PREFIX /shears/translations BASE ${compiled}
        FILES ${compiled}/shears_${language}.qm ${compiled}/${of_qt}
    )
endforeach()
