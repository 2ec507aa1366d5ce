include(${PROJECT_SOURCE_DIR}/cmake/libzip.cmake)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_package(BZip2 REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(ZLIB REQUIRED)
understudy_library(io_pickle PUBLIC core_base
                   PRIVATE libzip ${LZ4_LIBRARY} BZip2::BZip2 LibLZMA::LibLZMA ZLIB::ZLIB)
