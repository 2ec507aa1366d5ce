# Set OPENUSD_ROOT to an installation. Its own pxrConfig.cmake is not used: that needs OpenGL, MaterialX and a second
# TBB, while the plug-in needs four libraries.
set(OPENUSD_ROOT "$ENV{OPENUSD_ROOT}" CACHE PATH "An OpenUSD installation, for the .bvh file-format plug-in")
find_path(usd_include pxr/usd/sdf/fileFormat.h HINTS ${OPENUSD_ROOT}/include NO_CACHE)
if(NOT usd_include)
  return()
endif()

set(folder ${PROJECT_BINARY_DIR}/lib/understudy/usd)
add_library(understudy_usd MODULE bvh_file_format.cpp bvh_layer.cpp)
# It needs no search path: the program that loads it has loaded USD.
set_target_properties(understudy_usd PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>
                                                SKIP_BUILD_RPATH ON)
target_include_directories(understudy_usd SYSTEM PRIVATE ${usd_include})
target_link_libraries(understudy_usd PRIVATE core_import io_bvh io_usd)
# USD's headers include <ext/hash_map>.
target_compile_options(understudy_usd PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-deprecated>)

foreach(name sdf ar tf arch)
  find_library(usd_library_${name} NAMES usd_${name} usd_ms HINTS ${usd_include}/../lib REQUIRED NO_CACHE)
  target_link_libraries(understudy_usd PRIVATE ${usd_library_${name}})
endforeach()

file(STRINGS ${usd_include}/pxr/pxr.h usd_python REGEX "^#define PXR_PYTHON_SUPPORT_ENABLED")
if(usd_python)
  file(GLOB python_folders ${usd_include}/python3.*)
  find_path(python_include Python.h HINTS ${python_folders} NO_CACHE)
  if(python_include)
    target_include_directories(understudy_usd SYSTEM PRIVATE ${python_include})
  endif()
endif()

configure_file(plugInfo.json.in ${folder}/plugInfo.json @ONLY)
install(TARGETS understudy_usd DESTINATION lib/understudy/usd COMPONENT usd EXCLUDE_FROM_ALL)
install(FILES ${folder}/plugInfo.json DESTINATION lib/understudy/usd COMPONENT usd EXCLUDE_FROM_ALL)
