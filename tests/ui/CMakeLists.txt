add_library(shears_test_driver STATIC driver.cpp tour.cpp)
target_link_libraries(shears_test_driver PUBLIC shears_ui shears_test_quality shears_test_support)
target_precompile_headers(shears_test_driver PRIVATE ${common_headers} ${widget_headers})
set_target_properties(shears_test_driver PROPERTIES AUTOMOC OFF)
add_dependencies(shears_test_driver shears-layout)

shears_test(test_background_work shears_test_driver)
shears_test(test_cutting shears_test_driver)
shears_test(test_files shears_test_driver)
shears_test(test_finding shears_test_driver)
shears_test(test_real_models shears_test_driver)
shears_test(test_random_use shears_test_driver)
shears_test(test_values shears_test_driver)
shears_test(test_colours shears_test_driver)
shears_test(test_keyboard shears_test_driver)
shears_test(test_language shears_test_driver)
set_property(TEST test_language APPEND PROPERTY ENVIRONMENT LANGUAGE=zh_CN LC_ALL=zh_CN.UTF-8)

find_program(PYTHON NAMES python3 python REQUIRED)
find_program(LUPDATE lupdate HINTS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS} REQUIRED)
add_test(NAME translations COMMAND ${PYTHON} ${PROJECT_SOURCE_DIR}/scripts/tools/translations.py --check --lupdate ${LUPDATE})
add_test(NAME test_translation_tool COMMAND ${PYTHON} -B -m unittest tests/ui/test_translation_tool.py
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
)

shears_test(test_export shears_test_support Qt6::Gui)
target_compile_definitions(test_export PRIVATE SHEARS_WINDOW="$<TARGET_FILE:shears>")
add_dependencies(test_export shears)
