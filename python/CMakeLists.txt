# The module `understudy`, in build/python. It uses Python's stable interface, so one build serves every version.
if(WIN32) # A module must link python3.dll there, which CMake knows from 3.26 on.
  find_package(Python3 3.9 COMPONENTS Interpreter Development.SABIModule)
  set(stable USE_SABI 3.9)
else()
  find_package(Python3 3.9 COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python3_FOUND)
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/understudy)
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp native/*.h)
Python3_add_library(understudy_python MODULE ${stable} ${sources})
target_compile_definitions(understudy_python PRIVATE Py_LIMITED_API=0x03090000)
target_include_directories(understudy_python PRIVATE ${PROJECT_SOURCE_DIR})
find_package(Threads REQUIRED)
target_link_libraries(understudy_python PRIVATE Understudy::understudy Threads::Threads)
set_target_properties(understudy_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                                                   INSTALL_RPATH ${UNDERSTUDY_OWN_FOLDER})
add_dependencies(understudy_python understudy-reader)
if(WIN32) # It has no search paths, and looks beside the module.
  add_custom_command(TARGET understudy_python POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy
                     $<TARGET_FILE:understudy_shared> $<TARGET_FILE:understudy-reader> ${package})
endif()

file(GLOB scripts CONFIGURE_DEPENDS understudy/*.py understudy/*.pyi understudy/py.typed)
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME name)
  configure_file(${script} ${package}/${name} COPYONLY)
endforeach()

# What goes into a wheel.
install(FILES ${scripts} DESTINATION understudy COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS understudy_python understudy_shared understudy-reader DESTINATION understudy COMPONENT python
        EXCLUDE_FROM_ALL)
configure_file(METADATA METADATA @ONLY)
