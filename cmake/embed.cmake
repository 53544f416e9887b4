# auricle_embed(TARGET FUNCTION FILE...) compiles text files into TARGET, behind the function
#   std::span<const auricle::EmbeddedFile> FUNCTION();
# Declare it in a header. The build runs this same file as a script to write its source.
function(auricle_embed target function)
  string(MAKE_C_IDENTIFIER ${function} stem)
  set(source ${PROJECT_BINARY_DIR}/embedded/${stem}.cpp)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ REGEX "^[^/]" OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${source} DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dsource=${source} -Dfunction=${function} "-Dfiles=${files}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  # Lint does not build, so it would not find the source.
  add_library(${stem} OBJECT ${source})
  set_target_properties(${stem} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
  target_include_directories(${stem} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${stem}>)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  foreach(file ${files})
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    string(APPEND entries "    {\"${name}\", R\"embedded(${text})embedded\"sv},\n")
  endforeach()
  string(REGEX MATCH "(.*)::(.*)" _ ${function})
  file(WRITE ${source} "#include \"core/embedded.hpp\"
namespace ${CMAKE_MATCH_1} {
std::span<const EmbeddedFile> ${CMAKE_MATCH_2}() {
  using namespace std::literals;
  static constexpr EmbeddedFile kFiles[] = {\n${entries}  };
  return kFiles;
}
}
")
endif()
