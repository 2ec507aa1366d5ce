add_library(understudy_shared SHARED reader_hook.cpp)
add_library(Understudy::understudy ALIAS understudy_shared)
set_target_properties(understudy_shared PROPERTIES OUTPUT_NAME understudy EXPORT_NAME understudy
                                                   LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# A library that has no search path inherits its host's. In conda's Python, that would give it the environment's Assimp
# in place of the one that it was built with: the two have one name and different interfaces.
set_target_properties(understudy_shared PROPERTIES BUILD_RPATH ${UNDERSTUDY_OWN_FOLDER}
                                                   INSTALL_RPATH ${UNDERSTUDY_OWN_FOLDER})
target_compile_definitions(understudy_shared PRIVATE $<$<BOOL:${WIN32}>:UNDERSTUDY_BUILDING>)
target_include_directories(understudy_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(understudy_shared PUBLIC cxx_std_20)
target_link_libraries(understudy_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,understudy_api> ${CMAKE_DL_LIBS})

# The process in which the library runs readers that may crash. It is always beside the library.
add_executable(understudy-reader reader_main.cpp)
target_link_libraries(understudy-reader PRIVATE understudy_shared)
set_target_properties(understudy-reader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/$<IF:$<BOOL:${WIN32}>,bin,lib>
                                                   INSTALL_RPATH ${UNDERSTUDY_OWN_FOLDER})
target_include_directories(understudy-reader PRIVATE ${PROJECT_SOURCE_DIR})
