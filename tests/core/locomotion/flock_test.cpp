#include "core/base/parallel.h"
#include "core/locomotion/flock.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

namespace understudy::test {

class FlockTest : public QObject {
    Q_OBJECT

    static std::vector<FlockMember> mixed(int count) {
        std::vector<FlockMember> members(count);
        for (int i = 0; i < count; ++i)
            members[i] = {i % 5 == 0 ? 0.8F : 0.5F, 1 + 0.1F * static_cast<float>(i % 7)};
        return members;
    }

    static float narrowestGap(const std::vector<FlockMember>& members, const std::vector<Track>& tracks) {
        float least = 1e9F;
        for (int frame = 0; frame < tracks[0].frameCount(); ++frame)
            for (std::size_t a = 0; a < tracks.size(); ++a)
                for (std::size_t b = 0; b < a; ++b)
                    least = std::min(least, (tracks[a].stances[frame].place - tracks[b].stances[frame].place).norm() -
                                                members[a].radius - members[b].radius);
        return least;
    }

    static float lengthOf(const Track& track) {
        float length = 0;
        for (int frame = 1; frame < track.frameCount(); ++frame)
            length += (track.stances[frame].place - track.stances[frame - 1].place).norm();
        return length;
    }

private slots:
    void twoHundredKeepApartAndInsideAndMoving() {
        const FlockControls room{.obstacles = {{{-8, -8}, 3}},
                                 .boundary = {{-22, -22}, {22, -22}, {22, 0}, {0, 0}, {0, 22}, {-22, 22}}};
        const std::vector<FlockMember> members = mixed(200);
        const std::vector<Track> tracks = moveFlock(members, room, 900, 1.0 / 30, 4);
        QVERIFY(narrowestGap(members, tracks) >= 0);
        float travelled = 0;
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            const float radius = members[i].radius - 1e-4F;
            for (const Stance& stance : tracks[i].stances) {
                QVERIFY(stance.place.cwiseAbs().maxCoeff() <= 22 - radius);
                QVERIFY((stance.place - stance.place.cwiseMax(0)).norm() >= radius);
                QVERIFY((stance.place - Vec2(-8, -8)).norm() >= 3 + radius);
            }
            travelled += lengthOf(tracks[i]) / (30 * members[i].speed * 200);
        }
        QVERIFY2(travelled > 0.5F, qPrintable(QString::number(travelled)));
    }

    void keepsApartAtAnySpeedAndRate() {
        const std::vector<FlockMember> members(40, {0.1F, 9});
        for (const double frameTime : {1.0, 1.0 / 24, 1.0 / 120})
            QVERIFY(narrowestGap(members, moveFlock(members, {.goals = {{2, 2}}}, 60, frameTime, 1)) >= -1e-5F);
    }

    void goesRoundAnObstacleAndRestsAtItsGoal() {
        const FlockControls controls{.goals = {{0, 25}, {20, 25}}, .obstacles = {{{0, 12}, 3}}};
        for (const Track& track : moveFlock(mixed(20), controls, 2400, 1.0 / 30, 2)) {
            QVERIFY(std::ranges::any_of(track.stances,
                                        [](const Stance& stance) { return (stance.place - Vec2(0, 25)).norm() < 6; }));
            QVERIFY((track.stances.back().place - Vec2(20, 25)).norm() < 8);
            QVERIFY(track.speedAt(2390) < 0.3F);
        }
    }

    void followsAPath() {
        const Polyline path{{0, 0}, {30, 0}, {30, 30}};
        for (const Track& track : moveFlock(mixed(10), {.path = path}, 2400, 1.0 / 30, 3)) {
            for (const Stance& stance : track.stances)
                QVERIFY(std::min(std::abs(stance.place.y()), std::abs(stance.place.x() - 30)) < 6);
            QVERIFY((track.stances.back().place - path.back()).norm() < 6);
        }
    }

    void theSeedAloneDecides() {
        const auto lastPlace = [](std::uint32_t seed, int threads) {
            Vec2 place;
            withThreads(threads, [&] { place = moveFlock(mixed(600), {}, 10, 0.1, seed)[7].stances.back().place; });
            return place;
        };
        QVERIFY(lastPlace(1, 1) == lastPlace(1, 0));
        QVERIFY(lastPlace(1, 1) != lastPlace(2, 1));
    }

    void refusesMoreThanFit() {
        VERIFY_CONTAINS(errorOf([] {
                            moveFlock(mixed(50), {.boundary = {{0, 0}, {5, 0}, {0, 5}}}, 2, 0.1, 1);
                        }),
                        "there is room for");
    }
};

UNDERSTUDY_TEST(FlockTest)

} // namespace understudy::test

#include "flock_test.moc"
