#include "core/io/gltf/glb_scene.h"

#include "core/anim/joint_scales.h"
#include "core/base/atomic_file.h"
#include "core/io/gltf/animation.h"
#include "core/io/gltf/model.h"

#include <utility>

namespace understudy {

void writeGlbScene(const std::filesystem::path& file, std::span<Take> members, const std::string& animation,
                   Diagnostics& diagnostics, std::optional<double> reduce) {
    if (std::ranges::any_of(members,
                            [](const Take& member) { return !std::ranges::all_of(member.clip.curves, isScaleCurve); }))
        diagnostics.warn({file}, "morph curves are left out of a file of several characters; export each alone to keep "
                                 "them");
    gltf::JointNodes nodes;
    gltf::Document document = gltf::parseDocument(gltf::modelGlb(members, nodes.ofJoint), file);

    // All of them are keyed as one skeleton with many roots.
    const Clip& timing = members.front().clip;
    Clip all = Clip::uninitialised(static_cast<int>(nodes.ofJoint.size()), timing.frameCount(), timing.frameTime());
    all.name = animation;
    std::vector<Joint> joints;
    for (Take& member : members) {
        const auto first = static_cast<JointIndex>(joints.size());
        std::map<std::string, std::string> numbers; // In place of the joints' names, which members may share.
        for (Joint joint : member.character.skeleton.joints()) {
            joint.parent += joint.parent == noJoint ? 0 : first;
            const std::string number = std::to_string(joints.size());
            numbers.emplace(std::exchange(joint.name, number), number);
            joints.push_back(std::move(joint));
        }
        moveScaleCurves(member.clip, numbers);
        std::ranges::copy_if(member.clip.curves, std::back_inserter(all.curves), isScaleCurve);
        for (int frame = 0; frame < all.frameCount(); ++frame)
            std::ranges::copy(member.clip.frame(frame), all.frame(frame).begin() + first);
        member.clip = {};
    }
    addAnimations(document, {.skeleton = Skeleton(std::move(joints))}, nodes, {&all, 1}, reduce);
    all = {};
    writeFile(file, gltf::toGlb(document));
}

} // namespace understudy
