include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(workers)

add_library(shears_ui STATIC
    base/job.cpp
    base/language.cpp
    base/tab_order.cpp
    base/timing.cpp
    canvas/canvas.cpp
    canvas/card_cache.cpp
    canvas/card_painter.cpp
    canvas/minimap.cpp
    canvas/picture_export.cpp
    canvas/picture_painter.cpp
    canvas/picture_source.cpp
    canvas/route_painter.cpp
    canvas/selection_bar.cpp
    canvas/trail.cpp
    canvas/viewport.cpp
    compare/compare_panel.cpp
    compare/comparer.cpp
    compare/inputs.cpp
    dialogs/export_dialog.cpp
    dialogs/feed_type_dialog.cpp
    dialogs/input_dialog.cpp
    dialogs/save_dialog.cpp
    edit/edit_dialog.cpp
    edit/edit_lines.cpp
    edit/recipe_files.cpp
    panels/block_graph.cpp
    panels/cut_panel.cpp
    panels/inspector.cpp
    panels/item_lines.cpp
    panels/item_list.cpp
    panels/line_list.cpp
    panels/line_painter.cpp
    panels/line_speech.cpp
    panels/lists_panel.cpp
    state/appraisal.cpp
    state/choices.cpp
    state/cut.cpp
    state/input_choice.cpp
    state/loading.cpp
    state/prompts.h
    state/trial.cpp
    state/view.cpp
    support/backend_menu.cpp
    support/support_check.cpp
    support/support_panel.cpp
    theme/icons.cpp
    theme/theme.cpp
    values/element_table.cpp
    values/histogram.cpp
    values/plane_grid.cpp
    values/run_panel.cpp
    values/values_panel.cpp
    window/busy_indicator.cpp
    window/commands.cpp
    window/deploy_commands.cpp
    window/docks.cpp
    window/focus_moves.cpp
    window/help.cpp
    window/main_window.cpp
    window/model_page.cpp
    window/search_box.cpp
    window/source_watcher.cpp
    window/tool_bar.cpp
    window/welcome_page.cpp
)
set_target_properties(shears_ui PROPERTIES AUTOMOC ON)
target_link_libraries(shears_ui
    PUBLIC shears_backends shears_check shears_compare shears_workers Qt6::Widgets
    PRIVATE Qt6::Svg
)
target_compile_definitions(shears_ui PUBLIC QT_NO_FOREACH)
# Parsing these takes most of the time of each file here.
target_precompile_headers(shears_ui PRIVATE
    <QAbstractItemView> <QBoxLayout> <QCoreApplication> <QMouseEvent> <QPainter> <QUndoStack> <QWidget>
    <algorithm> <filesystem> <fstream> <map> <thread> <unordered_map> <unordered_set> <fmt/core.h> <tl/expected.hpp>
)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(shears_ui shears PREFIX /shears BASE ${resources}
    FILES ${icons} ${resources}/style.qss ${resources}/example/model.pdmodel ${resources}/example/model.pdiparams
)

# Qt's own translations go in too, so that standard buttons and file dialogs need no file beside the program.
# lrelease is sought by name, since the CMake package that knows it would bring in all of Qt Designer.
find_program(LRELEASE lrelease HINTS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS} REQUIRED)
set(compiled ${CMAKE_CURRENT_BINARY_DIR}/translations)
foreach(language zh_CN)
    set(source ${resources}/translations/shears_${language}.ts)
    set(of_qt qtbase_${language}.qm)
    configure_file(${QT6_INSTALL_PREFIX}/${QT6_INSTALL_TRANSLATIONS}/${of_qt} ${compiled}/${of_qt} COPYONLY)
    add_custom_command(OUTPUT ${compiled}/shears_${language}.qm DEPENDS ${source} VERBATIM
        COMMAND ${LRELEASE} -silent -nounfinished ${source} -qm ${compiled}/shears_${language}.qm
    )
    qt_add_resources(shears_ui shears_${language} PREFIX /shears/translations BASE ${compiled}
        FILES ${compiled}/shears_${language}.qm ${compiled}/${of_qt}
    )
endforeach()
