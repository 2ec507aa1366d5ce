#include "core/surface/cloth.h"

#include "core/math/statistics.h"

#include <cassert>
#include <cctype>

namespace understudy {
namespace {

constexpr std::array<std::string_view, 13> clothWords{"hair",     "skirt", "cape",  "cloak",  "sleeve",
                                                      "coat",     "scarf", "cloth", "ribbon", "dress",
                                                      "ponytail", "braid", "j_sec_"};

// Beside the thin part of the upper arm, which a sleeve seldom hides.
constexpr float thickestUpperArm = 2.2F;
constexpr float thickestForearm = 1.6F;
constexpr float thickestWrist = 1.5F; ///< Beside the hand: a body with huge hands has huge forearms.

// Beside the width of the face under a hat.
constexpr float narrowestBrim = 1.45F;
constexpr float widestSkull = 1.25F;
constexpr int headSlices = 16;
constexpr int lowestBrim = 3; ///< Slices. Lower down, it is a jaw that overhangs a neck.

} // namespace

std::vector<bool> clothJoints(const Character& character) {
    const Skeleton& skeleton = character.skeleton;
    std::vector<bool> anatomy(skeleton.size());
    for (const Role role : allOf<Role>())
        for (JointIndex joint = character.roles[role]; joint != noJoint; joint = skeleton.parent(joint))
            anatomy[joint] = true;
    std::vector<bool> cloth(skeleton.size());
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
        std::string name = skeleton[joint].name;
        std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
        const JointIndex parent = skeleton.parent(joint);
        // VRoid names its springs J_Sec_, and those include the bust.
        const auto names = [&](std::string_view word) { return name.find(word) != std::string::npos; };
        cloth[joint] = !anatomy[joint] && parent != noJoint && !names("bust") &&
                       (cloth[parent] || std::ranges::any_of(clothWords, names));
    }
    return cloth;
}

ClothPress sleevePress(const Character& character, const LimbChain& arm, std::size_t bone, const SkinRegions& skin) {
    assert(arm.joints.size() > 2 && bone + 1 < arm.joints.size());
    const WorldPose& pose = character.reference.world;
    const auto along = [&](std::size_t b) {
        return directionOr(pose.position(arm.joints[b + 1]) - pose.position(arm.joints[b]), Vec3::UnitX());
    };
    const auto radius = [&](std::size_t b, float share) {
        std::vector<float> radii;
        for (const SkinSample& sample : skin.samples(arm.joints[b]))
            radii.push_back(
                across(sample.position - pose.position(arm.joints[b]), along(std::min(b, arm.joints.size() - 2)))
                    .norm());
        return quantile(radii, share);
    };
    const float most = std::max(radius(0, 0.25F) * (bone == 0 ? thickestUpperArm : thickestForearm),
                                radius(arm.joints.size() - 1, 0.5F) * thickestWrist);
    if (skin.samples(arm.joints[0]).empty())
        return {};
    return [most, start = pose.position(arm.joints[bone]), axis = along(bone)](const Vec3& point) {
        const Vec3 out = across(point - start, axis);
        return out.norm() <= most ? point : Vec3(point - out * (1 - most / out.norm()));
    };
}

ClothPress brimPress(std::span<const SkinFacet> head) {
    Eigen::AlignedBox3f whole;
    for (const SkinFacet& facet : head)
        for (const SkinSample& corner : facet)
            whole.extend(corner.position);
    if (whole.isEmpty() || whole.sizes().y() <= 0)
        return {};
    const auto sliceOf = [&](const SkinSample& corner) {
        return static_cast<int>((corner.position.y() - whole.min().y()) / whole.sizes().y() * headSlices);
    };
    std::array<Eigen::AlignedBox3f, headSlices + 1> slices;
    for (const SkinFacet& facet : head)
        for (const SkinSample& corner : facet)
            slices[sliceOf(corner)].extend(corner.position);
    // From the chin up, a brim is where the head at once becomes far wider than all of it below.
    Eigen::AlignedBox3f face;
    bool brim = false;
    for (int slice = 0; slice + 2 <= headSlices && !brim; ++slice) {
        face.extend(slices[slice]);
        const Eigen::AlignedBox3f above = slices[slice + 1].merged(slices[slice + 2]);
        brim = slice >= lowestBrim && !above.isEmpty() && !face.isEmpty() &&
               above.sizes().x() > narrowestBrim * face.sizes().x();
    }
    const Vec2 half = Vec2::Constant(face.sizes().x() / 2).cwiseMax(Vec2(0, face.sizes().z() / 2));
    const Vec2 centre(face.center().x(), face.center().z());
    if (!brim || half.x() <= 0)
        return {};
    return [half, centre](const Vec3& point) {
        const Vec2 out = Vec2(point.x(), point.z()) - centre;
        const float excess = out.cwiseQuotient(half).norm() / widestSkull;
        const Vec2 pressed = centre + out / excess;
        return excess <= 1 ? point : Vec3(pressed.x(), point.y(), pressed.y());
    };
}

} // namespace understudy
