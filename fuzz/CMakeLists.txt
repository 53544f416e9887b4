# Only the `fuzz` preset can link this. Elsewhere it is listed so that clang-tidy sees it.
add_executable(auricle_fuzz EXCLUDE_FROM_ALL targets.cpp)
target_link_libraries(auricle_fuzz PRIVATE auricle::io PkgConfig::libzip)
target_link_options(auricle_fuzz PRIVATE -fsanitize=fuzzer)
