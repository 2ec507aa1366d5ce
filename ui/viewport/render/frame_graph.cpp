#include "ui/viewport/render/frame_graph.h"

#include <QWindow>
#include <Qt3DCore/QBuffer>
#include <Qt3DCore/QEntity>
#include <Qt3DRender/QBlendEquation>
#include <Qt3DRender/QBlendEquationArguments>
#include <Qt3DRender/QClearBuffers>
#include <Qt3DRender/QColorMask>
#include <Qt3DRender/QCullFace>
#include <Qt3DRender/QDepthTest>
#include <Qt3DRender/QLayer>
#include <Qt3DRender/QLayerFilter>
#include <Qt3DRender/QNoDepthMask>
#include <Qt3DRender/QNoDraw>
#include <Qt3DRender/QParameter>
#include <Qt3DRender/QRenderCapture>
#include <Qt3DRender/QRenderSettings>
#include <Qt3DRender/QRenderStateSet>
#include <Qt3DRender/QRenderSurfaceSelector>
#include <Qt3DRender/QRenderTarget>
#include <Qt3DRender/QRenderTargetSelector>
#include <Qt3DRender/QTechniqueFilter>
#include <Qt3DRender/QTexture>
#include <Qt3DRender/qsubtreeenabler.h>

namespace understudy::ui {
namespace {

using namespace Qt3DRender;

enum class Blend : std::uint8_t { Replace, Over, Darkest };

struct PassState {
    Blend blend;
    bool testsDepth;
    bool cullsBack;
};

constexpr EnumArray<Pass, PassState> passStates{{{
    {Blend::Replace, true, true},
    {Blend::Darkest, false, true},
    {Blend::Replace, true, true},
    {Blend::Replace, true, false},
    {Blend::Over, true, true},
    {Blend::Over, true, false},
    {Blend::Replace, false, false},
    {Blend::Over, false, false},
}}};

void addBlending(QRenderStateSet* states, Blend blend) {
    auto* equation = new QBlendEquation(states);
    equation->setBlendFunction(blend == Blend::Darkest ? QBlendEquation::Min : QBlendEquation::Add);
    auto* arguments = new QBlendEquationArguments(states);
    arguments->setSourceRgb(QBlendEquationArguments::SourceAlpha);
    arguments->setDestinationRgb(QBlendEquationArguments::OneMinusSourceAlpha);
    arguments->setSourceAlpha(QBlendEquationArguments::Zero);
    arguments->setDestinationAlpha(QBlendEquationArguments::One);
    states->addRenderState(equation);
    states->addRenderState(arguments);
    states->addRenderState(new QNoDepthMask(states));
}

QFrameGraphNode* addPass(QFrameGraphNode* parent, QLayer* layer, const PassState& state) {
    auto* filter = new QLayerFilter(parent);
    filter->addLayer(layer);
    auto* states = new QRenderStateSet(filter);
    auto* depth = new QDepthTest(states);
    depth->setDepthFunction(state.testsDepth ? QDepthTest::LessOrEqual : QDepthTest::Always);
    states->addRenderState(depth);
    auto* culling = new QCullFace(states);
    culling->setMode(state.cullsBack ? QCullFace::Back : QCullFace::NoCulling);
    states->addRenderState(culling);
    if (state.blend != Blend::Replace)
        addBlending(states, state.blend);
    return states;
}

QAbstractTexture* addSamples(QRenderTarget* target, QRenderTargetOutput::AttachmentPoint point,
                             QAbstractTexture::TextureFormat format) {
    auto* output = new QRenderTargetOutput(target);
    auto* texture = new QTexture2DMultisample(output);
    texture->setFormat(format);
    texture->setSamples(smoothSamples);
    output->setAttachmentPoint(point);
    output->setTexture(texture);
    target->addOutput(output);
    return texture;
}

QAbstractTexture* addPicture(QRenderTarget* target) {
    auto* output = new QRenderTargetOutput(target);
    auto* texture = new QTexture2D(output);
    texture->setFormat(QAbstractTexture::RGBA8_UNorm);
    output->setTexture(texture);
    target->addOutput(output);
    return texture;
}

/// Qt 3D 6.7 draws nothing into a target that has only one colour output. This adds a second, which nothing reads.
template <class Texture>
void addSpareOutput(QRenderTarget* target, const QAbstractTexture* colour) {
    auto* output = new QRenderTargetOutput(target);
    auto* spare = new Texture(output);
    spare->setFormat(QAbstractTexture::R8_UNorm);
    spare->setSamples(colour->samples());
    QObject::connect(colour, &QAbstractTexture::widthChanged, spare, &QAbstractTexture::setWidth);
    QObject::connect(colour, &QAbstractTexture::heightChanged, spare, &QAbstractTexture::setHeight);
    output->setAttachmentPoint(QRenderTargetOutput::Color1);
    output->setTexture(spare);
    target->addOutput(output);
}

QFrameGraphNode* withUniforms(QFrameGraphNode* parent, Qt3DCore::QBuffer* frameUniforms) {
    auto* filter = new QTechniqueFilter(parent);
    filter->addParameter(new QParameter("Frame", QVariant::fromValue(frameUniforms), filter));
    return filter;
}

QFrameGraphNode* withoutRed(QFrameGraphNode* parent) {
    auto* states = new QRenderStateSet(parent);
    auto* mask = new QColorMask(states);
    mask->setRedMasked(false); // Qt3D's "masked" means written.
    states->addRenderState(mask);
    return states;
}

QClearBuffers* addClearing(QFrameGraphNode* parent) {
    auto* clear = new QClearBuffers(parent);
    clear->setBuffers(QClearBuffers::ColorDepthBuffer);
    new QNoDraw(clear);
    return clear;
}

} // namespace

FrameGraph::FrameGraph(Qt3DCore::QEntity* root, QWindow* window, Qt3DCore::QBuffer* frameUniforms,
                       Qt3DCore::QBuffer* rightEyeUniforms)
    : root_(root), surface_(new QRenderSurfaceSelector), multisampled_(new QRenderTarget(root)),
      colour_(addSamples(multisampled_, QRenderTargetOutput::Color0, QAbstractTexture::RGBA8_UNorm)),
      depth_(addSamples(multisampled_, QRenderTargetOutput::Depth, QAbstractTexture::D24)),
      picture_(new QRenderTarget(root)), pictureColour_(addPicture(picture_)) {
    if constexpr (QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)) {
        addSpareOutput<QTexture2DMultisample>(multisampled_, colour_);
        addSpareOutput<QTexture2D>(picture_, pictureColour_);
    }
    surface_->setSurface(window);
    destination_ = new QRenderTargetSelector(surface_);
    finalDestination_ = new QRenderTargetSelector(surface_);
    QFrameGraphNode* firstEye = withUniforms(destination_, frameUniforms);
    rightEye_ = new QSubtreeEnabler(destination_);
    rightEye_->setEnabled(false);
    QFrameGraphNode* secondEye = withoutRed(withUniforms(rightEye_, rightEyeUniforms));
    QFrameGraphNode* finishing = withUniforms(finalDestination_, frameUniforms);
    clear_ = addClearing(firstEye);
    rightEyeClear_ = addClearing(secondEye);
    QFrameGraphNode* last = nullptr;
    for (const Pass pass : allOf<Pass>()) {
        layers_[pass] = new QLayer(root);
        last = addPass(pass < Pass::Resolve ? firstEye : finishing, layers_[pass], passStates[pass]);
        if (pass < Pass::Resolve)
            addPass(secondEye, layers_[pass], passStates[pass]);
    }
    capture_ = new QRenderCapture(last);

    auto* settings = new QRenderSettings(root);
    settings->setRenderPolicy(QRenderSettings::OnDemand);
    settings->setActiveFrameGraph(surface_);
    root->addComponent(settings);
}

void FrameGraph::setAnaglyph(bool anaglyph) {
    rightEye_->setEnabled(anaglyph);
}

void FrameGraph::prepare(const Colour& background, QSize devicePixels, float pixelRatio, bool smooth, bool offScreen) {
    assert(smooth || !offScreen);
    for (QClearBuffers* clear : {clear_, rightEyeClear_})
        clear->setClearColor(QColor::fromRgbF(background.red, background.green, background.blue));
    surface_->setSurfacePixelRatio(pixelRatio);
    if (smooth) {
        colour_->setSize(devicePixels.width(), devicePixels.height());
        depth_->setSize(devicePixels.width(), devicePixels.height());
    }
    if (offScreen)
        pictureColour_->setSize(devicePixels.width(), devicePixels.height());
    finalDestination_->setTarget(offScreen ? picture_ : nullptr);
    destination_->setTarget(smooth ? multisampled_ : nullptr);
}

} // namespace understudy::ui
