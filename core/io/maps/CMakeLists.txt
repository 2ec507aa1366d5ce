find_package(pugixml REQUIRED)
understudy_library(io_maps PUBLIC core_import PRIVATE pugixml::pugixml)
