#include "core/builtin/builtin.h"
#include "core/edit/edit_list.h"
#include "core/math/rotation.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/synthetic_animal.h"
#include "tests/support/synthetic_rig.h"

namespace understudy::test {

class WalkTest : public QObject {
    Q_OBJECT

    static edits::Route eight(double size) {
        edits::Route route{.closed = true};
        for (int i = 0; i < 60; ++i)
            route.points.push_back({size * std::sin(pi * i / 30.0), size / 2 * std::sin(pi * i / 15.0)});
        return route;
    }

    static Take made(Take take, const Edit& edit, const SkinnedMesh& scene = {}) {
        Diagnostics diagnostics;
        return applyEdits(std::move(take), {{edit}}, diagnostics,
                          {.loadMesh = [&](const std::filesystem::path&) { return scene; }});
    }

    static Take body(const QString& name) {
        if (name == "person")
            return understood(*builtinAsset("average"));
        if (name == "bare person")
            return understood(withRandomAxes(syntheticMotion({.dummyRoot = true}), 3));
        const int pairs = name == "spider" ? 4 : name == "beetle" ? 3 : 2;
        return understood(syntheticAnimal({.pairs = pairs,
                                           .legBones = name == "deer" ? 4 : 3,
                                           .sprawls = pairs > 2,
                                           .loosePaws = name == "game dog",
                                           .skinned = true}));
    }

    /// For each leg, left before right, its last joint: a toe, which stands still while the heel rises.
    static std::vector<std::vector<Vec3>> toeTracks(const Take& take) {
        const Character& character = take.character;
        std::vector<JointIndex> toes;
        for (int pair = 0; character.skeleton.find("Toe" + std::to_string(pair) + "_L") != noJoint; ++pair)
            for (const char* side : {"_L", "_R"})
                toes.push_back(character.skeleton.find("Toe" + std::to_string(pair) + side));
        if (toes.empty())
            toes = {character.roles[Role::LeftToes], character.roles[Role::RightToes]};
        std::vector<std::vector<Vec3>> tracks(toes.size());
        for (int frame = 0; frame < take.clip.frameCount(); ++frame)
            for (std::size_t leg = 0; leg < toes.size(); ++leg)
                tracks[leg].push_back(
                    worldTransform(character.skeleton, take.clip.frame(frame), toes[leg]).translation);
        return tracks;
    }

    struct Steps {
        float skate = 0; ///< Metres a second: the mean over the frames in which a toe is down.
        std::vector<std::vector<bool>> down;
    };

    static Steps stepsOf(const Take& take) {
        Steps steps;
        int count = 0;
        for (const std::vector<Vec3>& track : toeTracks(take)) {
            std::vector<Vec3> sorted = track;
            std::ranges::sort(sorted, {}, [](const Vec3& point) { return point.y(); });
            const float floor = sorted[sorted.size() / 5].y();
            std::vector<bool>& down = steps.down.emplace_back();
            for (std::size_t frame = 0; frame < track.size(); ++frame) {
                down.push_back(track[frame].y() < floor + 0.002F);
                if (frame > 0 && down[frame] && down[frame - 1]) {
                    steps.skate += across(track[frame] - track[frame - 1], Vec3::UnitY()).norm();
                    ++count;
                }
            }
        }
        steps.skate /= static_cast<float>(count * take.clip.frameTime());
        return steps;
    }

    /// The most that any joint turns from one frame to the next, round the seam too.
    static float largestJump(const Take& take) {
        const Clip& clip = take.clip;
        float largest = 0;
        for (int frame = clip.loops ? 0 : 1; frame < clip.frameCount(); ++frame)
            for (JointIndex joint = 0; joint < clip.jointCount(); ++joint)
                largest = std::max(
                    largest, angleBetween(clip.frame(frame)[joint].rotation,
                                          clip.frame((frame > 0 ? frame : clip.frameCount()) - 1)[joint].rotation));
        return largest;
    }

    static Vec3 hipsAt(const Take& take, int frame) {
        return worldTransform(take.character.skeleton, take.clip.frame(frame), take.character.roles[Role::Hips])
            .translation;
    }

private slots:
    void walksAFigureOfEight_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"person", "bare person", "dog", "game dog", "deer", "beetle", "spider"})
            QTest::newRow(name) << name;
    }

    void walksAFigureOfEight() {
        QFETCH(QString, name);
        const Take take = made(body(name), edits::Autowalk{eight(3)});
        QVERIFY(take.clip.loops);
        const Steps steps = stepsOf(take);
        QVERIFY2(steps.skate < 0.005F, qPrintable(QString::number(steps.skate)));
        QVERIFY2(largestJump(take) < radians(20), qPrintable(QString::number(degrees(largestJump(take)))));
        for (const std::vector<bool>& down : steps.down) {
            const double share = static_cast<double>(std::ranges::count(down, true)) / take.clip.frameCount();
            QVERIFY2(share > 0.45 && share < 0.8, qPrintable(QString::number(share)));
        }
        for (int frame = 0; frame < take.clip.frameCount() && steps.down.size() > 2; ++frame) {
            std::array<bool, 2> sideStands{};
            for (std::size_t leg = 0; leg < steps.down.size(); ++leg)
                sideStands.at(leg % 2) |= steps.down[leg][frame];
            QVERIFY(sideStands[0] && sideStands[1]);
        }
    }

    void keepsToTheSpeedAndRunsWhenItMust() {
        for (const double speed : {0.5, 1.5, 4.0}) {
            const Take take = made(body("person"), edits::Autowalk{{.points = {{1, 2}, {9, 2}}}, speed});
            QVERIFY(std::abs(take.clip.duration() - 8 / speed) < 0.02);
            QVERIFY((hipsAt(take, take.clip.frameCount() - 1) - Vec3(9, 0.9F, 2)).norm() < 0.15F);
            const Steps steps = stepsOf(take);
            int flying = 0;
            for (int frame = 0; frame < take.clip.frameCount(); ++frame)
                flying += steps.down[0][frame] || steps.down[1][frame] ? 0 : 1;
            QCOMPARE(flying > take.clip.frameCount() / 5, speed > 3);
            QVERIFY(steps.skate < 0.02F);
        }
    }

    void turnsRoundWhereThePathDoublesBack() {
        for (const char* name : {"person", "dog"}) {
            const Take take = made(body(name), edits::Autowalk{{.points = {{0, 0}, {0, 3}, {0, 0}}}});
            QVERIFY(stepsOf(take).skate < 0.01F);
            QVERIFY2(largestJump(take) < radians(20), qPrintable(QString::number(degrees(largestJump(take)))));
        }
    }

    void climbsStairs() {
        constexpr float rise = 0.17F;
        constexpr float tread = 0.32F;
        MeshPart stairs;
        for (std::uint32_t i = 0; i < 8; ++i) {
            const float front = 2 + tread * static_cast<float>(i);
            for (const Vec2& corner : {Vec2(-2, front), Vec2(-2, 9), Vec2(2, 9), Vec2(2, front)})
                stairs.positions.emplace_back(corner.x(), rise * static_cast<float>(i + 1), corner.y());
            stairs.triangles.insert(stairs.triangles.end(),
                                    {{4 * i, 4 * i + 1, 4 * i + 2}, {4 * i, 4 * i + 2, 4 * i + 3}});
        }
        for (const bool up : {true, false}) {
            const edits::Route route{.points = {{0, up ? 0.0 : 7.0}, {0, up ? 7.0 : 0.0}}};
            const Take take = made(body("person"), edits::Autowalk{route, 0, "stairs"}, {{stairs}});
            const float climbed = hipsAt(take, take.clip.frameCount() - 1).y() - hipsAt(take, 0).y();
            QVERIFY(std::abs(climbed - (up ? 8 : -8) * rise) < 0.05F);
            for (const std::vector<Vec3>& track : toeTracks(take)) {
                int standing = 0;
                for (const Vec3& toe : track) {
                    const float above = toe.y() - rise * std::clamp(std::floor((toe.z() - 2) / tread) + 1, 0.0F, 8.0F);
                    QVERIFY2(above > 0, qPrintable(QString::number(toe.z())));
                    standing += above < 0.035F ? 1 : 0;
                }
                QVERIFY(standing > take.clip.frameCount() * 2 / 5);
            }
        }
    }

    void followsWithItsFeetPlanted() {
        for (const bool inPlace : {false, true})
            for (const Asset& asset : {*builtinAsset("walk"), syntheticTrot()}) {
                Take take = made(understood(asset), edits::Loop());
                if (inPlace)
                    take = made(take, edits::InPlace{true});
                take = made(take, edits::Follow{eight(3)});
                QVERIFY(take.clip.loops);
                QVERIFY2(stepsOf(take).skate < 0.01F, qPrintable(QString::number(stepsOf(take).skate)));
                QVERIFY2(largestJump(take) < radians(40), qPrintable(QString::number(degrees(largestJump(take)))));
                const std::vector<Vec3> toe = toeTracks(take).front();
                const auto [left, right] = std::ranges::minmax(toe, {}, [](const Vec3& point) { return point.x(); });
                QVERIFY(std::abs(right.x() - left.x() - 6) < 0.7F);
            }
    }

    void playsATakeOnceOrRepeatsIt() {
        const Take walk = understood(*builtinAsset("walk"));
        const Take brief = made(walk, edits::Follow{{.points = {{0, 0}, {-2, 0}}}});
        QVERIFY(std::abs(hipsAt(brief, brief.clip.frameCount() - 1).x() + 2) < 0.06F);
        const edits::Route far{.points = {{0, 0}, {-20, 0}}};
        QCOMPARE(made(walk, edits::Follow{far, 0, false}).clip.frameCount(), walk.clip.frameCount());
        const Take repeated = made(walk, edits::Follow{far, 2});
        QVERIFY(std::abs(repeated.clip.duration() - 10) < 0.02);
        QVERIFY(std::abs(hipsAt(repeated, repeated.clip.frameCount() - 1).x() + 20) < 0.06F);
    }

    void saysWhatIsMissing() {
        Take still = body("person");
        still.clip = Clip(still.character.reference.local, 40, 1.0 / 30);
        VERIFY_CONTAINS(errorOf([&] { made(still, edits::Follow{eight(3)}); }), "does not travel");
        VERIFY_CONTAINS(errorOf([&] { made(still, edits::Autowalk()); }), "no path");
        VERIFY_CONTAINS(errorOf([&] { made(still, edits::Autowalk{{.points = {{1, 1}, {1, 1}}}}); }), "no length");
        const Take stick = understood({.skeleton = Skeleton({{"a"}, {"b", 0, {Quat::Identity(), Vec3::UnitY()}}})});
        VERIFY_CONTAINS(errorOf([&] { made(stick, edits::Autowalk{eight(3)}); }), "no pair of legs");
    }
};

UNDERSTUDY_TEST(WalkTest)

} // namespace understudy::test

#include "walk_test.moc"
