#include "core/builtin/builtin.h"
#include "core/io/gltf/glb.h"
#include "core/math/rotation.h"
#include "tests/core/io/assimp/gltf_fixture.h"
#include "tests/support/registry.h"

#include <QtEndian>
#include <random>

namespace understudy::test {

class GlbTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    static Clip randomClip(const Skeleton& skeleton) {
        std::mt19937 random(5);
        std::normal_distribution<float> normal;
        Clip clip(restPose(skeleton), 12, 1.0 / 120);
        for (int frame = 0; frame < clip.frameCount(); ++frame) {
            for (Transform& local : clip.frame(frame))
                local.rotation = fromRotationVector({normal(random), normal(random), normal(random)});
            clip.frame(frame)[0].translation.x() += normal(random);
        }
        return clip;
    }

    std::filesystem::path exported(const Asset& asset, Clip clip, std::string_view name = "take") {
        clip.name = name;
        Diagnostics diagnostics;
        writeGlb(folder_.path("out.glb"), {.file = asset.file, .skeleton = asset.skeleton, .mesh = asset.mesh},
                 {&clip, 1}, diagnostics);
        return folder_.path("out.glb");
    }

    void checkRoundTrip(const Asset& asset, const Clip& clip) {
        const Asset back = loaded(exported(asset, clip), "take");
        QCOMPARE(back.clip.frameCount(), clip.frameCount());
        QCOMPARE(back.clip.frameTime(), clip.frameTime());
        QCOMPARE(back.skeleton.size(), asset.skeleton.size());
        for (int frame = 0; frame < clip.frameCount(); ++frame) {
            const WorldPose wanted = toWorld(asset.skeleton, clip.frame(frame));
            const WorldPose found = toWorld(back.skeleton, back.clip.frame(frame));
            for (JointIndex j = 0; j < asset.skeleton.size(); ++j)
                for (const Vec3& point : {Vec3(0, 0, 0), Vec3(0.1F, 0, 0), Vec3(0, 0, 0.1F)})
                    QVERIFY(isNear(found[back.skeleton.find(asset.skeleton[j].name)] * point, wanted[j] * point));
        }
    }

    static QJsonObject jsonOf(const std::filesystem::path& glb) {
        const std::string bytes = bytesOf(glb);
        return QJsonDocument::fromJson({bytes.data() + 20, qFromLittleEndian<qint32>(bytes.data() + 12)}).object();
    }

private slots:
    void writesAWholeCharacter() {
        const Asset walk = builtinAsset("walk").value();
        checkRoundTrip(walk, walk.clip);
        const MeshPart back = loaded(folder_.path("out.glb")).mesh->parts.at(0);
        const MeshPart& part = walk.mesh->parts[0];
        QCOMPARE(back.material.baseColour, part.material.baseColour);
        QCOMPARE(back.triangles.size(), part.triangles.size());
        for (std::size_t t = 0; t < part.triangles.size(); t += 97) {
            QVERIFY(isNear(back.positions[back.triangles[t][0]], part.positions[part.triangles[t][0]]));
            QCOMPARE(back.weights[back.triangles[t][0]].joints[0], part.weights[part.triangles[t][0]].joints[0]);
        }
    }

    void writesABareSkeleton() {
        Asset bare = builtinAsset("average").value();
        bare.mesh.reset();
        checkRoundTrip(bare, randomClip(bare.skeleton));
        QVERIFY(loaded(exported(bare, {})).clip.empty());
    }

    void writesTexturesAndProps() {
        Asset asset = loaded(fixture("characters/arm.gltf"));
        asset.file = "arm.fbx";
        const Asset back = loaded(exported(asset, {}));
        QCOMPARE(back.mesh->parts.size(), 2U);
        QCOMPARE(back.mesh->textures.at(0).bytes, asset.mesh->textures.at(0).bytes);
    }

    void keepsAllOfTheUsersFile() {
        ArmGltf arm;
        arm.extract("buffers", "arm.bin", "arm.bin");
        arm.extract("images", "arm.png", "arm.png");
        const Asset asset = loaded(arm.save());
        checkRoundTrip(asset, randomClip(asset.skeleton));
        const std::filesystem::path out = exported(asset, randomClip(asset.skeleton), "slide");
        for (const char* key : {"nodes", "meshes", "materials", "skins", "extensions", "extensionsUsed", "scenes"})
            QCOMPARE(jsonOf(out)[key], arm.json[key].toVariant().toJsonValue());
        const Asset back = loaded(out, "slide");
        QCOMPARE(back.clipNames, (std::vector<std::string>{"slide", "hop", "turn", "ease", "slide_2"}));
        QCOMPARE(back.clip.frameCount(), 31);
        QCOMPARE(back.mesh->textures.at(0).bytes, asset.mesh->textures.at(0).bytes);
        VERIFY_CONTAINS(errorOf([&] { exported(back, back.clip); }), "input");
    }

    void animatesMirroredScaledAndMatrixNodes() {
        ArmGltf arm;
        arm.set("nodes", 0, "scale", QJsonArray{0.01, -0.01, 0.01});
        arm.set("nodes", 4, "scale", QJsonArray{2, 2, -2});
        arm.set("nodes", 2, "translation", QJsonValue::Undefined);
        arm.set("nodes", 2, "matrix", QJsonArray{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 20, 1});
        const Asset asset = loaded(arm.save());
        checkRoundTrip(asset, randomClip(asset.skeleton));
        QVERIFY(!jsonOf(folder_.path("out.glb"))["nodes"].toArray()[2].toObject().contains("matrix"));
    }

    void keepsTheFilesOwnUnits() {
        const Asset asset = loaded(fixture("characters/arm.gltf"));
        std::vector<Joint> joints = asset.skeleton.joints();
        for (Joint& joint : joints)
            joint.rest.translation /= 100;
        const Asset small{asset.file, Skeleton(joints)};
        const Asset back = loaded(exported(small, Clip(restPose(small.skeleton), 2, 0.1)), "take");
        QVERIFY(isNear(toWorld(back.skeleton, back.clip.frame(1)).position(4), {0.75F, 1.5F, 0}));
    }
};

UNDERSTUDY_TEST(GlbTest)

} // namespace understudy::test

#include "glb_test.moc"
