find_package(PNG REQUIRED)
understudy_library(core_anim PUBLIC core_base core_math PRIVATE PNG::PNG)
