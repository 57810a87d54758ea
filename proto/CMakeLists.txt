# Generated code lives apart, as system headers, out of reach of warnings and linters.
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
set(names checkpoint journal notes offline report scenario trace)
list(TRANSFORM names REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.proto" OUTPUT_VARIABLE protos)
list(TRANSFORM names REPLACE ".+" "${generated}/proto/\\0.pb.cc" OUTPUT_VARIABLE sources)
list(TRANSFORM names REPLACE ".+" "${generated}/proto/\\0.pb.h" OUTPUT_VARIABLE headers)
set(protobuf_includes $<TARGET_PROPERTY:protobuf::libprotobuf,INTERFACE_INCLUDE_DIRECTORIES>)
add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND protobuf::protoc "-I${PROJECT_SOURCE_DIR}" "-I$<JOIN:${protobuf_includes},:>"
          --cpp_out ${generated} ${protos}
  DEPENDS ${protos}
  VERBATIM)
add_custom_target(linkloop_generated DEPENDS ${sources} ${headers})

add_library(linkloop_proto STATIC ${sources})
set_target_properties(linkloop_proto PROPERTIES UNITY_BUILD OFF)
add_dependencies(linkloop_proto linkloop_generated)
target_include_directories(linkloop_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(linkloop_proto PUBLIC protobuf::libprotobuf)
