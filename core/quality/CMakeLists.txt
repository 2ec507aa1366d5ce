find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
understudy_library(core_quality PUBLIC core_surface PRIVATE ${MESHOPTIMIZER_LIBRARY})
if(NOT MSVC)
  # Lets the compiler turn choices between floats into vector blends. No result changes.
  set_source_files_properties(triangle_tree.cpp PROPERTIES COMPILE_OPTIONS -fno-trapping-math
                                                           SKIP_PRECOMPILE_HEADERS ON)
endif()
