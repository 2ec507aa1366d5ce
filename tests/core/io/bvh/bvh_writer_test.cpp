#include "core/base/enum_array.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/io/bvh/bvh_writer.h"
#include "core/math/euler.h"
#include "core/math/rotation.h"
#include "tests/support/files.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy {

class BvhWriterTest : public QObject {
    Q_OBJECT

    Diagnostics said_;
    std::mt19937 random_{9};

    Asset fixture(const char* name) {
        Diagnostics ignored;
        return readBvh(test::fixture(name), ignored);
    }

    std::string write(const Asset& asset, const BvhWriteOptions& options = {}) {
        said_ = {};
        return formatBvh(asset.skeleton, asset.clip, said_, options);
    }

    Asset rewritten(const Asset& asset, const BvhWriteOptions& options = {}) {
        Diagnostics ignored;
        return parseBvh(write(asset, options), "again.bvh", ignored);
    }

    Vec3 randomVector() {
        std::normal_distribution<float> normal;
        return {normal(random_), normal(random_), normal(random_)};
    }

    static float worstTurn(const Clip& a, const Clip& b) {
        float worst = 0;
        for (int f = 0; f < a.frameCount(); ++f)
            for (int j = 0; j < a.jointCount(); ++j)
                worst = std::max(worst, angleBetween(a.frame(f)[j].rotation, b.frame(f)[j].rotation));
        return worst;
    }

    static std::vector<std::vector<double>> rowsOf(const std::string& text) {
        std::vector<std::vector<double>> rows;
        LineReader lines(std::string_view(text).substr(text.find("Frame Time")));
        for (lines.next(); const std::optional<Line> line = lines.next();) {
            rows.emplace_back();
            for (const std::string_view word : splitWords(line->text))
                rows.back().push_back(parseNumber(word).value());
        }
        return rows;
    }

private slots:
    void keepsTheHierarchyToTheLetter() {
        const std::string original = test::bytesOf(test::fixture("bvh/plain.bvh"));
        const std::string text = write(fixture("bvh/plain.bvh"), {.precision = 2});
        QVERIFY(text.starts_with(original.substr(0, original.find("0.0 90.0"))));
        QVERIFY(text.ends_with("\n3.00 92.50 -15.00 100.00 12.00 -8.00 20.00 -40.00 60.00 70.00 10.00 -12.25\n"));
        QVERIFY(said_.all().empty());
    }

    void keepsOddLayouts() {
        const Asset wild = fixture("bvh/wild.bvh");
        const Asset again = rewritten(wild);
        for (JointIndex j = 0; j < 4; ++j)
            QVERIFY(again.skeleton[j].channels == wild.skeleton[j].channels &&
                    again.skeleton[j].name == wild.skeleton[j].name &&
                    again.skeleton[j].endSite == wild.skeleton[j].endSite);
        QVERIFY(worstTurn(wild.clip, again.clip) < 1e-5F);
    }

    void writesAnyRestPoseInTheFilesAxes() {
        const FileSpace space{0.0254, UpAxis::Z};
        std::vector<Joint> joints;
        for (const JointIndex parent : {noJoint, 0, 0, 1, 2, 3}) // Not depth first.
            joints.push_back(
                {"j" + std::to_string(joints.size()), parent, {fromRotationVector(randomVector()), randomVector()}});
        Asset asset{.skeleton = Skeleton(joints, space)};
        asset.clip = Clip(restPose(asset.skeleton), 20, 0.01);
        for (int f = 1; f < 20; ++f) {
            for (Transform& local : asset.clip.frame(f))
                local.rotation = fromRotationVector(randomVector());
            asset.clip.frame(f)[0].translation = randomVector();
            asset.clip.frame(f)[3].translation = randomVector();
        }
        for (const RotationOrder order : allOf<RotationOrder>()) {
            const Asset again = rewritten(asset, {.rotationOrder = order});
            for (const Transform& local : again.clip.frame(0))
                QVERIFY(angleBetween(local.rotation, Quat::Identity()) < 1e-5F);
            for (int f = 0; f < 20; ++f)
                for (JointIndex j = 0; j < asset.skeleton.size(); ++j) {
                    const Vec3 inFile =
                        worldTransform(again.skeleton, again.clip.frame(f), again.skeleton.find(joints[j].name))
                            .translation;
                    const Vec3 truth = worldTransform(asset.skeleton, asset.clip.frame(f), j).translation;
                    QVERIFY((space.toCore() * inFile * 0.0254F - truth).norm() < 2e-5F);
                }
        }
    }

    void anglesAreContinuousThroughSpinsAndLock() {
        Asset asset = fixture("bvh/plain.bvh");
        asset.clip = Clip(restPose(asset.skeleton), 9000, 0.01);
        for (int f = 0; f < 9000; ++f) {
            const float angle = radians(static_cast<float>(f * 3 % 360));
            asset.clip.frame(f)[0].rotation = fromEuler({0.3F, angle, 0.5F}, RotationOrder::ZXY);
            asset.clip.frame(f)[1].rotation = fromEuler({angle, 0.2F, -angle}, RotationOrder::YXZ);
            asset.clip.frame(f)[2].rotation = fromEuler({angle, pi / 2, 0.7F}, RotationOrder::XYZ);
        }
        const std::string text = write(asset);
        const auto rows = rowsOf(text);
        for (std::size_t f = 1; f < rows.size(); ++f)
            for (std::size_t c = 0; c < rows[f].size(); ++c)
                QVERIFY(std::abs(rows[f][c] - rows[f - 1][c]) < 3.1);
        QVERIFY(std::abs(rows.back()[6] - 8999 * 3) < 1e-3);
        QVERIFY(worstTurn(asset.clip, rewritten(asset).clip) < 1e-4F);
        withThreads(1, [&] { QVERIFY(write(asset) == text); });
    }

    void addsChannelsRatherThanLoseMotion() {
        Asset asset = fixture("bvh/wild.bvh");
        asset.clip.frame(1)[2].rotation = rotationAbout(Vec3::UnitY(), 1);
        asset.clip.frame(1)[3] = {rotationAbout(Vec3::UnitZ(), 2), {7, 8, 9}};
        const Asset again = rewritten(asset);
        QVERIFY(worstTurn(asset.clip, again.clip) < 1e-5F);
        QVERIFY(again.clip.frame(1)[3].translation == Vec3(7, 8, 9));
        VERIFY_CONTAINS(test::allText(said_), "more channels");
    }

    void putsTranslationWhereAsked() {
        const Asset wild = fixture("bvh/wild.bvh");
        const Asset pinned = rewritten(wild, {.translation = BvhTranslation::Root});
        QVERIFY(pinned.clip.frame(1)[1].translation == Vec3(1, 88, 3)); // Hips below a dummy root.
        QCOMPARE(pinned.skeleton[2].channels.value().size(), 1U);
        VERIFY_CONTAINS(test::allText(said_), "translation of joint 'bend.end' is left out");
        QCOMPARE(rowsOf(write(fixture("bvh/plain.bvh"), {.translation = BvhTranslation::EveryJoint}))[0].size(), 18U);
    }

    void givesACharactersHipsNoOffsetForReadersToAdd() {
        const Skeleton skeleton({{"root", noJoint, {Quat::Identity(), {0, 0, 1}}},
                                 {"hips", 0, {Quat::Identity(), {0, 1, 0}}},
                                 {"head", 1, {Quat::Identity(), {0, 0.5F, 0}}}});
        Asset asset{"hero.glb", skeleton, Clip(restPose(skeleton), 2, 0.1)};
        asset.clip.frame(1)[1].translation.y() = 0.999F;
        for (const bool atRest : {false, true}) {
            const Asset again = rewritten(asset, {.rootOffsetAtRest = atRest});
            QVERIFY(toWorld(again.skeleton, again.clip.frame(0)).position(2).isApprox(Vec3(0, 1.5F, 1)));
            QVERIFY(toWorld(again.skeleton, restPose(again.skeleton))
                        .position(2)
                        .isApprox(atRest ? Vec3(0, 1.5F, 1) : Vec3(0, 0.5F, 0)));
        }
    }

    void takesItsOptions() {
        const Asset plain = fixture("bvh/plain.bvh");
        const Asset again = rewritten(plain, {.frameTime = 0.0417083750417,
                                              .leadingPose = restPose(plain.skeleton),
                                              .frames = FrameRange{2, 3},
                                              .metresPerUnit = 0.5});
        QCOMPARE(again.clip.frameCount(), 2);
        QVERIFY(again.clip.frameTime() == 0.0417083750417);
        QVERIFY(again.clip.frame(0)[0].translation == Vec3(0, 180, 0));
        QVERIFY(again.clip.frame(1)[0].translation == Vec3(6, 185, -30));
        for (const BvhWriteOptions& bad :
             {BvhWriteOptions{.precision = -1}, {.frameTime = 0}, {.frames = FrameRange{1, 4}}, {.metresPerUnit = 0}})
            QVERIFY_THROWS_EXCEPTION(UsageError, write(plain, bad));
    }

    void namesCannotBreakTheFile() {
        const Asset again = rewritten({.skeleton = Skeleton({{"a }\nMOTION {"}, {"", 0}, {"骨 1", 1}})});
        QVERIFY(again.skeleton[0].name == "a __MOTION _" && again.skeleton[2].name == "骨 1");
        QCOMPARE(said_.warnings().size(), 2U);
        QCOMPARE(again.clip.frameCount(), 1);
    }

    void writesNothingOfAMotionThatIsNotFinite() {
        const test::Scratch scratch;
        Asset asset = fixture("bvh/plain.bvh");
        asset.clip.frame(2)[1].rotation.x() = std::nanf("");
        VERIFY_CONTAINS(test::errorOf([&] { writeBvh(scratch.path("out.bvh"), asset.skeleton, asset.clip, said_); }),
                        "'Chest'");
        QVERIFY(std::filesystem::is_empty(scratch.path()));
    }

    void realFilesSurviveARoundTrip() {
        REQUIRE_SHARED_DATA();
        for (const auto& entry : std::filesystem::recursive_directory_iterator(test::sharedData("clips"))) {
            if (!entry.is_regular_file())
                continue;
            const Asset asset = readBvh(entry.path(), said_);
            const Asset again = rewritten(asset);
            QVERIFY2(worstTurn(asset.clip, again.clip) < 3e-5F, entry.path().c_str());
            QVERIFY(std::ranges::equal(asset.skeleton.joints(), again.skeleton.joints(), {}, &Joint::channels,
                                       &Joint::channels));
        }
    }
};

UNDERSTUDY_TEST(BvhWriterTest)

} // namespace understudy

#include "bvh_writer_test.moc"
