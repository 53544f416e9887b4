# Fails the build if a module includes from a folder of src/ that is not among its `libraries`, or
# theirs. The compiler would allow it, since all of src/ is on every module's include path. The
# build runs this same file as a script, whenever one of the `files` changes.
function(auricle_check_includes module files libraries)
  set(allowed ${module})
  list(FILTER libraries INCLUDE REGEX "^auricle::")
  foreach(library ${libraries})
    get_target_property(inherited ${library} AURICLE_FOLDERS)
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(auricle_${module} PROPERTIES AURICLE_FOLDERS "${allowed}")

  set(stamp ${PROJECT_BINARY_DIR}/${module}.checked)
  add_custom_command(OUTPUT ${stamp} DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
    COMMENT "Checking the includes of ${module}"
    COMMAND ${CMAKE_COMMAND} -Dmodule=${module} "-Dallowed=${allowed}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp})
  target_sources(auricle_${module} PRIVATE ${stamp})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  cmake_policy(VERSION 3.25)
  cmake_path(SET src NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../src)
  file(GLOB_RECURSE files ${src}/${module}/*.[ch]pp ${src}/${module}/*.cu)
  foreach(file ${files})
    file(STRINGS ${file} lines REGEX "^ *# *include")
    foreach(line ${lines})
      string(REGEX MATCH "[\"<]([^/\">]+)/" in_folder "${line}")
      # This also refuses "../", which could lead anywhere.
      if(in_folder AND IS_DIRECTORY ${src}/${CMAKE_MATCH_1} AND NOT CMAKE_MATCH_1 IN_LIST allowed)
        list(JOIN allowed ", " folders)
        message(SEND_ERROR "${file} has ${line}, but ${module} may include only from ${folders}")
      endif()
    endforeach()
  endforeach()
endif()
