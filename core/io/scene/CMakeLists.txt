find_library(B64_LIBRARY b64 REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
understudy_library(io_scene PUBLIC core_rig PRIVATE ${B64_LIBRARY} ${STB_LIBRARY} ${WEBP_LIBRARY})
