find_package(nlohmann_json REQUIRED)
understudy_library(core_batch PUBLIC core_project PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(batch_record.cpp PROPERTIES COMPILE_DEFINITIONS UNDERSTUDY_VERSION="${PROJECT_VERSION}")
understudy_uses_windows_h(folder_lock.cpp)
