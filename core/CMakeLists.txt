set(json nlohmann_json::nlohmann_json)
set(yaml yaml-cpp::yaml-cpp)

shears_folder(shears_base base USES fmt::fmt tl::expected Threads::Threads HIDES simdjson::simdjson)
shears_folder(shears_platform platform USES shears_base)
target_link_libraries(shears_platform PRIVATE ${CMAKE_DL_LIBS})
shears_folder(shears_program program USES shears_platform HIDES PkgConfig::RE2)
shears_folder(shears_archive archive USES shears_platform HIDES LibArchive::LibArchive ZLIB::ZLIB)
shears_folder(shears_tensor tensor USES shears_program HIDES shears_archive Eigen3::Eigen PkgConfig::RE2)
shears_folder(shears_ops ops USES shears_tensor)
shears_folder(shears_graph analysis/graph USES shears_ops)
shears_folder(shears_shapes analysis/shapes USES shears_graph)
shears_folder(shears_structure analysis/structure USES shears_graph)
shears_folder(shears_matching analysis/matching USES shears_structure)
shears_folder(shears_prune prune USES shears_shapes)
shears_folder(shears_rewrite rewrite USES shears_prune HIDES ${json} PkgConfig::RE2)
shears_folder(shears_formats formats SEALED
    USES shears_rewrite
    HIDES shears_archive shears_proto ONNX::onnx simdjson::simdjson ${json} Eigen3::Eigen PkgConfig::RE2
)
shears_folder(shears_convert convert SEALED USES shears_formats HIDES shears_formats_inner ONNX::onnx)
target_compile_definitions(shears_convert PRIVATE SHEARS_VERSION="${PROJECT_VERSION}")
shears_folder(shears_document document USES shears_convert shears_matching HIDES ${json} PkgConfig::RE2)
shears_folder(shears_simplify simplify USES shears_document)
shears_folder(shears_tables tables USES shears_formats HIDES PkgConfig::RE2 ${yaml})
shears_folder(shears_engines engines
    USES shears_document
    HIDES DNNL::dnnl Eigen3::Eigen OpenMP::OpenMP_CXX shears_formats_inner ONNX::onnx PkgConfig::RE2
)
add_dependencies(shears_engines shears-onnx)
shears_folder(shears_vision_base vision/base USES shears_program HIDES ${json})
shears_folder(shears_vision vision/pipeline
    USES shears_vision_base shears_document
    HIDES shears_engines Eigen3::Eigen ${yaml}
)
shears_folder(shears_backends backends USES shears_engines shears_simplify shears_tables)
shears_folder(shears_layout picture/layout USES shears_base)
shears_folder(shears_diagram picture/diagram USES shears_document shears_layout)
# Exporting uses no engine, so that the installed library needs no oneDNN.
shears_folder(shears_export jobs/export USES shears_simplify HIDES shears_tables PkgConfig::RE2 ${yaml})
shears_folder(shears_compare jobs/compare USES shears_engines shears_diagram)
shears_folder(shears_check jobs/check USES shears_export shears_engines HIDES shears_compare)
add_subdirectory(api)

# The tables become string literals, so that the command line needs no files beside it.
file(GLOB tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/backends/*.txt)
list(SORT tables COMPARE NATURAL)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
set(literals "")
foreach(table ${tables})
    file(READ ${table} text)
    string(APPEND literals "R\"table(${text})table\",\n")
endforeach()
file(CONFIGURE OUTPUT built_in_tables.inc CONTENT "@literals@" @ONLY)
file(GLOB rules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/backends/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rules})
set(literals "")
foreach(file ${rules})
    file(READ ${file} text)
    get_filename_component(name ${file} NAME)
    string(APPEND literals "{\"${name}\", R\"rules(${text})rules\"},\n")
endforeach()
file(CONFIGURE OUTPUT built_in_rules.inc CONTENT "@literals@" @ONLY)
target_include_directories(shears_tables PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(shears_backends PRIVATE SHEARS_VERSION="${PROJECT_VERSION}")
