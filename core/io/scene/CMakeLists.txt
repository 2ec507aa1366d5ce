find_package(GIF REQUIRED)
find_package(JPEG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_library(WEBP_LIBRARY webp REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
understudy_library(io_scene PUBLIC core_rig
                   PRIVATE nlohmann_json::nlohmann_json GIF::GIF JPEG::JPEG OpenSSL::Crypto PNG::PNG ${WEBP_LIBRARY})
# The C libraries' macros, such as TRUE, would reach the other sources of a unit.
set_source_files_properties(images/through_libraries.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
