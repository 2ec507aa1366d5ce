#include "core/solve/fingers_scene.h"

namespace understudy {
namespace {

// Metres, of an adult's hand: a ball that holds the fingers in any pose, with room for what they nearly touch.
constexpr float wristToKnuckles = 0.09F;
constexpr float fingersReach = 0.12F;

Ball reachOfFingers(const Character& character, const Hand& hand, const WidePose& world) {
    const Vec3 knuckles =
        character.reference.world.position(hand.wrist) + Vec3(sideSign(hand.side) * wristToKnuckles * hand.scale, 0, 0);
    return {world[hand.wrist] * (character.reference.world[hand.wrist].inverse() * knuckles),
            fingersReach * hand.scale};
}

WideVec3 offsetFrom(const FingerBone& bone, const WideVec3& point) {
    const WideVec3 along = bone.to - bone.from;
    const WideFloat share = (point - bone.from).dot(along) / max(along.squaredNorm(), 1e-12F);
    return point - bone.from - along * clamp(share, 0, 1);
}

} // namespace

FingerScene::FingerScene(const FingerJob& job) : job_(job) {
    for (const Actor* actor : job.actor.neighbours) {
        own_ = actor == &job.actor ? bodies_.size() : own_;
        bodies_.push_back({{}, PosedProxy(actor->body)});
    }
}

void FingerScene::place(const Bundle& frames) {
    frames_ = frames;
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        const Actor& actor = *job_.actor.neighbours[i];
        toWorld(actor.target.character.skeleton, actor.result.clip, frames, bodies_[i].world);
        bodies_[i].proxy.place(bodies_[i].world);
    }
}

template <class Thing>
void FingerScene::add(std::vector<Chosen<Thing>>& chosen, const Thing& thing, const WideMask& lanes) {
    if (anyLane(lanes))
        chosen.push_back({thing, lanes});
    anything_ = anything_ || lanes;
}

WideMask FingerScene::choose(Side side, const Obstacles& wanted) {
    shells_.clear();
    bones_.clear();
    meshes_.clear();
    vectorised([&] {
        const Ball reach = reachOfFingers(job_.character(), job_.hands[side], world());
        anything_ = floor_ = reach.centre.y - job_.character().floor <= reach.radius;
        chooseShells(side, wanted, reach);
        chooseFingers(job_.hands[side == Side::Left ? Side::Right : Side::Left], wanted.otherHand, reach);
        const auto chooseMesh = [&](const MeshObstacle& mesh) {
            add(meshes_, mesh, mesh.nearest(reach.centre, reach.radius, true).found);
        };
        for (const PropBody& prop : job_.scenery.props)
            chooseMesh(MeshObstacle(prop.mesh, prop.placeAt(frames_)));
        if (job_.scenery.scene)
            chooseMesh(MeshObstacle(job_.scenery.scene->mesh));
    });
    return anything_;
}

void FingerScene::chooseShells(Side side, const Obstacles& wanted, const Ball& reach) {
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        const PosedProxy& proxy = bodies_[i].proxy;
        for (int s = 0; s < proxy.body().size(); ++s) {
            const Segment& segment = proxy.body()[s];
            const bool ofArm = i == own_ && (segment.limb == static_cast<int>(Limb::LeftArm) ||
                                             segment.limb == static_cast<int>(Limb::RightArm));
            const WidePosedShell* shell = proxy.shell(s);
            if (shell == nullptr ||
                (ofArm && segment.limb == static_cast<int>(armOf(side)) && segment.kind != SegmentKind::Upper))
                continue;
            const WideMask near = (ofArm && segment.kind == SegmentKind::End ? wanted.otherHand : wanted.skin) &&
                                  shell->mayReach(reach.centre, reach.radius);
            if (anyLane(near))
                add(shells_, shell, shell->nearest(reach.centre, reach.radius, near).found);
        }
    }
}

void FingerScene::chooseFingers(const Hand& hand, const WideMask& lanes, const Ball& reach) {
    const WidePose& pose = world();
    for (const FingerChain& finger : hand.fingers)
        for (std::size_t i = 0; i < finger.joints.size(); ++i) {
            const FingerBone bone{pose.position(finger.joints[i]),
                                  i + 1 < finger.joints.size() ? pose.position(finger.joints[i + 1])
                                                               : tipOf(finger, pose),
                                  finger.radius};
            add(bones_, bone, lanes && offsetFrom(bone, reach.centre).norm() < reach.radius);
        }
}

ObstacleHit FingerScene::nearest(const WideVec3& pointWorld, const WideFloat& range, const WideMask& lanes) const {
    return vectorised([&] {
        ObstacleHit best;
        for (const auto& [shell, near] : shells_)
            if (const WideSkinHit hit = shell->nearest(pointWorld, range, lanes && near))
                best.keepNearer({hit.found, hit.skin.normal, hit.distance});
        for (const auto& [bone, near] : bones_) {
            const WideVec3 offset = offsetFrom(bone, pointWorld);
            const WideFloat distance = offset.norm() - bone.radius;
            if (const WideMask found = lanes && near && distance <= range; anyLane(found))
                best.keepNearer({found, directionOr(offset, {0, 1, 0}), distance});
        }
        for (const auto& [mesh, near] : meshes_)
            best.keepNearer(mesh.nearest(pointWorld, range, lanes && near));
        const WideFloat height = pointWorld.y - job_.character().floor;
        best.keepNearer({lanes && floor_ && height <= range, {0, 1, 0}, height});
        return best;
    });
}

} // namespace understudy
