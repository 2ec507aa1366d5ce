include(${PROJECT_SOURCE_DIR}/cmake/libzip.cmake)
understudy_library(io_npz PUBLIC core_contact PRIVATE libzip)
