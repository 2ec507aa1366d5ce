#pragma once

#include "core/base/enum_array.h"
#include "ui/viewport/colour.h"

#include <QSize>
#include <cstdint>

class QWindow;

namespace Qt3DCore {
class QBuffer;
class QEntity;
} // namespace Qt3DCore

namespace Qt3DRender {
class QAbstractTexture;
class QClearBuffers;
class QLayer;
class QRenderCapture;
class QRenderSurfaceSelector;
class QRenderTarget;
class QRenderTargetSelector;
class QSubtreeEnabler;
} // namespace Qt3DRender

namespace understudy::ui {

inline constexpr int smoothSamples = 4;

/// In the order of drawing.
enum class Pass : std::uint8_t { Floor, Shadows, Opaque, TwoSided, Glass, Strokes, Resolve, Labels, Count };

/// The passes and their OpenGL state. The root entity owns every node.
class FrameGraph {
public:
    /// Every shader sees `frameUniforms` as its block Frame, and `rightEyeUniforms` in an anaglyph's second picture.
    FrameGraph(Qt3DCore::QEntity* root, QWindow* window, Qt3DCore::QBuffer* frameUniforms,
               Qt3DCore::QBuffer* rightEyeUniforms);

    /// The passes before Resolve are then drawn again for the right eye, into green and blue alone.
    void setAnaglyph(bool anaglyph);

    /// With `smooth`, the passes before Resolve draw into samples() and not into the window. With `offScreen`, which
    /// needs `smooth`, the others draw into a picture that capture() reads, whatever the window's size.
    void prepare(const Colour& background, QSize devicePixels, float pixelRatio, bool smooth, bool offScreen);

    Qt3DCore::QEntity* root() const { return root_; }
    Qt3DRender::QLayer* layer(Pass pass) const { return layers_[pass]; }
    Qt3DRender::QAbstractTexture* samples() const { return colour_; }
    Qt3DRender::QRenderCapture* capture() const { return capture_; }

private:
    Qt3DCore::QEntity* root_;
    Qt3DRender::QRenderSurfaceSelector* surface_;
    Qt3DRender::QRenderTargetSelector* destination_;
    Qt3DRender::QRenderTarget* multisampled_;
    Qt3DRender::QAbstractTexture* colour_;
    Qt3DRender::QAbstractTexture* depth_;
    Qt3DRender::QRenderTargetSelector* finalDestination_;
    Qt3DRender::QRenderTarget* picture_;
    Qt3DRender::QAbstractTexture* pictureColour_;
    Qt3DRender::QClearBuffers* clear_;
    Qt3DRender::QClearBuffers* rightEyeClear_;
    Qt3DRender::QSubtreeEnabler* rightEye_;
    Qt3DRender::QRenderCapture* capture_;
    EnumArray<Pass, Qt3DRender::QLayer*> layers_;
};

} // namespace understudy::ui
