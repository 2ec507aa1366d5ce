understudy_library(io_csv PUBLIC core_import)
