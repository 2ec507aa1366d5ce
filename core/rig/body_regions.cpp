#include "core/rig/body_regions.h"

#include "core/base/text.h"
#include "core/rig/joint_name.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

struct NamedRegions {
    std::string_view name;
    BodyRegions regions;
};

template <class... Region>
constexpr BodyRegions regionSet(Region... regions) {
    return (BodyRegions::of(regions) | ...);
}

constexpr auto namedRegions = [] {
    using enum BodyRegion;
    constexpr BodyRegions leftArm = regionSet(LeftArm, LeftWrist, LeftFingers);
    constexpr BodyRegions rightArm = regionSet(RightArm, RightWrist, RightFingers);
    return std::to_array<NamedRegions>({{"all", {}},
                                        {"upper-body", regionSet(Spine, Head) | leftArm | rightArm},
                                        {"lower-body", regionSet(Hips, LeftLeg, RightLeg)},
                                        {"arms", leftArm | rightArm},
                                        {"legs", regionSet(LeftLeg, RightLeg)},
                                        {"left-arm", leftArm},
                                        {"right-arm", rightArm},
                                        {"hands", regionSet(LeftWrist, LeftFingers, RightWrist, RightFingers)},
                                        {"left-hand", regionSet(LeftWrist, LeftFingers)},
                                        {"right-hand", regionSet(RightWrist, RightFingers)},
                                        {"fingers", regionSet(LeftFingers, RightFingers)},
                                        {"hips", regionSet(Hips)},
                                        {"spine", regionSet(Spine)},
                                        {"head", regionSet(Head)},
                                        {"left-leg", regionSet(LeftLeg)},
                                        {"right-leg", regionSet(RightLeg)},
                                        {"left-arm-alone", regionSet(LeftArm)},
                                        {"right-arm-alone", regionSet(RightArm)},
                                        {"left-wrist", regionSet(LeftWrist)},
                                        {"right-wrist", regionSet(RightWrist)},
                                        {"left-fingers", regionSet(LeftFingers)},
                                        {"right-fingers", regionSet(RightFingers)},
                                        {"none", BodyRegions::none()}});
}();

} // namespace

BodyRegion regionOf(Role role) {
    const bool right = sideOf(role) == Side::Right;
    const Role left = right ? mirrored(role) : role;
    if (left == Role::Hips)
        return BodyRegion::Hips;
    if (left <= Role::UpperChest)
        return BodyRegion::Spine;
    if (left <= Role::LeftEye)
        return BodyRegion::Head;
    if (left <= Role::LeftToes)
        return right ? BodyRegion::RightLeg : BodyRegion::LeftLeg;
    if (left <= Role::LeftLowerArm)
        return right ? BodyRegion::RightArm : BodyRegion::LeftArm;
    if (left == Role::LeftHand)
        return right ? BodyRegion::RightWrist : BodyRegion::LeftWrist;
    return right ? BodyRegion::RightFingers : BodyRegion::LeftFingers;
}

std::vector<BodyRegion> regionsOfJoints(const Skeleton& skeleton, const RoleMap& roles) {
    std::vector<BodyRegion> regions(skeleton.size(), BodyRegion::Count);
    for (const Role role : allOf<Role>())
        if (roles.has(role))
            regions[roles[role]] = regionOf(role);
    // What hangs from a wrist, such as a metacarpal, moves with the fingers.
    const auto below = [](BodyRegion region) {
        if (region == BodyRegion::LeftWrist)
            return BodyRegion::LeftFingers;
        return region == BodyRegion::RightWrist ? BodyRegion::RightFingers : region;
    };
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (const JointIndex parent = skeleton.parent(joint); regions[joint] == BodyRegion::Count)
            regions[joint] = parent == noJoint ? BodyRegion::Hips : below(regions[parent]);
    return regions;
}

BodyRegions parseRegions(std::string_view text) {
    BodyRegions regions = BodyRegions::none();
    for (std::size_t start = 0; start <= text.size();) {
        const std::string_view word = text.substr(start, text.find(',', start) - start);
        const auto* const found =
            std::ranges::find(namedRegions, nameKey(word), [](const NamedRegions& row) { return nameKey(row.name); });
        if (found == namedRegions.end())
            throw UsageError(fmt::format("{} is no part of the body; use one or more of {}", excerpt(word),
                                         fmt::join(regionNames(), ", ")));
        regions = regions | found->regions;
        start += word.size() + 1;
    }
    return regions;
}

std::string regionsText(BodyRegions regions) {
    std::vector<std::string_view> names;
    for (const NamedRegions& row : namedRegions)
        if ((regions & row.regions) == row.regions && (row.regions != BodyRegions::none() || names.empty())) {
            names.push_back(row.name);
            regions = regions.without(row.regions);
        }
    return fmt::to_string(fmt::join(names, ","));
}

std::vector<std::string_view> regionNames() {
    std::vector<std::string_view> names(namedRegions.size());
    std::ranges::transform(namedRegions, names.begin(), &NamedRegions::name);
    return names;
}

} // namespace understudy
