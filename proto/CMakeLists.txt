add_library(shears_proto STATIC program_desc.proto)
protobuf_generate(TARGET shears_proto)
target_include_directories(shears_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(shears_proto PUBLIC protobuf::libprotobuf)
