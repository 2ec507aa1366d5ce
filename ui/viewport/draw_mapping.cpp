#include "ui/viewport/draw_mapping.h"

#include "core/rig/chains.h"
#include "ui/document/map_faults.h"
#include "ui/viewport/draw_figure.h"
#include "ui/viewport/test_pose.h"
#include "ui/widgets/text.h"

namespace understudy::ui {
namespace {

class MappingPainter {
public:
    MappingPainter(Scene& scene, const Stage& stage) : scene_(scene), stage_(stage), byChains_(stage.mapsChains()) {
        const ViewState& view = stage.view();
        if (const std::optional<double> seconds = view.testPose()) {
            const TestStep step = testStepAt(stage, *seconds);
            for (const TestStep::Turn& turn : step.turns)
                lit_.push_back(turn.part);
            caption_ = step.name;
            return;
        }
        lit_.push_back(view.hovered());
        if (const Figure* figure = stage.find(view.selection().item); byChains_ && figure != nullptr)
            lit_.push_back(partWith(figure->character(), figure->selected, true));
        else
            lit_.push_back({view.selectedRole()});
    }

    void paint() {
        const std::vector<MapPart> parts = allParts();
        for (const Figure& figure : stage_.figures())
            paintRig(figure, parts);
        if (stage_.figures().size() == 2)
            for (const MapPart& part : parts)
                paintPair(part);
        for (const Figure& figure : stage_.figures())
            for (const MapPart& part : parts)
                paintJoints(figure, part);
    }

private:
    std::vector<MapPart> allParts() const {
        std::vector<MapPart> parts;
        for (const Role role : allOf<Role>())
            if (!byChains_)
                parts.push_back({role});
        for (const Figure& figure : stage_.figures())
            for (const Chain& chain : figure.character().chains)
                if (std::ranges::count(parts, chain.name, &MapPart::chain) == 0)
                    parts.push_back({.chain = chain.name});
        return parts;
    }

    bool isLit(const MapPart& part) const { return std::ranges::count(lit_, part) > 0; }

    static bool isWrong(const Figure& figure, const MapPart& part) {
        return part.role && std::ranges::count(figure.wrongRoles, *part.role) > 0;
    }

    Colour colourOf(const MapPart& part) const {
        const std::optional<Side> side = part.role ? sideOf(*part.role) : sideOfLeg(part.chain);
        return !side ? scene_.theme.shell : side == Side::Left ? scene_.theme.left : scene_.theme.right;
    }

    void paintRig(const Figure& figure, const std::vector<MapPart>& parts) {
        const Colour unused = scene_.theme.ink.toward(scene_.theme.background, 0.55F);
        std::vector<Colour> colours(figure.skeleton().size(), unused);
        for (const MapPart& part : parts)
            for (const JointIndex joint : jointsOf(figure.character(), part))
                colours[joint] = colourOf(part);
        for (const Rod& bone : figure.shape->bones)
            scene_.bones.push_back({bone.from(figure.pose), 0.75F * bone.radius, bone.to(figure.pose),
                                    0.75F * bone.radius, colours[bone.joint],
                                    figure.pose.rotation(bone.joint) * Vec3::UnitX()});
        for (const Rod& link : figure.shape->links)
            scene_.line(link.from(figure.pose), link.to(figure.pose), 1, unused.faded(0.6F));
        for (const Transform& joint : figure.pose.joints)
            scene_.lineOnTop(joint.translation, joint.translation, 3.5F, unused);
        drawGlassBody(scene_, figure, stage_.view().display(), scene_.theme.ink.faded(0.17F));
        if (!caption_.isEmpty())
            scene_.labels.push_back({across(figure.pose.position(figure.shape->hips), Vec3::UnitY()) +
                                         Vec3::UnitY() * 1.14F * figure.shape->stature,
                                     caption_, scene_.theme.ink, true});
    }

    /// An arc, as the joints of two T-poses lie on one level and straight lines would hide each other.
    void paintArc(const Vec3& from, const Vec3& to, float width, const Colour& colour) {
        constexpr int pieces = 14;
        const float rise = 0.07F * (to - from).norm();
        Vec3 last = from;
        for (int i = 1; i <= pieces; ++i) {
            const float share = static_cast<float>(i) / pieces;
            const Vec3 next = from + (to - from) * share + Vec3::UnitY() * (4 * rise * share * (1 - share));
            scene_.lineOnTop(std::exchange(last, next), next, width, colour);
        }
    }

    void paintPair(const MapPart& part) {
        const Figure& source = stage_.figures().front();
        const Figure& target = stage_.figures().back();
        const std::vector<JointIndex> from = jointsOf(source.character(), part);
        const std::vector<JointIndex> to = jointsOf(target.character(), part);
        if (from.empty() || to.empty())
            return;
        const bool wrong = isWrong(source, part) || isWrong(target, part);
        const float faintness = part.role && isFinger(*part.role) ? 0.07F : 0.34F;
        const Colour colour = isLit(part) ? scene_.theme.selected
                              : wrong     ? scene_.theme.wrong.faded(0.8F)
                                          : colourOf(part).faded(faintness);
        paintArc(source.pose.position(from.back()), target.pose.position(to.back()), isLit(part) ? 2.4F : 1.2F, colour);
    }

    void paintJoints(const Figure& figure, const MapPart& part) {
        const std::vector<JointIndex> joints = jointsOf(figure.character(), part);
        const float width = part.role && isFinger(*part.role) ? 3 : 7;
        for (const JointIndex joint : joints) {
            const Vec3& place = figure.pose.position(joint);
            if (isLit(part) || isWrong(figure, part))
                scene_.marker(place, width + 9, isLit(part) ? scene_.theme.selected : scene_.theme.wrong);
            scene_.marker(place, width, colourOf(part));
        }
        if (isLit(part) && !joints.empty() && caption_.isEmpty())
            scene_.labels.push_back(
                {figure.pose.position(joints.back()), toQt(figure.skeleton()[joints.back()].name), scene_.theme.ink});
    }

    Scene& scene_;
    const Stage& stage_;
    bool byChains_;
    std::vector<MapPart> lit_;
    QString caption_; ///< What the test pose is moving.
};

} // namespace

void drawMapping(Scene& scene, const Stage& stage) {
    MappingPainter(scene, stage).paint();
}

} // namespace understudy::ui
