understudy_library(core_rig PUBLIC core_anim)

# The presets are compiled in, as rows of {name, text}, so that the programs need no files beside them.
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/presets/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${presets})
set(rows "")
foreach(preset IN LISTS presets)
  cmake_path(GET preset STEM stem)
  file(READ ${preset} text)
  string(APPEND rows "{\"${stem}\", R\"preset(${text})preset\"},\n")
endforeach()
file(CONFIGURE OUTPUT preset_files.inc CONTENT "@rows@" @ONLY)
target_include_directories(core_rig PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
