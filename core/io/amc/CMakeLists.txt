understudy_library(io_amc PUBLIC core_rig)
