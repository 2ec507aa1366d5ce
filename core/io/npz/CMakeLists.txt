# Debian's CMake package for libzip also demands its command-line tools.
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
understudy_library(io_npz PUBLIC core_contact PRIVATE ${ZIP_LIBRARY})
target_include_directories(io_npz SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
