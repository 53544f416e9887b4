# The GPU's kernels are built when nvcc is found. Its runtime is linked statically, so the program
# starts on a machine with no driver.
if(AURICLE_WITH_CUDA)
  find_package(CUDAToolkit 12)
endif()
if(NOT CUDAToolkit_FOUND)
  return()
endif()

# CMake 3.25.1 cannot ask nvcc for C++20, so the one file has a rule of its own.
add_custom_command(OUTPUT cuda.o DEPENDS src/pinn/gpu/cuda.cu DEPFILE cuda.d VERBATIM
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -c ${PROJECT_SOURCE_DIR}/src/pinn/gpu/cuda.cu -o cuda.o
    -MD -MF cuda.d -I${PROJECT_SOURCE_DIR}/src -std=c++20 -O2 -DNDEBUG --expt-relaxed-constexpr
    -Xcompiler=-fPIC --diag-suppress=1675  # GCC's pragmas.
    -gencode=arch=compute_80,code=sm_80 "-gencode=arch=compute_90,code=[sm_90,compute_90]")
target_sources(auricle_pinn PRIVATE ${PROJECT_BINARY_DIR}/cuda.o)
set_source_files_properties(src/pinn/gpu/no_cuda.cpp PROPERTIES HEADER_FILE_ONLY ON)
target_link_libraries(auricle_pinn PRIVATE ${CUDA_cudart_static_LIBRARY} ${CMAKE_DL_LIBS})
