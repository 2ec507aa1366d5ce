#include "core/rig/legs.h"

#include "core/rig/joint_name.h"
#include "core/rig/leg_measures.h"

#include <cmath>

namespace understudy {
namespace {

// Shares of a leg's length.
constexpr float shortestLeg = 0.4F;  ///< Of the longest. Fangs and ears are shorter.
constexpr float highestSole = 0.18F; ///< A leg ends this near the floor, even in mid-stride.
constexpr float highestPaw = 0.22F;  ///< A wrist or an ankle is under this, and a hock is over it.
constexpr float shortGirdle = 0.17F; ///< A first bone that is shorter only sets the leg out from the trunk.
constexpr float noBone = 0.03F;      ///< One that is shorter still may point any way.

constexpr float stubbiestLeg = 0.06F; ///< Of the longest way from the root, as in a crocodile.

using JointList = std::vector<JointIndex>;

class LegFinder {
public:
    LegFinder(const Skeleton& skeleton, const WorldPose& standing, const SkinnedMesh* mesh)
        : skeleton_(skeleton), outline_(skeleton, standing, mesh) {}

    std::optional<LeggedBody> find() {
        for (const JointIndex top : standingLimbs())
            for (const JointList& chain : chainsToFloor(top))
                addPair(chain);
        if (body_.legs.empty())
            return std::nullopt;
        findFacing();
        orderLegs();
        body_.spine = outline_.path(carrierOf(body_.legs.back()), carrierOf(body_.legs.front()));
        if (body_.spine.empty())
            return std::nullopt;
        findNeck();
        findTail();
        return measureBody(skeleton_, outline_, std::move(body_));
    }

private:
    const Vec3& at(JointIndex joint) const { return outline_[joint].position; }
    float ahead(const Vec3& point) const { return point.dot(body_.forward); }
    bool isCalled(JointIndex joint, std::string_view word) const {
        return nameKey(skeleton_[joint].name).find(word) != std::string::npos;
    }
    bool reachesFloor(JointIndex joint) const { return outline_[joint].bottom < body_.floor + highestSole * longest_; }

    /// One of each mirrored pair of branches that leave the centre line for the floor. Sets the floor.
    JointList standingLimbs() {
        JointList tops;
        for (const JointIndex joint : outline_.body())
            if (const Branch& branch = outline_[joint]; branch.twin > joint && branch.count > 1 &&
                                                        branch.parent != noJoint && !outline_.isPaired(branch.parent))
                tops.push_back(joint);
        if (tops.empty())
            return tops;
        const auto reach = [&](JointIndex top) { return outline_[top].reach; };
        const auto bottom = [&](JointIndex top) {
            return std::min(outline_[top].bottom, outline_[outline_[top].twin].bottom);
        };
        // Wings may be much longer than legs, so it is the lowest limbs that give the measure.
        const JointIndex lowest = std::ranges::min(tops, {}, bottom);
        body_.floor = bottom(lowest);
        longest_ = reach(lowest);
        std::erase_if(tops, [&](JointIndex top) { return bottom(top) > body_.floor + highestSole * reach(top); });
        if (!tops.empty())
            longest_ = reach(std::ranges::max(tops, {}, reach));
        const float shortest = std::max(shortestLeg * longest_, stubbiestLeg * reach(outline_.body().front()));
        std::erase_if(tops, [&](JointIndex top) { return reach(top) < shortest; });
        return tops;
    }

    /// A fork into long branches is several legs on one mount; one into short branches is a paw and its toes.
    std::vector<JointList> chainsToFloor(JointIndex top) const {
        JointList chain{top};
        for (;;) {
            JointList lower = outline_[chain.back()].children;
            std::erase_if(lower, [&](JointIndex child) {
                return !outline_.isPaired(child) || !(reachesFloor(child) || reachesFloor(outline_[child].twin));
            });
            if (lower.empty())
                return {chain};
            const auto isLong = [&](JointIndex child) {
                return outline_[child].count > 1 && outline_[child].reach > shortestLeg * longest_;
            };
            if (std::ranges::count_if(lower, isLong) < 2) {
                chain.push_back(std::ranges::max(lower, {}, [&](JointIndex child) {
                    return std::pair(outline_[child].count, outline_[child].reach);
                }));
                continue;
            }
            std::vector<JointList> chains;
            for (const JointIndex child : lower)
                if (isLong(child))
                    std::ranges::copy(chainsToFloor(child), std::back_inserter(chains));
            return chains;
        }
    }

    float lengthToFloor(std::span<const JointIndex> chain) const {
        float length = at(chain.back()).y() - body_.floor;
        for (std::size_t i = 1; i < chain.size(); ++i)
            length += (at(chain[i]) - at(chain[i - 1])).norm();
        return length;
    }

    /// The place in `chain` of the first joint that is low enough to be the paw's, or else of the last.
    std::size_t pawOf(std::span<const JointIndex> chain) const {
        const auto height = [&](JointIndex joint) { return (at(joint).y() + at(outline_[joint].twin).y()) / 2; };
        std::size_t highest = 0; // A spider's leg starts low, and rises first.
        for (std::size_t i = 0; i < chain.size(); ++i)
            highest = height(chain[i]) > height(chain[highest]) ? i : highest;
        const float limit = std::min(highestPaw * lengthToFloor(chain), 0.5F * (height(chain[highest]) - body_.floor));
        for (std::size_t i = highest + 1; i < chain.size(); ++i)
            if (height(chain[i]) - body_.floor < limit)
                return i;
        return chain.size() - 1;
    }

    /// A girdle is short, or else runs along the trunk to a leg that stands under it.
    bool startsWithGirdle(std::span<const JointIndex> chain) const {
        if (pawOf(chain) < 3)
            return false;
        const Vec3 bone = at(chain[1]) - at(chain[0]);
        const float outward = std::abs(bone.dot(outline_.sideways()));
        const float along = std::abs(bone.dot(outline_.sideways().cross(Vec3::UnitY())));
        const float drop = -bone.y();
        const bool sprawls = std::abs(outline_.offCentre(at(chain.back()))) > at(chain[0]).y() - body_.floor;
        if (bone.norm() < shortGirdle * lengthToFloor(chain))
            return drop < std::hypot(outward, along) || bone.norm() < noBone * longest_;
        return !sprawls && drop < along &&
               std::abs(outline_.offCentre(at(chain[0]))) < 0.8F * std::abs(outline_.offCentre(at(chain[1])));
    }

    void addPair(std::span<const JointIndex> chain) {
        while (startsWithGirdle(chain))
            chain = chain.subspan(1);
        if (chain.size() < 2)
            return;
        Leg leg;
        leg.joints.assign(chain.begin(), chain.begin() + static_cast<std::ptrdiff_t>(pawOf(chain)) + 1);
        body_.legs.push_back(measuredLeg(outline_, leg, body_.forward));
        for (JointIndex& joint : leg.joints)
            joint = outline_[joint].twin;
        body_.legs.push_back(measuredLeg(outline_, leg, body_.forward));
    }

    /// Votes, each from -1 to 1 times its weight: names first, then the way that paws point and the body leans.
    void findFacing() {
        body_.forward = outline_.sideways().cross(Vec3::UnitY());
        Vec3 middle = Vec3::Zero();
        float toes = 0;
        float sides = 0;
        for (const Leg& leg : body_.legs) {
            middle += at(leg.hip()) / static_cast<float>(body_.legs.size());
            toes += std::clamp(ahead(leg.sole - at(leg.paw())) / (0.05F * leg.length), -1.0F, 1.0F);
            if (const std::optional<Side> side = parseJointName(skeleton_[leg.hip()].name).side)
                sides += std::copysign(1.0F, outline_.offCentre(leg.sole)) * sideSign(*side);
        }
        float named = 0;
        float pairedAbove = 0; // Ears, eyes, horns and fangs.
        for (const JointIndex joint : outline_.body()) {
            const float place = ahead(at(joint) - middle) / longest_;
            if (isCalled(joint, "head") || isCalled(joint, "neck"))
                named += place;
            if (isCalled(joint, "tail"))
                named -= place;
            if (outline_.isPaired(joint) && outline_[joint].reach < shortestLeg * longest_ &&
                !outline_.isPaired(outline_[joint].parent))
                pairedAbove += place;
        }
        const auto vote = [](float evidence) { return std::clamp(evidence, -1.0F, 1.0F); };
        const auto legs = static_cast<float>(body_.legs.size());
        const float rootAtHips = -ahead(at(outline_.body().front()) - middle) / longest_;
        if (4 * vote(2 * named) + 2 * sides / legs + 1.5F * toes / legs + vote(pairedAbove) + 0.5F * vote(rootAtHips) <
            0)
            body_.forward = -body_.forward;
    }

    void orderLegs() {
        const Vec3 left = Vec3::UnitY().cross(body_.forward);
        std::vector<std::array<Leg, 2>> pairs;
        for (std::size_t i = 0; i < body_.legs.size(); i += 2) {
            std::array pair{body_.legs[i], body_.legs[i + 1]};
            if ((outline_[pair[0].hip()].centre - outline_[pair[1].hip()].centre).dot(left) < 0)
                std::swap(pair[0], pair[1]);
            pair[1].side = Side::Right;
            pairs.push_back(pair);
        }
        std::ranges::stable_sort(pairs, std::greater<>(),
                                 [&](const std::array<Leg, 2>& pair) { return ahead(pair[0].sole + pair[1].sole); });
        body_.legs.clear();
        for (const std::array<Leg, 2>& pair : pairs)
            body_.legs.insert(body_.legs.end(), pair.begin(), pair.end());
    }

    JointIndex carrierOf(const Leg& leg) const {
        JointIndex joint = leg.hip();
        while (outline_.isPaired(joint))
            joint = outline_[joint].parent;
        return joint;
    }

    /// The joints on the centre line that carry no leg.
    JointList freeJoints() const {
        JointList joints = outline_.body();
        std::erase_if(joints, [&](JointIndex joint) {
            return outline_.isPaired(joint) || std::ranges::any_of(body_.legs, [&](const Leg& leg) {
                       return skeleton_.isAncestor(joint, leg.hip());
                   });
        });
        return joints;
    }

    /// From the first joint that carries no leg down to `end`.
    JointList freeChainTo(JointIndex end, const JointList& free) const {
        JointList chain;
        for (; std::ranges::count(free, end) > 0; end = outline_[end].parent)
            chain.insert(chain.begin(), end);
        return chain;
    }

    /// An unnamed head is on the chain that goes farthest forward and up: its joint with most skin, or most children.
    void findNeck() {
        const JointList free = freeJoints();
        const auto named = std::ranges::find_if(free, [&](JointIndex joint) { return isCalled(joint, "head"); });
        if (named != free.end()) {
            body_.neck = freeChainTo(*named, free);
            return;
        }
        const Vec3 shoulders = (at(body_.legs[0].hip()) + at(body_.legs[1].hip())) / 2;
        const auto lead = [&](JointIndex joint) {
            return (at(joint) - shoulders).dot(body_.forward + Vec3::UnitY() / 2);
        };
        if (free.empty() || lead(std::ranges::max(free, {}, lead)) <= 0)
            return;
        body_.neck = freeChainTo(std::ranges::max(free, {}, lead), free);
        const auto head = std::max_element(body_.neck.rbegin(), body_.neck.rend(), [&](JointIndex a, JointIndex b) {
            const auto weight = [&](JointIndex joint) {
                const Branch& branch = outline_[joint];
                return std::pair(branch.skin.size() > 2 ? branch.skin.size() : 0, branch.children.size() > 1);
            };
            return weight(a) < weight(b);
        });
        body_.neck.erase(head.base(), body_.neck.end());
    }

    /// The longest chain that starts behind the hips, and on the centre line.
    void findTail() {
        const JointList free = freeJoints();
        const Vec3 hips = (at(body_.legs.back().hip()) + at(body_.legs[body_.legs.size() - 2].hip())) / 2;
        float best = 0;
        JointIndex start = noJoint;
        for (const JointIndex joint : free) {
            const Branch& branch = outline_[joint];
            const bool behind = ahead(branch.centre - hips) < 0 && (branch.position - hips).norm() < 0.6F * longest_;
            const float score = (branch.reach - 4 * std::abs(outline_.offCentre(branch.position))) *
                                (isCalled(joint, "tail") ? 2.0F : 1.0F);
            const bool startsChain = std::ranges::count(free, branch.parent) == 0;
            if (startsChain && behind && score > best && std::ranges::count(body_.neck, joint) == 0) {
                best = score;
                start = joint;
            }
        }
        for (JointIndex joint = start; joint != noJoint && !outline_.isPaired(joint); joint = outline_[joint].longest)
            body_.tail.push_back(joint);
    }

    const Skeleton& skeleton_;
    RigOutline outline_;
    LeggedBody body_;
    float longest_ = 0; ///< The longest leg, with its girdle.
};

} // namespace

std::optional<LeggedBody> findLegs(const Skeleton& skeleton, const WorldPose& standing, const SkinnedMesh* mesh) {
    return LegFinder(skeleton, standing, mesh).find();
}

} // namespace understudy
