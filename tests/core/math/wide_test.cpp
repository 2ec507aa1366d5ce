#include "core/math/rotation.h"
#include "core/math/wide_transform.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy {

class WideTest : public QObject {
    Q_OBJECT

    std::mt19937 random_{3};

    WideFloat within(float most) {
        return eachLane([&](int) { return std::uniform_real_distribution(-most, most)(random_); });
    }
    WideVec3 vectorWithin(float most) { return {within(most), within(most), within(most)}; }

    /// The bytes that come of every operation, on vector types or on arrays.
    template <class Floats, class Ints>
    static std::vector<float> afterEveryOperation(const std::array<float, 4 * laneCount>& values) {
        Floats a;
        Floats b;
        Floats c;
        Floats d;
        raw::loadFours(a, b, c, d, [&](int lane) { return &values[4 * lane]; });
        Floats half;
        raw::fill(half, 0.5F);
        Ints whole;
        raw::convert(whole, (a + b) * -c / (d - half));
        const Ints mask = ((a < b) & ~(c <= d)) | (whole == Ints{});
        raw::convert(a, whole);
        raw::choose(b, mask, Ints{}, b, half);
        raw::choose(c, c, d, c, d);
        std::vector<float> result(values.size());
        raw::storeFours(a, b, c, d, [&](int lane) { return &result[4 * std::min(lane, 6)]; });
        result.back() = raw::anyBit(Ints(mask & whole)) && !raw::anyBit(Ints(mask & ~mask)) ? 1 : 0;
        return result;
    }

private slots:
    void arraysGiveTheBitsOfVectorTypes() {
        for (int trial = 0; trial < 100; ++trial) {
            std::array<float, 4 * laneCount> values;
            std::ranges::generate(values, [&] { return within(10)[0]; });
            QVERIFY((afterEveryOperation<raw::Array<float>, raw::Array<std::int32_t>>(values) ==
                     afterEveryOperation<WideFloat::Raw, WideInt::Raw>(values)));
        }
    }

    void seriesAreAsExactAsAFloat() {
        for (int trial = 0; trial < 200; ++trial) {
            const WideFloat x = within(30);
            const WideFloat y = within(30);
            for (int lane = 0; lane < laneCount; ++lane) {
                QCOMPARE_LT(std::abs(atan2(y, x)[lane] - std::atan2(y[lane], x[lane])), 1e-6F);
                QCOMPARE_LT(std::abs(exp(x)[lane] / std::exp(x[lane]) - 1), 1e-6F);
            }
        }
        QCOMPARE(atan2(WideFloat(0), WideFloat(0))[0], 0.0F);
    }

    void eachLaneRotatesAsAPlainValueDoes() {
        for (int trial = 0; trial < 100; ++trial) {
            const WideVec3 turn = vectorWithin(1.8F);
            const WideVec3 from = vectorWithin(1);
            const WideVec3 to = trial == 0 ? -from : vectorWithin(1);
            const WideQuat rotation = fromRotationVector(turn);
            for (int lane = 0; lane < laneCount; ++lane) {
                const Quat plain = fromRotationVector(turn.lane(lane));
                QCOMPARE_LT(((rotation * from).lane(lane) - plain * from.lane(lane)).norm(), 1e-5F);
                QCOMPARE_LT((rotationVector(rotation) - turn).lane(lane).norm(), 1e-5F);
                QCOMPARE_GT(std::abs(WideQuat::of(rotation.toRotationMatrix()).lane(lane).dot(plain)), 0.99999F);
                QCOMPARE_LT((rotationBetween(from, to) * from.normalized() - to.normalized()).norm()[lane], 1e-4F);
            }
        }
    }

    void aShortBundleRepeatsItsLastItemAndWritesItOnce() {
        const Bundle bundle = Bundle::of(2, 5);
        std::vector<float> track{0, 1, 2, 3, 4, 5};
        QCOMPARE(bundle.read(track)[laneCount - 1], 4.0F);
        bundle.write(track, eachLane([](int lane) { return static_cast<float>(10 + lane); }));
        QCOMPARE(track, (std::vector<float>{0, 1, 10, 11, 12, 5}));
    }
};

UNDERSTUDY_TEST(WideTest)

} // namespace understudy

#include "wide_test.moc"
