find_package(Qt6 6.4 REQUIRED COMPONENTS 3DCore 3DRender)

understudy_precompiled_header(viewport_pch
  HEADERS <future> <variant> <QApplication> <QMouseEvent> <QPainter> <QTimer> <QWidget> <QWindow> <Qt3DCore/QAttribute>
          <Qt3DCore/QBuffer> <Qt3DCore/QEntity> <Qt3DCore/QGeometry> <Qt3DRender/QGeometryRenderer>
          <Qt3DRender/QMaterial> <Qt3DRender/QParameter> <Qt3DRender/QTexture>
  LINK Qt6::Widgets Qt6::3DCore Qt6::3DRender)

understudy_library(ui_viewport PCH viewport_pch PUBLIC ui_document Qt6::Widgets PRIVATE ui_widgets Qt6::3DCore Qt6::3DRender)
set_target_properties(ui_viewport PROPERTIES AUTOMOC ON)
if(NOT CMAKE_UNITY_BUILD)
  # These files share most of their templates, so a few large units compile sooner than many small ones.
  set_target_properties(ui_viewport PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 8)
  target_compile_options(ui_viewport PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage -Wno-shadow -Wshadow=local>)
endif()

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
qt_add_resources(ui_viewport shaders PREFIX /shaders BASE ${PROJECT_SOURCE_DIR}/shaders FILES ${shaders})
