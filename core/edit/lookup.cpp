#include "core/edit/lookup.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/edit/edits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <numeric>

namespace understudy::edits {

JointIndex findJoint(const Character& character, std::string_view name) {
    if (const JointIndex joint = character.skeleton.findLabel(name); joint != noJoint)
        return joint;
    const std::optional<Role> role = roleFromName(name);
    return role ? character.roles[*role] : noJoint;
}

JointIndex jointNamed(const Character& character, std::string_view name) {
    const Skeleton& skeleton = character.skeleton;
    if (const JointIndex joint = findJoint(character, name); joint != noJoint)
        return joint;
    constexpr int mostListed = 40;
    std::string known;
    for (JointIndex joint = 0; joint < std::min(skeleton.size(), mostListed); ++joint)
        known += (joint > 0 ? ", " : "") + skeleton.label(joint);
    throw Error({character.file}, fmt::format("there is no joint '{}'; give a role, such as leftHand, or one of {}{}",
                                              name, known, skeleton.size() > mostListed ? ", ..." : ""));
}

std::vector<JointIndex> jointsNamed(const Character& character, const std::vector<std::string>& names) {
    std::vector<JointIndex> joints(names.empty() ? character.skeleton.size() : 0);
    std::iota(joints.begin(), joints.end(), 0);
    // A list is typed as A+B, but a joint's own name may hold that sign. The longest name that there is wins.
    for (auto first = names.begin(); first != names.end();) {
        constexpr std::ptrdiff_t mostPieces = 8;
        auto last = first + std::min(mostPieces, names.end() - first);
        const auto joined = [&] { return fmt::to_string(fmt::join(first, last, "+")); };
        while (last != first + 1 && character.skeleton.findLabel(joined()) == noJoint)
            --last;
        joints.push_back(jointNamed(character, joined()));
        first = last;
    }
    std::ranges::sort(joints);
    joints.erase(std::unique(joints.begin(), joints.end()), joints.end());
    return joints;
}

void requireFrames(const Clip& clip, int least) {
    if (clip.empty())
        throw Error("there is no motion to edit; use a file that has frames");
    if (clip.frameCount() < least)
        throw Error(fmt::format("this needs at least {} frames, and the clip has {}", least, clip.frameCount()));
}

int frameIn(const Clip& clip, int frame) {
    requireFrames(clip);
    if (frame < 0 || frame >= clip.frameCount())
        throw Error(fmt::format("frame {} is outside the clip; use 0 to {}", frame, clip.frameCount() - 1));
    return frame;
}

FrameRange rangeIn(const Clip& clip, FrameRange range) {
    requireFrames(clip);
    if (range.end == clipEnd)
        range.end = clip.frameCount();
    if (range.begin < 0 || range.begin >= range.end || range.end > clip.frameCount())
        throw Error(fmt::format("the range from frame {} to frame {} is {}; the clip has frames 0 to {}", range.begin,
                                range.end - 1, range.begin >= range.end ? "empty" : "outside the clip",
                                clip.frameCount() - 1));
    return range;
}

int allowedLength(const Clip& clip, double frames) {
    const double most = std::min<double>(limits::frames, std::floor(double(limits::transforms) / clip.jointCount()));
    if (frames > most)
        throw Error(fmt::format("the clip would have {:.0f} frames; at most {:.0f} are allowed", frames, most));
    return static_cast<int>(frames);
}

} // namespace understudy::edits
