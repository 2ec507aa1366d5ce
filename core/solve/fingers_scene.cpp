#include "core/solve/fingers_scene.h"

namespace understudy {
namespace {

// Metres, of an adult's hand: a ball that holds the fingers in any pose, with room for what they nearly touch.
constexpr float wristToKnuckles = 0.09F;
constexpr float fingersReach = 0.12F;

Ball reachOfFingers(const Character& character, const Hand& hand, const WorldPose& world) {
    const Vec3 knuckles =
        character.reference.world.position(hand.wrist) + Vec3(sideSign(hand.side) * wristToKnuckles * hand.scale, 0, 0);
    return {character.carrier(hand.wrist, world) * knuckles, fingersReach * hand.scale};
}

Vec3 offsetFrom(const FingerBone& bone, const Vec3& point) {
    const Vec3 along = bone.to - bone.from;
    const float share = (point - bone.from).dot(along) / std::max(along.squaredNorm(), 1e-12F);
    return point - bone.from - along * std::clamp(share, 0.0F, 1.0F);
}

} // namespace

FingerScene::FingerScene(const FingerJob& job) : job_(job) {
    for (const Actor* actor : job.cast) {
        own_ = actor == &job.actor ? bodies_.size() : own_;
        bodies_.push_back({{}, PosedProxy(actor->body)});
    }
}

void FingerScene::place(int frame) {
    frame_ = frame;
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        toWorld(job_.cast[i]->target.character.skeleton, job_.cast[i]->result.clip.frame(frame), bodies_[i].world);
        bodies_[i].proxy.place(bodies_[i].world);
    }
}

bool FingerScene::choose(Side side, Obstacles wanted) {
    const Ball reach = reachOfFingers(job_.character(), job_.hands[side], world());
    shells_.clear();
    bones_.clear();
    meshes_.clear();
    if (wanted.skin || wanted.otherHand)
        chooseShells(side, wanted, reach);
    if (wanted.otherHand)
        chooseFingers(job_.hands[side == Side::Left ? Side::Right : Side::Left], reach);
    const auto chooseMesh = [&](const MeshObstacle& mesh) {
        if (mesh.mayReach(reach.centre, reach.radius) && mesh.nearest(reach.centre, reach.radius))
            meshes_.push_back(mesh);
    };
    for (const PropBody& prop : job_.scenery.props)
        chooseMesh(MeshObstacle(prop.mesh, prop.track[frame_]));
    if (job_.scenery.scene)
        chooseMesh(MeshObstacle(job_.scenery.scene->mesh));
    ground_.emplace(job_.character().floor);
    if (!ground_->mayReach(reach.centre, reach.radius))
        ground_.reset();
    return ground_ || !shells_.empty() || !bones_.empty() || !meshes_.empty();
}

void FingerScene::chooseShells(Side side, Obstacles wanted, const Ball& reach) {
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        const PosedProxy& proxy = bodies_[i].proxy;
        for (int s = 0; s < proxy.body().size(); ++s) {
            const Segment& segment = proxy.body()[s];
            const bool ofArm = i == own_ && (segment.limb == static_cast<int>(Limb::LeftArm) ||
                                             segment.limb == static_cast<int>(Limb::RightArm));
            if (ofArm && segment.limb == static_cast<int>(armOf(side)) && segment.kind != SegmentKind::Upper)
                continue;
            const PosedShell* shell = proxy.shell(s);
            if ((ofArm && segment.kind == SegmentKind::End ? wanted.otherHand : wanted.skin) && shell != nullptr &&
                shell->mayReach(reach.centre, reach.radius) && shell->nearest(reach.centre, reach.radius))
                shells_.push_back(shell);
        }
    }
}

void FingerScene::chooseFingers(const Hand& hand, const Ball& reach) {
    const WorldPose& pose = world();
    for (const FingerChain& finger : hand.fingers)
        for (std::size_t i = 0; i < finger.joints.size(); ++i) {
            const FingerBone bone{pose.position(finger.joints[i]),
                                  i + 1 < finger.joints.size() ? pose.position(finger.joints[i + 1]) : finger.tip(pose),
                                  finger.radius};
            if (offsetFrom(bone, reach.centre).norm() < reach.radius)
                bones_.push_back(bone);
        }
}

std::optional<ObstacleHit> FingerScene::nearest(const Vec3& pointWorld, float range) const {
    std::optional<ObstacleHit> best;
    const auto consider = [&](const Vec3& normal, float distance) {
        if (distance <= range && (!best || distance < best->distance))
            best = {normal, distance, noLink};
    };
    for (const PosedShell* shell : shells_)
        if (const std::optional<SkinHit> hit = shell->nearest(pointWorld, range))
            consider(hit->skin.normal, hit->distance);
    for (const FingerBone& bone : bones_)
        if (const Vec3 offset = offsetFrom(bone, pointWorld); offset.norm() - bone.radius <= range)
            consider(directionOr(offset, Vec3::UnitY()), offset.norm() - bone.radius);
    for (const MeshObstacle& mesh : meshes_)
        if (const std::optional<ObstacleHit> hit = mesh.nearest(pointWorld, range))
            consider(hit->normal, hit->distance);
    if (const std::optional<ObstacleHit> hit = ground_ ? ground_->nearest(pointWorld, range) : std::nullopt)
        consider(hit->normal, hit->distance);
    return best;
}

} // namespace understudy
