cmake_minimum_required(VERSION 3.25)
project(auricle VERSION 0.1.0 LANGUAGES C CXX)

option(AURICLE_WITH_VTK "Read meshes through VTK" ON)
option(AURICLE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/module.cmake)

# One module for each folder of src/. A module may use only those above it.
auricle_module(core PUBLIC fmt::fmt hwy::hwy Eigen3::Eigen PRIVATE TBB::tbb)
auricle_module(mechanics PUBLIC auricle::core)
auricle_module(cells PUBLIC auricle::core)
auricle_module(geometry PUBLIC auricle::core)
auricle_module(simulation PUBLIC auricle::cells auricle::geometry)
auricle_module(pinn PUBLIC auricle::cells auricle::geometry)
auricle_module(calibration PUBLIC auricle::simulation auricle::pinn)
# Lets the compiler drop the products of the slopes that are zero.
set_source_files_properties(src/calibration/linear_stage_simd.cpp PROPERTIES
  COMPILE_OPTIONS "-ffinite-math-only;-fno-signed-zeros")
auricle_module(io
  PUBLIC auricle::mechanics auricle::calibration nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::freexl PkgConfig::hdf5 PkgConfig::icu PkgConfig::libzip PkgConfig::matio
          PkgConfig::pugixml PkgConfig::tiff PkgConfig::tomlplusplus ZLIB::ZLIB ${CSV_LIBRARY})
auricle_module(workflow PUBLIC auricle::io)
include(cmake/vtk.cmake)

target_include_directories(auricle_core PUBLIC src)
# Baseline, AVX2 and AVX-512 kernels are built; the SSE levels would add build time for few users.
target_compile_definitions(auricle_core PUBLIC
  AURICLE_VERSION="${PROJECT_VERSION}" "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")

file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(auricle ${cli_sources})
target_link_libraries(auricle PRIVATE auricle::workflow CLI11::CLI11)
set_target_properties(auricle PROPERTIES UNITY_BUILD ON)  # CLI11 is slow to compile: do it once.

add_subdirectory(bench)
enable_testing()
add_subdirectory(tests)
