#include "core/anim/skeleton.h"

#include "core/base/enum_array.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/math/rotation.h"

#include <algorithm>
#include <fmt/format.h>

namespace understudy {

namespace {

struct UpAxisRow {
    std::string_view name;
    int pivot = 0; ///< The axis that it is turned about to become Y.
    float quarterTurns = 0;
};

constexpr EnumArray<UpAxis, UpAxisRow> upAxisRows{
    {{{"y", 0, 0}, {"z", 0, -1}, {"x", 2, 1}, {"-y", 0, 2}, {"-z", 0, 1}, {"-x", 2, -1}}}};

} // namespace

std::string_view upAxisName(UpAxis up) {
    return upAxisRows[up].name;
}

std::string upAxisLabel(UpAxis up) {
    std::string label(upAxisName(up));
    label.back() = static_cast<char>(label.back() - 'a' + 'A');
    return label;
}

Quat FileSpace::toCore() const {
    const UpAxisRow& row = upAxisRows[up];
    return up == UpAxis::Y ? Quat::Identity() : rotationAbout(Vec3::Unit(row.pivot), row.quarterTurns * pi / 2);
}

Skeleton::Skeleton(std::vector<Joint> joints, FileSpace space)
    : joints_(std::move(joints)), children_(joints_.size()), space_(space) {
    for (JointIndex j = 0; j < size(); ++j) {
        const Joint& joint = joints_[j];
        if (joint.parent < noJoint || joint.parent >= j)
            throw Error(fmt::format("joint '{}' comes before its parent", joint.name));
        if (!joint.rest.translation.allFinite() || !joint.rest.rotation.coeffs().allFinite())
            throw Error(fmt::format("joint '{}' has a rest pose that is not a finite number", joint.name));
        parents_.push_back(joint.parent);
        if (joint.parent != noJoint)
            children_[joint.parent].push_back(j);
    }
}

JointIndex Skeleton::find(std::string_view name) const {
    for (JointIndex j = 0; j < size(); ++j)
        if (joints_[j].name == name)
            return j;
    return noJoint;
}

std::string Skeleton::label(JointIndex joint) const {
    const std::string& name = joints_[joint].name;
    const auto earlier =
        std::count_if(joints_.begin(), joints_.begin() + joint, [&](const Joint& other) { return other.name == name; });
    return earlier == 0 ? name : fmt::format("{}#{}", name, earlier + 1);
}

JointIndex Skeleton::findLabel(std::string_view label) const {
    const std::size_t hash = label.rfind('#');
    if (const JointIndex named = find(label); named != noJoint || hash == std::string_view::npos)
        return named;
    std::int64_t count = parseInteger(label.substr(hash + 1)).value_or(0);
    for (JointIndex j = 0; j < size() && count > 0; ++j)
        if (joints_[j].name == label.substr(0, hash) && --count == 0)
            return j;
    return noJoint;
}

bool Skeleton::isAncestor(JointIndex ancestor, JointIndex joint) const {
    if (ancestor == noJoint)
        return false;
    while (joint > ancestor)
        joint = parents_[joint];
    return joint == ancestor;
}

std::vector<JointIndex> Skeleton::chain(JointIndex ancestor, JointIndex joint) const {
    std::vector<JointIndex> path;
    if (!isAncestor(ancestor, joint))
        return path;
    for (; joint >= ancestor; joint = parents_[joint])
        path.push_back(joint);
    std::reverse(path.begin(), path.end());
    return path;
}

} // namespace understudy
