#include "core/surface/body_surface.h"

#include "core/surface/mesh_fit.h"
#include "core/surface/motion_bounds.h"
#include "core/surface/proportions.h"

namespace understudy {

std::string_view partName(BodyPart part) {
    for (const Capsule capsule : allOf<Capsule>())
        if (partOf(capsule) == part)
            return capsuleName(capsule);
    return part == BodyPart::Head ? "head" : "trunk";
}

bool canHaveSurface(const Character& character) {
    const auto whole = [&](const LimbRoles& limb) {
        const RoleMap& roles = character.roles;
        const auto above = [&](Role a, Role b) {
            return roles[a] != roles[b] && character.skeleton.isAncestor(roles[a], roles[b]);
        };
        return above(limb.upper, limb.lower) && above(limb.lower, limb.end);
    };
    return character.roles.has(Role::Hips) && std::all_of(limbRoles.begin(), limbRoles.end(), whole) &&
           rigOf(character);
}

BodySurface makeSurface(const Character& character, const Clip& motion) {
    if (!canHaveSurface(character))
        throw Error({character.file}, "a body surface needs hips, and two arms and two legs of three joints each; "
                                      "check which joints were found for those");
    if (character.mesh)
        return fitSurface(character);
    BodySurface surface = proportionalSurface(character);
    boundByMotion(surface, character, motion);
    return surface;
}

BodySurface transferSurface(const Character& performer, const BodySurface& surface, const Character& character) {
    const float scale = bodyScale(character) / bodyScale(performer);
    const auto move = [&](Vec3& point, Role anchor) {
        point = midway(character, anchor) + (point - midway(performer, anchor)) * scale;
    };
    const auto follow = [&](Vec3& point, Role anchor) {
        point = character.referencePosition(anchor) + (point - performer.referencePosition(anchor)) * scale;
    };
    // Two rigs of one person agree on the shoulders and hip joints, but seldom on the spine's or the head's joints.
    BodySurface moved = surface;
    moved.proxy.clear();
    move(moved.parts[BodyPart::Trunk].start, Role::LeftUpperLeg);
    move(moved.parts[BodyPart::Trunk].end, Role::LeftUpperArm);
    move(moved.parts[BodyPart::Head].start, Role::LeftUpperArm);
    move(moved.parts[BodyPart::Head].end, Role::LeftUpperArm);
    for (const Capsule capsule : allOf<Capsule>()) {
        follow(moved.parts[partOf(capsule)].start, capsuleRoles(capsule).from);
        follow(moved.parts[partOf(capsule)].end, capsuleRoles(capsule).to);
    }
    for (Shell& shell : moved.parts)
        scaleRadii(shell, scale);
    for (const Side side : allOf<Side>()) {
        Palm& palm = moved.palms[side];
        follow(palm.centre, onSide(Role::LeftHand, side));
        palm = {palm.centre, palm.thickness * scale, palm.halfWidth * scale, palm.length * scale};
        Sole& sole = moved.soles[side];
        for (Vec3* point : {&sole.heel, &sole.ball, &sole.tip}) {
            follow(*point, onSide(Role::LeftFoot, side));
            point->y() = 0;
        }
        sole.halfWidth *= scale;
    }
    for (const Landmark landmark : allOf<Landmark>()) {
        const BodyPart part = partOf(landmark);
        moved.landmarks[landmark] =
            pointAt(moved.parts[part], ShellAxis(surface.parts[part]).locate(surface.landmarks[landmark]));
    }
    return moved;
}

} // namespace understudy
