find_path(ASIO_INCLUDE_DIR asio.hpp REQUIRED)
understudy_library(core_live PUBLIC core_project PRIVATE "$<$<BOOL:${WIN32}>:ws2_32;mswsock>")
target_include_directories(core_live SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
