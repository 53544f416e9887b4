# The extension module of the Python package in python/auricle.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# A domain of its own keeps our exception translator away from JAX's and others' modules.
nanobind_add_module(_native NB_SUPPRESS_WARNINGS NB_DOMAIN auricle src/python/module.cpp)
target_link_libraries(_native PRIVATE auricle::cli TBB::tbb)
# nanobind's own sources are not ours to lint.
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(nanobind-static PRIVATE -w)
# Only the entry point is visible, so that nothing can clash with another module's libraries.
file(CONFIGURE OUTPUT native.map CONTENT "{ global: PyInit__native; local: *; };")
target_link_options(_native PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/native.map)

# PYTHONPATH=build/python imports the package from the build folder.
set(package ${PROJECT_BINARY_DIR}/python/auricle)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS python/auricle/*.py)
if(TARGET auricle_vtk)
  list(APPEND sources ${PROJECT_BINARY_DIR}/auricle-vtk)
endif()
foreach(source ${sources})
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
