#include "ui/viewport/render/renderer.h"

#include "ui/viewport/render/gl_support.h"
#include "ui/viewport/render/label_batch.h"
#include "ui/viewport/render/skin_batch.h"

#include <QCoreApplication>
#include <QWindow>
#include <Qt3DCore/QAspectEngine>
#include <Qt3DCore/QCoreAspect>
#include <Qt3DCore/QEntity>
#include <Qt3DRender/QRenderAspect>
#include <Qt3DRender/QRenderCapture>

namespace understudy::ui {
namespace {

/// Qt3D needs one frame each to make a node, to compile its shader and to draw it. A frame with nothing new costs
/// nothing.
constexpr int settlingTurns = 4;

/// The block Frame of shaders/common.glsl.
struct FrameUniforms {
    Mat4 viewProjection;
    Vec3 eye;
    float perspective;
    Vec3 keyLight;
    float serial; ///< Differs each time, so that Qt3D draws even an unchanged scene into an uncovered window.
    std::array<float, 4> screen;
    Colour background;
    Colour floorLight;
    Colour floorDark;
    std::array<float, 4> floorExtent;
};

/// `side` is -1 for the left eye of an anaglyph, and 1 for the right.
QByteArray frameUniforms(const Scene& scene, float side, float pixelRatio, std::uint16_t serial) {
    const Camera& camera = scene.camera;
    const FrameUniforms uniforms{
        scene.anaglyph ? camera.stereoViewProjection(side) : camera.viewProjection(),
        camera.orthographic ? Vec3(camera.axes().col(2)) : camera.eye(),
        camera.orthographic ? 0.0F : 1.0F,
        camera.axes() * Vec3(-0.5F, 0.62F, 0.6F).normalized(),
        static_cast<float>(serial),
        {camera.size.x(), camera.size.y(), pixelRatio, 0},
        scene.theme.background,
        scene.theme.floorLight,
        scene.theme.floorDark,
        {camera.target.x(), camera.target.z(), 12 * scene.floorSquare + 1.2F * camera.distance, scene.floorSquare}};
    return rawBytes<FrameUniforms>({&uniforms, 1});
}

/// One shape, opaque and see-through.
class SolidBatch {
public:
    SolidBatch(const FrameGraph& graph, Qt3DRender::QEffect* effect, const Shape& shape)
        : opaque_(graph, Pass::Opaque, effect, shape, inputs()), glass_(graph, Pass::Glass, effect, shape, inputs()) {}

    void show(const std::vector<Solid>& solids) {
        std::vector<Solid> opaque;
        std::vector<Solid> glass;
        for (const Solid& solid : solids)
            (solid.colour.alpha < 1 ? glass : opaque).push_back(solid);
        opaque_.show(opaque);
        glass_.show(glass);
    }

private:
    static std::vector<ShaderInput> inputs() { return {{"from"}, {"to"}, {"colour"}, {"side"}}; }

    Batch opaque_;
    Batch glass_;
};

} // namespace

struct Renderer::State {
    QWindow& window;
    Qt3DCore::QEntity* root = new Qt3DCore::QEntity; ///< The engine takes it.
    Qt3DCore::QBuffer* uniforms = new Qt3DCore::QBuffer(root);
    Qt3DCore::QBuffer* rightEyeUniforms = new Qt3DCore::QBuffer(root);
    FrameGraph graph{root, &window, uniforms, rightEyeUniforms};
    Batch floor{graph, Pass::Floor, makeEffect(root, {.name = "floor", .onFloor = true}), squareShape()};
    Batch shadows{graph,
                  Pass::Shadows,
                  makeEffect(root, {.name = "shadow", .onFloor = true}),
                  squareShape(),
                  {{"from"}, {"to"}, {"darkness"}}};
    Qt3DRender::QEffect* solid = makeEffect(root, {"solid"});
    SolidBatch capsules{graph, solid, capsuleShape()};
    SolidBatch bones{graph, solid, octahedronShape()};
    SkinBatch skins{graph};
    Batch facets{graph, Pass::Glass, makeEffect(root, {"facet"}), {}, {{"vertexPosition"}, {"colour"}}};
    Batch strokes{graph, Pass::Strokes, makeEffect(root, {"stroke"}), squareShape(), {{"from"}, {"to"}, {"colour"}}};
    Batch resolve{graph, Pass::Resolve, makeEffect(root, {"resolve"}), squareShape()};
    LabelBatch labels{graph};
    Qt3DCore::QAspectEngine engine{nullptr};
    std::uint16_t serial = 0;

    void load(const Scene& scene, Edges edges, QSize offScreen = {}) {
        const auto ratio = offScreen.isValid() ? 1.0F : static_cast<float>(window.devicePixelRatio());
        graph.prepare(scene.theme.background,
                      offScreen.isValid() ? offScreen : window.size() * window.devicePixelRatio(), ratio,
                      edges == Edges::Smooth, offScreen.isValid());
        graph.setAnaglyph(scene.anaglyph);
        uniforms->setData(frameUniforms(scene, -1, ratio, ++serial));
        if (scene.anaglyph)
            rightEyeUniforms->setData(frameUniforms(scene, 1, ratio, serial));
        floor.setVisible(scene.floor);
        shadows.show(scene.shadows);
        capsules.show(scene.capsules);
        bones.show(scene.bones);
        skins.show(scene.skins);
        facets.show(scene.facets);
        strokes.show(scene.strokes);
        resolve.setVisible(edges == Edges::Smooth);
        labels.show(scene.labels, scene.camera, ratio);
    }

    void turn(int times) {
        for (int i = 0; i < times; ++i)
            engine.processFrame();
    }
};

std::unique_ptr<QWindow> makeRenderWindow() {
    auto window = std::make_unique<QWindow>();
    window->setSurfaceType(QSurface::OpenGLSurface);
    window->setFormat(viewportFormat());
    return window;
}

Renderer::Renderer(QWindow& window) : state_(new State{window}) {
    // Qt3D reads both when it starts. Its default back end, RHI, does not take these shaders.
    qputenv("QT3D_RENDERER", "opengl");
    QSurfaceFormat::setDefaultFormat(viewportFormat());

    state_->resolve.setTexture(state_->graph.samples());
    Qt3DCore::QAspectEngine& engine = state_->engine;
    engine.setRunMode(Qt3DCore::QAspectEngine::Manual);
    engine.registerAspect(new Qt3DCore::QCoreAspect(&engine));
    engine.registerAspect(new Qt3DRender::QRenderAspect(&engine));
    engine.setRootEntity(Qt3DCore::QEntityPtr(state_->root));
}

Renderer::~Renderer() = default;

void Renderer::draw(const Scene& scene, Edges edges) {
    state_->load(scene, edges);
    state_->turn(1);
}

void Renderer::drawWhole(const Scene& scene, Edges edges) {
    state_->load(scene, edges);
    state_->turn(settlingTurns);
}

bool Renderer::waiting() const {
    return state_->skins.decoding();
}

QImage Renderer::grab(const Scene& scene, QSize size) {
    state_->load(scene, Edges::Smooth, size);
    state_->skins.finishDecoding();
    state_->turn(settlingTurns);
    const std::unique_ptr<Qt3DRender::QRenderCaptureReply> reply(state_->graph.capture()->requestCapture());
    for (int i = 0; i < settlingTurns && !reply->isComplete(); ++i)
        state_->turn(1);
    QImage picture = reply->image().convertToFormat(QImage::Format_RGB32);
    picture.setDevicePixelRatio(size.isValid() ? 1 : state_->window.devicePixelRatio());
    return picture;
}

} // namespace understudy::ui
