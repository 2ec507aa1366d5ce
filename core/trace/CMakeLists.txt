understudy_library(core_trace PUBLIC core_anim PRIVATE io_bvh ${CMAKE_DL_LIBS})
