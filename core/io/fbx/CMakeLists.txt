find_library(DEFLATE_LIBRARY deflate REQUIRED)
understudy_library(io_fbx PUBLIC io_scene PRIVATE ${DEFLATE_LIBRARY})
