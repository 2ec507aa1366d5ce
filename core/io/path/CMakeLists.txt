understudy_library(io_path PUBLIC core_anim)
