find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
understudy_library(io_arrays PUBLIC core_import PRIVATE io_npz ${ZIP_LIBRARY})
target_include_directories(io_arrays SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
