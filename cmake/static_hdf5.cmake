# Debian's shared HDF5 loads some thirty libraries for a network driver that we never use, which is
# a third of the command's start. So the command takes HDF5 from its archive, where one links. The
# Python module and the installed libraries keep the shared one.
find_library(HDF5_ARCHIVE libhdf5.a PATHS ${hdf5_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_library(SZIP_LIBRARY sz)
if(NOT AURICLE_STATIC_HDF5 OR NOT HDF5_ARCHIVE OR NOT SZIP_LIBRARY)
  return()
endif()

include(CheckSymbolExists)
block()
  set(CMAKE_REQUIRED_INCLUDES ${hdf5_INCLUDE_DIRS})
  set(CMAKE_REQUIRED_LIBRARIES ${HDF5_ARCHIVE} ${SZIP_LIBRARY} ZLIB::ZLIB ${CMAKE_DL_LIBS} m)
  check_symbol_exists(H5Dread hdf5.h HDF5_ARCHIVE_LINKS)
  if(HDF5_ARCHIVE_LINKS)
    # The archive follows the modules that call it, and so the shared library finds no takers.
    target_link_libraries(auricle PRIVATE auricle::workflow auricle::io ${CMAKE_REQUIRED_LIBRARIES})
    target_link_options(auricle PRIVATE LINKER:--as-needed)
  endif()
endblock()
