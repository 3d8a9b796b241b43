add_executable(shears-picture main.cpp)
target_link_libraries(shears-picture PRIVATE shears_ui_pictures)
set_target_properties(shears-picture PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
install(TARGETS shears-picture RUNTIME DESTINATION $<IF:$<PLATFORM_ID:Windows>,bin,libexec> COMPONENT programs)
