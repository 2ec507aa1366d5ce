understudy_library(core_locomotion PUBLIC core_rig PRIVATE core_ik)
