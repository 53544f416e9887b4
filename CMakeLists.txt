cmake_minimum_required(VERSION 3.25)
project(auricle VERSION 0.3.0 LANGUAGES C CXX)

option(AURICLE_WITH_VTK "Read meshes through VTK" ON)
option(AURICLE_WITH_CUDA "Train on NVIDIA GPUs, if nvcc is found" ON)
option(AURICLE_STATIC_HDF5 "Link HDF5 into the command, which then starts sooner" ON)
option(AURICLE_PYTHON "Build the Python module, which needs nanobind" OFF)
option(AURICLE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_package(CLI11 2.1 REQUIRED)
include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/layers.cmake)
include(cmake/module.cmake)

# One module for each folder of src/. It may include only from the modules that it links.
auricle_module(core PUBLIC fmt::fmt hwy::hwy Eigen3::Eigen PRIVATE TBB::tbb)
auricle_module(mechanics PUBLIC auricle::core)
auricle_module(cells PUBLIC auricle::core)
auricle_module(geometry PUBLIC auricle::core)
auricle_module(simulation PUBLIC auricle::cells auricle::geometry)
auricle_module(pinn PUBLIC auricle::cells auricle::geometry)
include(cmake/cuda.cmake)
auricle_module(calibration PUBLIC auricle::simulation auricle::pinn)
# Lets the compiler drop the products of the slopes that are zero.
set_source_files_properties(src/calibration/linear_stage_simd.cpp PROPERTIES
  COMPILE_OPTIONS "-ffinite-math-only;-fno-signed-zeros")
auricle_module(io
  PUBLIC auricle::mechanics auricle::calibration nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::freexl PkgConfig::hdf5 PkgConfig::icu PkgConfig::libzip
          PkgConfig::pugixml PkgConfig::tiff PkgConfig::tomlplusplus ZLIB::ZLIB ${CSV_LIBRARY})
file(GLOB presets CONFIGURE_DEPENDS src/io/case/presets/*.toml)
auricle_embed(auricle_io auricle::io::preset_files ${presets})
include(cmake/report.cmake)
auricle_module(workflow PUBLIC auricle::io auricle::report)
auricle_module(cli PUBLIC auricle::workflow PRIVATE CLI11::CLI11)
set_target_properties(auricle_cli PROPERTIES UNITY_BUILD ON)  # CLI11 is slow to compile: do it once.
include(cmake/vtk.cmake)

target_include_directories(auricle_core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/auricle>)
target_compile_features(auricle_core INTERFACE cxx_std_20)
# Baseline, AVX2 and AVX-512 kernels are built; the SSE levels would add build time for few users.
target_compile_definitions(auricle_core PUBLIC
  AURICLE_VERSION="${PROJECT_VERSION}" "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")

file(GLOB examples CONFIGURE_DEPENDS examples/*.*)
auricle_embed(auricle_workflow auricle::workflow::example_files ${examples})

add_executable(auricle src/cli/main.cpp)
target_link_libraries(auricle PRIVATE auricle::cli)
include(cmake/static_hdf5.cmake)
if(AURICLE_PYTHON)
  include(cmake/python.cmake)
endif()
include(cmake/install.cmake)

add_subdirectory(bench)
add_subdirectory(fuzz)
enable_testing()
add_subdirectory(tests)
