find_package(assimp REQUIRED GLOBAL)
find_package(cereal REQUIRED)
understudy_library(io_assimp PUBLIC core_rig PRIVATE io_collada io_fbx io_gltf assimp::assimp cereal::cereal)
