find_package(Qt6 REQUIRED COMPONENTS Widgets)
if(NOT MSVC)
  add_compile_options(-O0)
endif()
understudy_precompiled_header(ui_test_pch HEADERS ${UNDERSTUDY_WIDGET_HEADERS} <QSignalSpy> <QTest>
                              LINK Qt6::Test Qt6::Widgets)

add_library(ui_test_main OBJECT support/main.cpp)
target_link_libraries(ui_test_main PUBLIC test_support Qt6::Widgets)
understudy_reuse_header(ui_test_main ui_test_pch)

# Each test gets a display of its own where Xvfb exists, so that it never takes the user's pointer or focus.
find_program(UNDERSTUDY_XVFB_RUN xvfb-run)
if(UNDERSTUDY_XVFB_RUN)
  set(UNDERSTUDY_UI_LAUNCHER ${CMAKE_COMMAND} -E env QT_QPA_PLATFORM=xcb
      ${UNDERSTUDY_XVFB_RUN} -a -s "-screen 0 1920x1200x24 -noreset")
endif()

# understudy_tests, for tests of widgets: the program is test_ui_<name>.
function(understudy_ui_tests name)
  understudy_tests(ui_${name} PCH ui_test_pch MAIN ui_test_main LABEL ui LAUNCHER ${UNDERSTUDY_UI_LAUNCHER} ${ARGN})
endfunction()

understudy_subdirectories(widgets document viewport panels shell pictures)
