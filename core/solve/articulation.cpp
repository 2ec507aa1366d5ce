#include "core/solve/articulation.h"

#include "core/rig/stand_ins.h"
#include "core/solve/tuning.h"

namespace understudy {
namespace {

Link turning(JointIndex joint, Freedom freedom, JointIndex space, tuning::JointRange range) {
    Link link{{joint}, noLink, freedom, space};
    link.stiffness.head<3>().setConstant(weightFor(range.tolerance));
    link.least = -range.limit;
    link.most = range.limit;
    return link;
}

class Articulator {
public:
    Articulator(const Character& character, const Rig& rig)
        : skeleton_(character.skeleton), reference_(character.reference.world), rig_(rig) {}

    void addPelvis() {
        Link slide{{rig_.pelvis}, noLink, Freedom::Slide};
        slide.stiffness << weightFor(tuning::swayTolerance), weightFor(tuning::riseTolerance),
            weightFor(tuning::swayTolerance), 0;
        slide.stiffness /= rig_.scale * rig_.scale;
        slide.most = tuning::furthestShift * rig_.scale;
        add(slide);
    }

    void addTrunk() {
        add(turning(rig_.pelvis, Freedom::Ball, rig_.pelvis, tuning::pelvisRange));
        if (rig_.spine != noJoint)
            add(turning(rig_.spine, Freedom::Ball, rig_.pelvis, tuning::spineRange));
        if (rig_.neck != noJoint)
            add(turning(rig_.neck, Freedom::Ball, skeleton_.parent(rig_.neck), tuning::neckRange));
        // A tail gives way at its root and at its middle, so that it curves along the floor.
        for (std::size_t i = 0; i < rig_.tail.size(); i += (rig_.tail.size() + 1) / 2)
            add(turning(rig_.tail[i], Freedom::Ball, skeleton_.parent(rig_.tail[i]), tuning::tailRange));
    }

    void addLimb(const LimbChain& limb) {
        const std::vector<JointIndex>& joints = limb.joints;
        // The trunk carries the first bone's correction, so that a jittering clavicle does not swing it.
        const JointIndex trunk = skeleton_.parent(limb.clavicle == noJoint ? joints[0] : limb.clavicle);
        if (limb.clavicle != noJoint)
            addClavicle(limb, trunk);
        add(turning(joints[0], Freedom::Ball, trunk, limb.isLeg ? tuning::hipRange : tuning::shoulderRange));
        for (std::size_t i = 1; i + 1 < joints.size(); ++i) {
            Link hinge =
                hinged(joints[i], joints[i - 1], limb.hinges[i], limb.isLeg ? tuning::kneeRange : tuning::elbowRange);
            hinge.bend = Bend{joints[i - 1], joints[i + 1]};
            add(hinge);
        }
        if (joints.size() > 1)
            add(turning(limb.end(), Freedom::Ball, joints[joints.size() - 2],
                        limb.isLeg ? tuning::ankleRange : tuning::wristRange));
        if (!limb.toes.empty() && !rig_.hasPaws) { // A paw lies flat, and toes that bent would slide its skin.
            Link toes = hinged(limb.toes[0], limb.end(), limb.hinges.back(), tuning::toeRange);
            toes.joints = limb.toes;
            toes.most = tuning::toesDown;
            add(toes);
        }
    }

    std::vector<Link> links;

private:
    Link hinged(JointIndex joint, JointIndex space, const Vec3& axisReference, tuning::JointRange range) const {
        Link link = turning(joint, Freedom::Hinge, space, range);
        link.axesLocal.col(0) = reference_.rotation(space).conjugate() * axisReference;
        return link;
    }

    void addClavicle(const LimbChain& limb, JointIndex trunk) {
        const Vec3 bone = reference_.position(limb.joints[0]) - reference_.position(limb.clavicle);
        const Vec3 along = directionOr(reference_.rotation(trunk).conjugate() * bone, Vec3::UnitX());
        Link link = turning(limb.clavicle, Freedom::Swing, trunk, tuning::clavicleRange);
        link.axesLocal << along.unitOrthogonal(), along.cross(along.unitOrthogonal()), along;
        add(link);
    }

    void add(Link link) {
        if (isRigid(skeleton_[link.joints[0]]))
            return;
        link.parent = linksOfJoints(skeleton_, links, 0)[link.joints[0]];
        links.push_back(std::move(link));
    }

    const Skeleton& skeleton_;
    const WorldPose& reference_;
    const Rig& rig_;
};

} // namespace

std::vector<Link> articulate(const Character& character, const Rig& rig, const std::vector<bool>& free) {
    bool allLegs = true;
    for (int limb = 0; limb < rig.limbCount(); ++limb)
        allLegs = allLegs && (free[limb] || !rig.limbs[limb].isLeg);
    Articulator articulator(character, rig);
    if (allLegs)
        articulator.addPelvis();
    if (std::ranges::count(free, false) == 0)
        articulator.addTrunk();
    for (int limb = 0; limb < rig.limbCount(); ++limb)
        if (free[limb])
            articulator.addLimb(rig.limbs[limb]);
    return std::move(articulator.links);
}

std::vector<LinkIndex> linksOfJoints(const Skeleton& skeleton, std::span<const Link> links, LinkIndex first) {
    std::vector<LinkIndex> carriers(skeleton.size(), noLink);
    for (LinkIndex link = 0; link < std::ssize(links); ++link)
        for (const JointIndex joint : links[link].joints)
            carriers[joint] = first + link;
    for (JointIndex joint = 0; joint < skeleton.size(); ++joint)
        if (carriers[joint] == noLink && skeleton.parent(joint) != noJoint)
            carriers[joint] = carriers[skeleton.parent(joint)];
    return carriers;
}

} // namespace understudy
