#include "core/anim/unique_names.h"
#include "core/builtin/builtin.h"
#include "core/io/fbx/fbx_writer.h"
#include "core/io/fbx/objects.h"
#include "core/math/rotation.h"
#include "tests/core/io/assimp/fbx_fixture.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy::test {

class FbxWriterTest : public QObject {
    Q_OBJECT

    Scratch folder_;

    static Character characterOf(const Asset& asset) {
        return {.file = asset.file, .skeleton = asset.skeleton, .mesh = asset.mesh};
    }

    static Clip tumbling(const Skeleton& skeleton, std::string name, double frameTime = 1.0 / 60) {
        std::mt19937 random(name.size());
        std::normal_distribution<float> normal;
        Clip clip(restPose(skeleton), 12, frameTime);
        clip.name = std::move(name);
        for (int frame = 0; frame < clip.frameCount(); ++frame) {
            for (Transform& local : clip.frame(frame))
                local.rotation = fromRotationVector({normal(random), normal(random), normal(random)});
            clip.frame(frame)[0].translation.x() += normal(random);
        }
        return clip;
    }

    std::filesystem::path written(const Asset& asset, const std::vector<Clip>& clips, const FbxOptions& options = {}) {
        const Character character = characterOf(asset);
        Diagnostics diagnostics;
        writeFbx(folder_.path("out.fbx"), std::array{FbxPerformer{character, clips}}, diagnostics, options);
        return folder_.path("out.fbx");
    }

    static bool plays(const std::filesystem::path& file, const Skeleton& skeleton, const Clip& clip,
                      const std::string& suffix = "") {
        const Asset back = loaded(file, clip.name);
        bool same =
            back.clip.frameCount() == clip.frameCount() && qFuzzyCompare(back.clip.frameTime(), clip.frameTime());
        for (int frame = 0; same && frame < clip.frameCount(); ++frame) {
            const WorldPose wanted = toWorld(skeleton, clip.frame(frame));
            const WorldPose found = toWorld(back.skeleton, back.clip.frame(frame));
            for (JointIndex j = 0; j < skeleton.size(); ++j)
                for (const Vec3& point : {Vec3(0, 0, 0), Vec3(0.1F, 0, 0), Vec3(0, 0, 0.1F)})
                    same = same && isNear(found.joints.at(back.skeleton.find(skeleton[j].name + suffix)) * point,
                                          wanted[j] * point);
        }
        return same;
    }

    static std::size_t countOf(const std::filesystem::path& file, std::string_view type) {
        const fbx::Document document = fbx::parseDocument(bytesOf(file), file);
        return fbx::ObjectGraph(document).all(type).size();
    }

    static float largestKeyStep(const std::filesystem::path& file) {
        const fbx::Document document = fbx::parseDocument(bytesOf(file), file);
        float largest = 0;
        for (const fbx::Record& object : document.root["Objects"].children) {
            const std::vector<float> values = fbx::numbersOf<float>(object["KeyValueFloat"].value());
            for (std::size_t key = 1; key < values.size(); ++key)
                largest = std::max(largest, std::abs(values[key] - values[key - 1]));
        }
        return largest;
    }

    /// Three turns of the first joint about `axis`, at 5 degrees a frame, after `before`.
    static Clip spinning(const Skeleton& skeleton, const Quat& before, const Vec3& axis) {
        Clip clip(restPose(skeleton), 217, 1.0 / 30);
        clip.name = "spin";
        for (int frame = 0; frame < clip.frameCount(); ++frame)
            clip.frame(frame)[0].rotation = rotationAbout(axis, radians(5) * static_cast<float>(frame)) * before;
        return clip;
    }

private slots:
    void writesATakeForEachClip() {
        const Asset body = builtinAsset("average").value();
        const std::vector clips{tumbling(body.skeleton, "a::b \"é\""), tumbling(body.skeleton, "slow", 1 / 12.5)};
        const std::filesystem::path file = written(body, clips);
        QCOMPARE(loaded(file).skeleton.size(), body.skeleton.size());
        for (const Clip& clip : clips)
            QVERIFY(plays(file, body.skeleton, clip));
        const std::string bytes = bytesOf(file);
        QVERIFY(bytesOf(written(body, clips)) == bytes);
    }

    void opensWhatAnEarlierVersionWrote() {
        const Asset asset = loaded(fixture("fbx/written_v1.fbx"));
        QCOMPARE(asset.mesh->parts.size(), 2U);
        QCOMPARE(asset.clip.frameTime(), 0.25);
        QVERIFY(isNear(placeInFrame(asset, 1, "hips"), {0, 1, 0.5F}));
    }

    void writesSkinsPropsAndTextures() {
        const Asset arm = loaded(fixture("characters/arm.gltf"));
        const Asset back = loaded(written(arm, {Clip()}));
        QVERIFY(back.clip.empty());
        QCOMPARE(back.mesh->textures.at(0).bytes, arm.mesh->textures.at(0).bytes);
        QCOMPARE(back.mesh->parts.size(), 2U);
        for (std::size_t i = 0; i < 2; ++i) {
            const MeshPart& wanted = arm.mesh->parts[i];
            const MeshPart& found = back.mesh->parts[i];
            QCOMPARE(found.rigidProp, wanted.rigidProp);
            for (std::size_t corner = 0; corner < 3; ++corner) {
                const std::uint32_t a = found.triangles.at(0)[corner];
                const std::uint32_t b = wanted.triangles[0][corner];
                QVERIFY(isNear(found.positions[a], wanted.positions[b]) && isNear(found.normals[a], wanted.normals[b]));
                QVERIFY(wanted.uvs.empty() || found.uvs.at(a) == wanted.uvs[b]);
                QCOMPARE(found.weights[a].joints, wanted.weights[b].joints);
                QCOMPARE(found.weights[a].weights[0], wanted.weights[b].weights[0]);
            }
        }
    }

    void writesBlendShapesAndOtherCurves() {
        Asset arm = loaded(fixture("fbx/arm.fbx"));
        arm.file = "arm.dae";
        arm.clip.curves.push_back({"effort", std::vector<float>(25, 3)});
        const Asset back = loaded(written(arm, {arm.clip}));
        const MorphTarget& morph = back.mesh->parts.at(0).morphs.at(0);
        QCOMPARE(morph.name, "bulge");
        QCOMPARE(std::ranges::count_if(morph.offsets, [](const Vec3& one) { return isNear(one, {0, 0, 0.1F}); }), 1);
        QCOMPARE(back.clip.curves.at(0).values[6], 0.25F);
        QVERIFY(back.clip.curves.at(1) == arm.clip.curves[1]);
    }

    void anglesNeverFlip() {
        Asset arm = loaded(fixture("fbx/arm.fbx"));
        const auto largestStep = [&](const Quat& before, const Vec3& axis) {
            const Clip clip = spinning(arm.skeleton, before, axis);
            const std::filesystem::path file = written(arm, {clip}, {.animationOnly = true});
            return plays(file, arm.skeleton, clip) ? largestKeyStep(file) : HUGE_VALF;
        };
        // The user's nodes keep their order of rotations, through gimbal lock and within it.
        QVERIFY(largestStep(Quat::Identity(), Vec3::UnitY()) < 5.1F);
        QVERIFY(largestStep(rotationAbout(Vec3::UnitY(), pi / 2), Vec3::UnitZ()) < 5.1F);
        QVERIFY(largestStep(rotationAbout(Vec3::UnitY(), -pi / 2), Vec3::UnitZ()) < 5.1F);
        // New nodes get an order that stays clear of it.
        arm.file = "arm.dae";
        QVERIFY(largestStep(rotationAbout(Vec3::UnitZ(), radians(3)), Vec3::UnitY()) < 5.1F);
    }

    void animatesTheUsersNodesAsTheyAre() {
        ArmFbx arm;
        arm.set("settings", "UnitScaleFactor", "2.54", "double");
        arm.set("hips", "Lcl Scaling", "-2,2,2");
        arm.set("arm", "InheritType", "2", "enum");
        arm.set("arm", "RotationOrder", "3", "enum");
        for (const char* property : {"PreRotation", "PostRotation", "RotationPivot", "ScalingOffset"})
            arm.set("arm", property, "10,20,30");
        const Asset asset = loaded(arm.save());
        const Clip clip = tumbling(asset.skeleton, "tumble");
        const std::filesystem::path file = written(asset, {clip});
        QVERIFY(plays(file, asset.skeleton, clip));
        QVERIFY(plays(file, asset.skeleton, asset.clip));
        QCOMPARE(countOf(file, "Model"), 5U);
    }

    void keepsReplacesOrDropsTheUsersTakes() {
        const Asset arm = loaded(fixture("fbx/arm.fbx"));
        const Clip clip = tumbling(arm.skeleton, "raise");
        QCOMPARE(loaded(written(arm, {clip})).clipNames, (std::vector<std::string>{"raise", "raise_2"}));
        const std::filesystem::path file =
            written(arm, {clip}, {[](const std::string& name) { return name == "raise"; }});
        QCOMPARE(loaded(file).clipNames.size(), 1U);
        QVERIFY(plays(file, arm.skeleton, clip));
        QCOMPARE(countOf(file, "AnimationCurve"), 3 * 6U);
        VERIFY_CONTAINS(errorOf([&] { written(loaded(file), {clip}); }), "input");
    }

    void embedsLinkedImages() {
        ArmFbx arm;
        const Texture image = loaded(arm.save()).mesh->textures.at(0);
        arm.text = replaced(arm.text, "Content:", ";");
        arm.folder.write("paint.png", std::string(image.bytes.begin(), image.bytes.end()));
        const Asset asset = loaded(arm.save());
        QCOMPARE(loaded(written(asset, {})).mesh->textures.at(0).bytes, image.bytes);
        arm.folder.write("paint.png", "a private note");
        QVERIFY(bytesOf(written(asset, {})).find("private") == std::string::npos);
    }

    void writesTheAnimationAlone() {
        for (const char* name : {"fbx/arm.fbx", "characters/arm.gltf"}) {
            const Asset arm = loaded(fixture(name));
            const Clip clip = tumbling(arm.skeleton, "tumble");
            const std::filesystem::path file = written(arm, {clip}, {.animationOnly = true});
            QVERIFY(plays(file, arm.skeleton, clip));
            QCOMPARE(countOf(file, "Geometry") + countOf(file, "Video") + countOf(file, "Deformer"), 0U);
            QCOMPARE(countOf(file, "AnimationStack"), 1U);
        }
    }

    void putsSeveralCharactersInOneScene() {
        const Asset arm = loaded(fixture("fbx/arm.fbx"));
        const Character character = characterOf(arm);
        Clip other = tumbling(arm.skeleton, "other");
        Clip first = tumbling(arm.skeleton, "duet");
        first.curves.push_back({"bulge", std::vector<float>(12, 1)});
        Diagnostics diagnostics;
        const std::filesystem::path file = folder_.path("duet.fbx");
        writeFbx(file, std::array{FbxPerformer{character, {&first, 1}}, FbxPerformer{character, {&other, 1}}},
                 diagnostics);
        other.name = first.name;
        QVERIFY(plays(file, arm.skeleton, first) && plays(file, arm.skeleton, other, "_2"));
        QCOMPARE(countOf(file, "AnimationCurve"), 2 * 3 * 6U + 1); // The shape of the first alone is driven.
    }

    void eachMemberOfALargeCastPlaysItsOwnTakes() {
        const Asset arm = loaded(fixture("fbx/arm.fbx"));
        const Character character = characterOf(arm);
        std::vector<std::array<Clip, 2>> clips(9);
        std::vector<FbxPerformer> cast;
        for (std::size_t i = 0; i < clips.size(); ++i) {
            for (std::size_t take = 0; take < 2; ++take) { // The length of a name seeds the motion.
                clips[i][take] = tumbling(arm.skeleton, std::string(2 * i + take, 'x'));
                clips[i][take].name = take == 0 ? "first" : "second";
            }
            cast.push_back({character, clips[i]});
        }
        Diagnostics diagnostics;
        const std::filesystem::path file = folder_.path("cast.fbx");
        writeFbx(file, cast, diagnostics);
        const std::vector<std::string> names = uniqueNames(std::vector<std::string>(clips.size(), "x"), "");
        for (std::size_t i = 0; i < clips.size(); ++i)
            for (const Clip& clip : clips[i])
                QVERIFY(plays(file, arm.skeleton, clip, names[i].substr(1)));
        QCOMPARE(countOf(file, "Geometry"), clips.size() * countOf(written(arm, {}), "Geometry"));
    }
};

UNDERSTUDY_TEST(FbxWriterTest)

} // namespace understudy::test

#include "fbx_writer_test.moc"
