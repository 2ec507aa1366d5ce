#include "core/io/assimp/import.h"

#include "core/base/isolation.h"
#include "core/io/assimp/reply.h"
#include "core/io/assimp/rig.h"

namespace understudy {
namespace {

using imported::Reply;
using SceneReader = std::function<void(const imported::Scene&, Reply&, Diagnostics&)>;

std::string answer(const std::filesystem::path& file, const SceneReader& read) {
    Reply reply;
    Diagnostics diagnostics;
    try {
        read(imported::readScene(file, diagnostics), reply, diagnostics);
    } catch (const Error& error) {
        reply.failure = error.cause();
    } catch (const std::bad_alloc&) {
        reply.failure = "it asks for far more memory than a file of its size should; export it again";
    }
    reply.diagnostics = diagnostics.all();
    return imported::packReply(reply);
}

imported::Rig describeCharacter(const imported::Scene& scene, Reply& found, Diagnostics& said) {
    imported::Rig rig = imported::findRig(scene, said);
    found.joints = rig.skeleton.joints();
    found.clipNames = imported::animationNames(scene);
    found.mesh = imported::boundMeshes(scene, rig, said);
    for (const Role role : allOf<Role>())
        if (const JointIndex joint = scene.gltf ? rig.skeleton.find(scene.gltf->roles[role]) : noJoint; joint >= 0)
            found.roles.set(role, joint);
    return rig;
}

std::string answerWithCharacter(const std::filesystem::path& file, std::string_view clipName) {
    return answer(file, [&](const imported::Scene& scene, Reply& found, Diagnostics& said) {
        const imported::Rig rig = describeCharacter(scene, found, said);
        found.clips.push_back(imported::sampleAnimation(scene, rig, clipName, said));
    });
}

std::string answerWithAnimations(const std::filesystem::path& file, std::string_view /*clipName*/) {
    return answer(file, [](const imported::Scene& scene, Reply& found, Diagnostics& said) {
        const imported::Rig rig = describeCharacter(scene, found, said);
        for (const std::string& name : found.clipNames) {
            try {
                found.clips.push_back(imported::sampleAnimation(scene, rig, name, said));
            } catch (const Error& error) {
                said.warn({scene.file}, "animation '" + name + "' cannot be read: " + error.cause());
                found.clips.emplace_back().name = name;
            }
        }
    });
}

std::string answerWithMesh(const std::filesystem::path& file, std::string_view /*clipName*/) {
    return answer(file, [](const imported::Scene& scene, Reply& found, Diagnostics& said) {
        found.mesh = imported::looseMeshes(scene, said);
    });
}

const IsolatedReader characterReader("character", answerWithCharacter);
const IsolatedReader animationsReader("animations", answerWithAnimations);
const IsolatedReader meshReader("mesh", answerWithMesh);

Reply readIsolated(const IsolatedReader& reader, const std::filesystem::path& file, std::string_view clipName,
                   Diagnostics& diagnostics) {
    Reply reply = imported::unpackReply(reader.run(file, clipName, allowanceFor(file)));
    if (!reply.failure.empty())
        throw Error({file}, reply.failure);
    for (Diagnostic& entry : reply.diagnostics)
        diagnostics.add({entry.severity, {file}, std::move(entry.message)});
    return reply;
}

Asset assetOfReply(const std::filesystem::path& file, Reply reply) {
    Asset asset{file, Skeleton(std::move(reply.joints), {0.01, UpAxis::Y}), {}, std::move(reply.clipNames)};
    if (!reply.mesh.parts.empty())
        asset.mesh = std::make_shared<SkinnedMesh>(std::move(reply.mesh));
    if (reply.roles.has(Role::Hips))
        asset.roles = reply.roles;
    asset.inCoreSpace = true;
    return asset;
}

} // namespace

Asset importCharacter(const std::filesystem::path& file, std::string_view clipName, Diagnostics& diagnostics) {
    Reply reply = readIsolated(characterReader, file, clipName, diagnostics);
    Clip clip = std::move(reply.clips.at(0));
    Asset asset = assetOfReply(file, std::move(reply));
    asset.clip = std::move(clip);
    return asset;
}

Asset importAnimations(const std::filesystem::path& file, std::vector<Clip>& clips, Diagnostics& diagnostics) {
    Reply reply = readIsolated(animationsReader, file, {}, diagnostics);
    clips = std::move(reply.clips);
    return assetOfReply(file, std::move(reply));
}

SkinnedMesh importMesh(const std::filesystem::path& file, Diagnostics& diagnostics) {
    Reply reply = readIsolated(meshReader, file, {}, diagnostics);
    if (reply.mesh.parts.empty())
        throw Error({file}, "it holds no triangles; export the mesh with its faces");
    return std::move(reply.mesh);
}

} // namespace understudy
