understudy_library(core_io PUBLIC core_rig)
