find_package(nlohmann_json 3.11 REQUIRED)
understudy_library(io_makehuman PUBLIC core_rig PRIVATE io_scene nlohmann_json::nlohmann_json)
