#include "core/retarget/unrolled_loop.h"

#include "core/math/rotation.h"

namespace understudy {
namespace {

constexpr double reachSeconds = 1.5;
constexpr float closedTurn = radians(2); ///< A seam that is open by less was meant to be closed.
constexpr float closedRise = 0.02F;      ///< Of the pelvis's height.

/// The turn about the vertical and the move along the floor that take one pelvis to another.
Transform travelBetween(const Transform& from, const Transform& to) {
    const Quat turn = splitSwingTwist(to.rotation * from.rotation.conjugate(), Vec3::UnitY()).twist;
    return {turn, across(to.translation - turn * from.translation, Vec3::UnitY())};
}

bool endsAsItBegins(const Character& performer, JointIndex pelvis, const Clip& motion) {
    const Skeleton& skeleton = performer.skeleton;
    const LocalPoseView first = motion.frame(0);
    const LocalPoseView last = motion.frame(motion.frameCount() - 1);
    for (JointIndex joint = pelvis + 1; joint < skeleton.size(); ++joint)
        if (skeleton.isAncestor(pelvis, joint) &&
            angleBetween(first[joint].rotation, last[joint].rotation) > closedTurn)
            return false;
    const Transform from = worldTransform(skeleton, first, pelvis);
    const Transform to = worldTransform(skeleton, last, pelvis);
    return angleBetween((travelBetween(from, to) * from).rotation, to.rotation) < closedTurn &&
           std::abs(to.translation.y() - from.translation.y()) <=
               closedRise * std::max(performer.reference.world.position(pelvis).y(), 0.1F);
}

} // namespace

std::optional<UnrolledLoop> UnrolledLoop::of(const Character& performer, JointIndex pelvis, const Clip& motion) {
    const int frames = motion.frameCount();
    const bool closed = frames > 3 && endsAsItBegins(performer, pelvis, motion);
    if (frames <= 3 || (!closed && !motion.loops))
        return std::nullopt;
    const Skeleton& skeleton = performer.skeleton;
    const auto pelvisAt = [&](int frame) { return worldTransform(skeleton, motion.frame(frame), pelvis); };
    Transform closing = pelvisAt(frames - 1);
    if (!closed)
        closing = travelBetween(pelvisAt(frames - 2), closing) * closing;
    const Transform travel = travelBetween(pelvisAt(0), closing);

    UnrolledLoop loop;
    loop.period_ = closed ? frames - 1 : frames;
    const int lead = static_cast<int>(std::min(reachSeconds / motion.frameTime(), 4096.0)) + 1;
    loop.own_ = {lead, lead + frames};
    loop.motion_ = Clip::uninitialised(skeleton.size(), frames + 2 * lead, motion.frameTime());
    for (int f = 0; f < loop.motion_.frameCount(); ++f) {
        int frame = f - lead;
        Transform moved;
        for (; frame < 0; frame += loop.period_)
            moved = moved * travel.inverse();
        for (; frame >= frames; frame -= loop.period_)
            moved = moved * travel;
        for (JointIndex joint = 0; joint < skeleton.size(); ++joint) {
            const Transform& own = motion.frame(frame)[joint];
            loop.motion_.frame(f)[joint] = skeleton.parent(joint) == noJoint && frame != f - lead ? moved * own : own;
        }
    }
    return loop;
}

std::vector<ContactCorrection> UnrolledLoop::repeated(std::span<const ContactCorrection> corrections) const {
    std::vector<ContactCorrection> all;
    for (const ContactCorrection& correction : corrections)
        for (int start = own_.begin % period_ - period_; start < motion_.frameCount(); start += period_) {
            all.push_back(correction);
            all.back().frames = {start + std::clamp(correction.frames.begin, 0, own_.size()),
                                 start + std::clamp(correction.frames.end, 0, own_.size())};
        }
    return all;
}

RetargetResult UnrolledLoop::middleOf(const RetargetResult& whole) const {
    const auto middle = [&](const auto& track) {
        return std::vector(track.begin() + own_.begin, track.begin() + own_.end);
    };
    RetargetResult result{Clip::uninitialised(whole.clip.jointCount(), own_.size(), whole.clip.frameTime()),
                          middle(whole.contacts), middle(whole.goals)};
    for (int f = 0; f < own_.size(); ++f)
        std::ranges::copy(whole.clip.frame(own_.begin + f), result.clip.frame(f).begin());
    for (Contact contact : whole.contactList) {
        contact.frames = {std::max(contact.frames.begin - own_.begin, 0),
                          std::min(contact.frames.end - own_.begin, own_.size())};
        if (contact.frames.size() > 0)
            result.contactList.push_back(contact);
    }
    return result;
}

} // namespace understudy
