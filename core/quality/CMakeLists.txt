find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
understudy_library(core_quality PUBLIC core_surface PRIVATE ${MESHOPTIMIZER_LIBRARY})
