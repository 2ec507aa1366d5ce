# The one target that links OpenCV, whose video reader needs hundreds of libraries. It is loaded only for tracing.
option(UNDERSTUDY_OPENCV "Build the module that trace needs, where OpenCV is installed" ON)
if(NOT UNDERSTUDY_OPENCV OR NOT UNIX)
  return()
endif()

# Debian has OpenCVConfig.cmake only in the package that installs every part of OpenCV.
find_path(opencv_include opencv2/videoio.hpp PATH_SUFFIXES opencv5 opencv4 NO_CACHE)
find_library(opencv_geometry NAMES opencv_geometry opencv_calib3d NAMES_PER_DIR NO_CACHE) # In OpenCV 5, and in 4.
set(libraries ${opencv_geometry})
foreach(name core imgproc imgcodecs videoio)
  find_library(opencv_${name} opencv_${name} NO_CACHE)
  list(APPEND libraries ${opencv_${name}})
endforeach()
if(NOT opencv_include OR libraries MATCHES NOTFOUND)
  message(STATUS "OpenCV was not found, so trace will be unavailable")
  return()
endif()

set(folder lib/understudy)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(understudy-vision MODULE ${sources})
set_target_properties(understudy-vision PROPERTIES PREFIX "" SUFFIX .so DEFINE_SYMBOL "" INSTALL_RPATH_USE_LINK_PATH ON
                                                   LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${folder}>)
target_include_directories(understudy-vision PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(understudy-vision SYSTEM PRIVATE ${opencv_include})
target_link_libraries(understudy-vision PRIVATE core_math ${libraries})
understudy_reuse_header(understudy-vision core_pch)
install(TARGETS understudy-vision DESTINATION ${folder})

add_dependencies(core_trace understudy-vision)
set_source_files_properties(../trace/vision_module.cpp TARGET_DIRECTORY core_trace
                            PROPERTIES COMPILE_DEFINITIONS UNDERSTUDY_VISION="../${folder}/understudy-vision.so")
