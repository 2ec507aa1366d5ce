understudy_library(core_import PUBLIC core_rig)

# The layouts are compiled in, as rows of {name, text}, so that the programs need no files beside them.
file(GLOB layouts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/layouts/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${layouts})
set(rows "")
foreach(layout IN LISTS layouts)
  cmake_path(GET layout STEM stem)
  file(READ ${layout} text)
  string(APPEND rows "{\"${stem}\", R\"layout(${text})layout\"},\n")
endforeach()
file(CONFIGURE OUTPUT layout_files.inc CONTENT "@rows@" @ONLY)
target_include_directories(core_import PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
