#include "core/io/scene/node_skeleton.h"
#include "tests/core/io/assimp/gltf_fixture.h"
#include "tests/support/registry.h"

#include <future>
#include <random>

namespace understudy::test {

class ImportTest : public QObject {
    Q_OBJECT

    static Vec3 placeAt(const Asset& asset, int frame, JointIndex joint) {
        return toWorld(asset.skeleton, asset.clip.frame(frame)).position(joint);
    }

    static QString importFailure(const std::filesystem::path& file, std::string_view clip = {}) {
        return errorOf([&] { loaded(file, clip); }).c_str();
    }

private slots:
    void takesTheBindPoseInMetresWithYUp() {
        const Asset asset = loaded(fixture("characters/arm.gltf"));
        const std::vector<std::string> names{"hips", "spacer", "bone", "bone_2", "node_5"};
        const std::vector<Vec3> places{{0, 1, 0}, {0, 1.2F, 0}, {0, 1.5F, 0}, {0.5F, 1.5F, 0}, {0.75F, 1.5F, 0}};
        QCOMPARE(asset.skeleton.size(), 5);
        for (JointIndex j = 0; j < 5; ++j) {
            QCOMPARE(asset.skeleton[j].name, names[j]);
            QVERIFY(isNear(bindPoseOf(asset).position(j), places[j]));
        }
    }

    void aJointWithNoSkinAndAPlaceholderForItsBindPoseStaysOnItsParent() {
        using namespace imported;
        Scene scene;
        for (const char* name : {"root", "hips", "neck", "head", "hat"}) {
            const int node = static_cast<int>(scene.nodes.size());
            scene.nodes.push_back({name,
                                   node - 1,
                                   {Mat3::Identity(), Vec3(0, node > 0 ? 1 : 0, 0)},
                                   {Mat3::Identity(), Vec3::UnitY() * static_cast<float>(node)}});
        }
        const auto bound = [&](int node) { return Cluster{node, scene.nodes[node].world.inverse(), {{0, 1}}}; };
        scene.meshes.push_back({.skin = {bound(1), {2}, bound(3), {4}}});
        Diagnostics diagnostics;
        const Skeleton skeleton = findSkeleton(scene, diagnostics).skeleton;
        QVERIFY(isNear(worldTransform(skeleton, restPose(skeleton), skeleton.find("neck")).translation, {0, 2, 0}));
        QVERIFY(isNear(worldTransform(skeleton, restPose(skeleton), skeleton.find("hat")).translation, {0, 4, 0}));
    }

    void readsSkinsPropsAndMaterials() {
        const Asset asset = loaded(fixture("characters/arm.gltf"));
        QCOMPARE(asset.mesh->parts.size(), 2U);
        const MeshPart& skin = asset.mesh->parts[0];
        QVERIFY(isNear(skin.positions[1], {0.75F, 1.5F, 0}) && isNear(skin.normals[1], Vec3::UnitZ()));
        QVERIFY(skin.uvs[1].isApprox(Vec2(1, 0.25F)));
        QCOMPARE(skin.weights[2].joints[0], 2);
        QCOMPARE(skin.weights[2].weights[0], 0.75F);
        QCOMPARE(skin.material.baseColour[1], 0.25F);
        QCOMPARE(asset.mesh->textures.at(skin.material.texture.index).mimeType, "image/png");
        const MeshPart& sword = asset.mesh->parts[1];
        QVERIFY(sword.rigidProp && !skin.rigidProp && sword.weights[0].joints[0] == 4);
        QVERIFY(isNear(sword.positions[2], {0.8F, 1.6F, 0}));
    }

    void samplesEachKindOfCurve() {
        const std::filesystem::path file = fixture("characters/arm.gltf");
        const Asset longest = loaded(file);
        QCOMPARE(longest.clipNames, (std::vector<std::string>{"slide", "hop", "turn", "ease"}));
        QCOMPARE(longest.clip.frameCount(), 61);
        QVERIFY(isNear(placeAt(longest, 60, 4), {0, 1.5F, -0.75F}));
        QVERIFY(isNear(placeAt(loaded(file, "slide"), 6, 0), {0, 1, 0.4F}));
        QVERIFY(isNear(placeAt(loaded(file, "HOP"), 29, 0), {0, 1, 0}));
        QVERIFY(isNear(placeAt(loaded(file, "hop"), 30, 0), {0, 1, 2}));
        QVERIFY(isNear(placeAt(loaded(file, "ease"), 6, 0), {0, 1, 2 * smoothStep(0, 1, 0.2F)}));
        QVERIFY(importFailure(file, "run").contains("slide, hop, turn, ease"));
    }

    void readsQuantisedWeights() {
        ArmGltf arm;
        const auto append = [&](const char* list, const QJsonObject& entry) {
            QJsonArray all = arm.json[list].toArray();
            all.append(entry);
            arm.json[list] = all;
            return all.size() - 1;
        };
        arm.folder.write("weights.bin", {"\xff\0\0\0\xff\0\0\0\x33\xcc\0\0", 12});
        const qsizetype buffer = append("buffers", {{"uri", "weights.bin"}, {"byteLength", 12}});
        arm.set("accessors", 3, "bufferView", append("bufferViews", {{"buffer", buffer}, {"byteLength", 12}}));
        arm.set("accessors", 3, "componentType", 5121);
        arm.set("accessors", 3, "normalized", true);
        QCOMPARE(loaded(arm.save()).mesh->parts[0].weights[2].weights[0], 0.8F);
    }

    void readsASkinWithoutBindMatrices() {
        ArmGltf arm;
        arm.set("skins", 0, "inverseBindMatrices", QJsonValue::Undefined);
        QCOMPARE(loaded(arm.save()).skeleton.size(), 5);
    }

    void takesRolesFromEitherVrm() {
        ArmGltf arm;
        const auto withBones = [&](const char* extension, const QJsonValue& bones) {
            arm.json["extensions"] =
                QJsonObject{{extension, QJsonObject{{"humanoid", QJsonObject{{"humanBones", bones}}}}}};
            return loaded(arm.save("arm.VRM")).roles.value();
        };
        const RoleMap old = withBones("VRM", QJsonArray{QJsonObject{{"bone", "hips"}, {"node", 1}},
                                                        QJsonObject{{"bone", "leftThumbProximal"}, {"node", 5}}});
        QCOMPARE(old[Role::LeftThumbMetacarpal], 4);
        const RoleMap current = withBones("VRMC_vrm", QJsonObject{{"hips", QJsonObject{{"node", 1}}},
                                                                  {"leftThumbProximal", QJsonObject{{"node", 5}}}});
        QCOMPARE(current[Role::LeftThumbProximal], 4);
    }

    void readsColladaInInchesWithZUp() {
        const Asset asset = loaded(fixture("characters/leg.dae"));
        QCOMPARE(asset.skeleton.size(), 2);
        QVERIFY(isNear(bindPoseOf(asset).position(1), {0, 0.508F, 0}));
        QVERIFY(isNear(asset.mesh->parts[0].positions[2], {0.254F, 0.508F, 0}));
        QCOMPARE(asset.mesh->parts[0].weights[2].weights[0], 1.0F);
    }

    void readsAnFbxLikeItsGlb() {
        REQUIRE_SHARED_DATA();
        const Asset fbx = loaded(sharedData("bodies/lanky.fbx"));
        const Asset glb = loaded(sharedData("bodies/lanky.glb"));
        QCOMPARE(fbx.skeleton.size(), glb.skeleton.size());
        QCOMPARE(fbx.mesh->parts[0].positions.size(), glb.mesh->parts[0].positions.size());
        for (JointIndex j = 0; j < glb.skeleton.size(); ++j)
            QVERIFY(
                isNear(bindPoseOf(fbx).position(fbx.skeleton.find(glb.skeleton[j].name)), bindPoseOf(glb).position(j)));
    }

    void readsAnUnriggedMesh() {
        const Scratch folder;
        const std::filesystem::path file =
            folder.write("quad.obj", "v 0 0 0\nv 2 .0 0\nv .2e1\t.2e1 -.0\nv 0 2 0\nf 1 2 3 4\n");
        Diagnostics diagnostics;
        const SkinnedMesh mesh = importMesh(file, diagnostics);
        QCOMPARE(mesh.parts.at(0).triangles.size(), 2U);
        QVERIFY(isNear(mesh.parts[0].normals[0], Vec3::UnitZ()));
        QVERIFY(importFailure(file).contains("no skin"));
    }

    void followsEscapedPathsAndNamesWhatIsMissing() {
        ArmGltf arm;
        arm.extract("buffers", "données 1.bin", "donn%C3%A9es%201.bin");
        arm.extract("images", "a b.png", "a%20b.png");
        QCOMPARE(loaded(arm.save()).mesh->textures.size(), 1U);

        std::filesystem::remove(arm.folder.path("a b.png"));
        Diagnostics diagnostics;
        QCOMPARE(importCharacter(arm.save(), "", diagnostics).mesh->parts[0].material.texture.index, -1);
        QVERIFY(diagnostics.warnings().at(0).find("a b.png") != std::string::npos);
        arm.set("buffers", 0, "uri", "lost.bin");
        QVERIFY(importFailure(arm.save()).contains("lost.bin' is missing"));
    }

    void namesTheDamage() {
        ArmGltf arm;
        arm.set("nodes", 6, "children", QJsonArray{0});
        QVERIFY(importFailure(arm.save()).contains("ancestor"));
        QVERIFY(importFailure(arm.folder.write("a.glb", {"glTF\2\0\0\0\xff\0\0\0\xff\0\0\0JSON{", 21}))
                    .contains("cut short"));
        QVERIFY(importFailure(arm.folder.write("b.gltf", "{\"asset\": 3")).contains("b.gltf"));
        QVERIFY(importFailure(arm.folder.write("c.fbx", "not a model")).contains("damaged"));
        QVERIFY(importFailure(arm.folder.write("d.dae", "")).contains("empty"));
    }

    void survivesRandomDamage() {
        const Scratch folder;
        std::mt19937 random(3);
        int refused = 0;
        for (const char* name : {"characters/arm.gltf", "characters/leg.dae"}) {
            for (int trial = 0; trial < 60; ++trial) {
                std::string bytes = bytesOf(fixture(name));
                for (char& byte : bytes)
                    if (byte >= '0' && byte <= '9' && random() % 100 == 0)
                        byte = static_cast<char>('0' + random() % 10);
                const QString failure = importFailure(folder.write(name, bytes));
                QVERIFY2(failure == "no error" || failure.contains(name), qPrintable(failure));
                refused += failure == "no error" ? 0 : 1;
            }
        }
        QVERIFY(refused > 10);
    }

    void importsOnSeveralThreadsAtOnce() {
        std::vector<std::future<int>> jobs(8);
        for (std::future<int>& job : jobs)
            job = std::async(std::launch::async, [] { return loaded(fixture("characters/arm.gltf")).skeleton.size(); });
        for (std::future<int>& job : jobs)
            QCOMPARE(job.get(), 5);
    }
};

UNDERSTUDY_TEST(ImportTest)

} // namespace understudy::test

#include "import_test.moc"
