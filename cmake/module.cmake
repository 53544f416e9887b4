# GCC's notes on vector ABIs and its guesses at uninitialised Eigen packets are false alarms.
add_compile_options(-Wall -Wextra -Wshadow -Wno-psabi -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> $<$<BOOL:${AURICLE_WERROR}>:-Werror>
  -ffp-contract=fast -fno-math-errno)

# For the address sanitizer, whose check of scopes makes the kernels several times slower.
set(AURICLE_KERNEL_FLAGS "" CACHE STRING "More compiler flags for the SIMD kernels")

# Makes the library auricle::NAME from src/NAME. The other arguments are the libraries it links.
function(auricle_module name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS src/${name}/*.cpp src/${name}/*.hpp)
  set(all_files ${files})
  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  add_library(auricle_${name} STATIC ${files})
  add_library(auricle::${name} ALIAS auricle_${name})
  target_link_libraries(auricle_${name} ${ARGN})
  auricle_check_includes(${name} "${all_files}" "${ARGN}")
  set_target_properties(auricle_${name} PROPERTIES LINKER_LANGUAGE CXX EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY AURICLE_MODULES ${name})
  # Highway compiles a *_simd.cpp by including it again for each instruction set.
  list(FILTER files INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_FLAGS "${AURICLE_KERNEL_FLAGS}")
endfunction()
