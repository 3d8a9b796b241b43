include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(LinkedFiles.cmake)

# One static library with the objects that the programs use. A shared one would need them all compiled a second time.
shears_linked_files(shears_export own foreign)
list(TRANSFORM own REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
add_library(shears_library STATIC shears.cpp ${own})
add_library(Shears::Shears ALIAS shears_library)
set_target_properties(shears_library PROPERTIES OUTPUT_NAME shears EXPORT_NAME Shears)
target_link_libraries(shears_library PRIVATE $<BUILD_INTERFACE:shears_export>)
target_compile_features(shears_library INTERFACE cxx_std_17)
target_sources(shears_library PUBLIC FILE_SET HEADERS FILES shears/shears.h)

set(destination ${CMAKE_INSTALL_LIBDIR}/cmake/Shears)
configure_package_config_file(ShearsConfig.cmake.in ShearsConfig.cmake.in
    INSTALL_DESTINATION ${destination} NO_SET_AND_CHECK_MACRO
)
file(GENERATE OUTPUT $<CONFIG>/ShearsConfig.cmake INPUT ${CMAKE_CURRENT_BINARY_DIR}/ShearsConfig.cmake.in)
# The header only ever gains things.
write_basic_package_version_file(ShearsConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS shears_library EXPORT Shears ARCHIVE COMPONENT library FILE_SET HEADERS COMPONENT library)
install(EXPORT Shears NAMESPACE Shears:: FILE ShearsTargets.cmake DESTINATION ${destination} COMPONENT library)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/$<CONFIG>/ShearsConfig.cmake
    ${CMAKE_CURRENT_BINARY_DIR}/ShearsConfigVersion.cmake
    DESTINATION ${destination} COMPONENT library
)
