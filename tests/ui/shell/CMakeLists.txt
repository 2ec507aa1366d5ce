understudy_ui_tests(shell LINK ui_shell ui_viewport)
add_dependencies(test_ui_shell understudy understudy-cli)
if(TARGET understudy-vision)
  # A program looks for the module in the lib folder beside its own.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/lib/understudy ${PROJECT_BINARY_DIR}/tests/lib/understudy SYMBOLIC)
endif()
