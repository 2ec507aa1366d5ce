find_package(ZLIB REQUIRED)
understudy_library(io_usd PUBLIC core_rig PRIVATE ZLIB::ZLIB)
