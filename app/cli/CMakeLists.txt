find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(understudy-cli ${sources})
target_link_libraries(understudy-cli PRIVATE understudy_api core_batch core_live core_trace
                                             CLI11::CLI11 nlohmann_json::nlohmann_json)
# The shared header is compiled as a library's code is, and is refused under a program's -fPIE.
target_compile_options(understudy-cli PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
understudy_reuse_header(understudy-cli core_pch)
set_source_files_properties(help.cpp PROPERTIES COMPILE_DEFINITIONS UNDERSTUDY_VERSION="${PROJECT_VERSION}")
target_link_options(understudy-cli PRIVATE $<$<BOOL:${MINGW}>:-municode>) # For wmain().
understudy_uses_windows_h(main.cpp)
