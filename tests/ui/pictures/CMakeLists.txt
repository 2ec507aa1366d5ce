# Not a test: scripts/pictures runs it.
add_executable(manual_pictures EXCLUDE_FROM_ALL pictures.cpp)
target_link_libraries(manual_pictures PRIVATE ui_shell ui_viewport test_support)
set_target_properties(manual_pictures PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
understudy_reuse_header(manual_pictures ui_test_pch)
