understudy_ui_library(ui_shell PUBLIC ui_document ui_widgets PRIVATE core_live core_trace ui_panels ui_viewport)

# Each of these small files would otherwise spend most of its time on the document's headers.
if(NOT CMAKE_UNITY_BUILD)
  set_target_properties(ui_shell PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
endif()
