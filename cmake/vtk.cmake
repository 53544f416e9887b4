# The io module reaches VTK through the program auricle-vtk, which it starts when a file needs it.
target_link_libraries(auricle_io PRIVATE ${CMAKE_DL_LIBS})

if(AURICLE_WITH_VTK)
  find_package(VTK 9.1 REQUIRED COMPONENTS
    CommonCore CommonDataModel CommonExecutionModel IOGeometry IOLegacy IOPLY IOXML)
  add_executable(auricle_vtk src/io/mesh/vtk/main.cpp)
  set_target_properties(auricle_vtk PROPERTIES OUTPUT_NAME auricle-vtk)
  target_include_directories(auricle_vtk PRIVATE src)
  target_link_libraries(auricle_vtk PRIVATE ${VTK_LIBRARIES})
  # It must be free to crash and to limit its memory, and a sanitizer would prevent both.
  target_compile_options(auricle_vtk PRIVATE -fno-sanitize=all)
  target_link_options(auricle_vtk PRIVATE -fno-sanitize=all)
  add_dependencies(auricle_workflow auricle_vtk)
endif()
