#include "core/anim/terrain.h"
#include "core/io/path/path_file.h"
#include "core/locomotion/path.h"
#include "tests/support/files.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

#include <random>

namespace understudy::test {

class PathTest : public QObject {
    Q_OBJECT

    static Polyline read(std::string_view name, std::string_view text, std::optional<UpAxis> up = {}) {
        Diagnostics diagnostics;
        return readPath(Scratch().write(name, text), up, diagnostics);
    }

private slots:
    void readsOnePathHoweverItIsSaved() {
        const Polyline expected{{0, 0}, {1.5F, 2}, {3, -1}};
        for (const char* text :
             {"0,0\n1.5,2\n3,-1", "\xEF\xBB\xBFx;z\r\n0;0\r\n1,5;2\r\n3;-1\r\n\r\n", "0,7,0\n1.5,8,2\n3,9,-1\n",
              "frame,Z (m),pos_x\n1,0,0\n2,2,1.5\n3,-1,3\n", "# x z\n0.0e+00 0.0e+00\n1.5 2\n3 -1\n",
              "x,y,z\n0,0,0\n1.5,-2,0\n3,1,0\n", "# t x z\n0 0 0\n1 1.5 2\n2 3 -1\n",
              "Route of 2026\n\nz,x\n0,0\n2,1.5\n-1,3\n", "# from x to z\n0,0\n#9,9\n1.5,2\n# 8,8\n3,-1\n"})
            QVERIFY2(read("path.csv", text) == expected, text);
        for (const char* text : {"v 0 0 0\nv 1.5 0 2\nv 3 0 -1\n", "o Curve\nv 0 0 0\nv 3 0 -1\nv 1.5 0 2\nl 1 3 -2\n",
                                 "v 0 0 0\rv 1.5 1 2 # bend\rv 3 0 -1\rl 2 3\rl 2 1\r"})
            QVERIFY2(read("path.OBJ", text) == expected, text);
        QVERIFY(isClosed(read("rim.obj", "v 0 0 0\nv 1 0 0\nv 1 0 1\nf 1/1 2/2 3/3\n")));
        QVERIFY((read("stairs.csv", "0,0,0\n4,2,0\n", UpAxis::Y) == Polyline{{0, 0}, {4, 0}}));
    }

    void namesWhatIsWrong() {
        VERIFY_CONTAINS(errorOf([] { read("a.csv", "0,0\n1,two\n"); }), "a.csv:2: expected a coordinate");
        VERIFY_CONTAINS(errorOf([] { read("a.csv", "x,z\n0,0\n#N/A,1\n2,2\n"); }), "a.csv:3: expected a coordinate");
        VERIFY_CONTAINS(errorOf([] { read("a.csv", "#DIV/0!,0\n1,1\n2,2\n"); }), "a.csv:1: expected a coordinate");
        VERIFY_CONTAINS(errorOf([] { read("a.csv", "0,0\n1,2,3\n"); }), "a.csv:2: this row has 3");
        VERIFY_CONTAINS(errorOf([] { read("a.csv", "east,north\n1,2\n"); }), "a.csv:1: expected numbers");
        VERIFY_CONTAINS(errorOf([] { read("a.csv", "x,z\n1,2\n"); }), "two points");
        VERIFY_CONTAINS(errorOf([] { read("a.obj", "v 0 0 0\nl 1 2\n"); }), "a.obj:2:");
        VERIFY_CONTAINS(errorOf([] { read("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nl 1 2\nl 3 4\n"); }), "pieces");
    }

    void smoothsNoiseAndKeepsItsEnds() {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> noise(-0.02F, 0.02F);
        Polyline line{{0, 0}};
        for (int i = 1; i < 200; ++i)
            line.emplace_back(noise(random), 0.05F * static_cast<float>(i));
        line.emplace_back(0, 10);
        const Track track = Path(line, 0.5F).trackAt(1, 0.1);
        QVERIFY(std::abs(track.frameCount() - 101) <= 1);
        QVERIFY(track.stances.front().place.norm() < 1e-4F &&
                (track.stances.back().place - line.back()).norm() < 1e-4F);
        for (const Stance& stance : track.stances)
            QVERIFY(std::abs(stance.heading) < radians(3));
    }

    void aCurvePassesThroughItsPoints() {
        const Polyline square{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}};
        const Polyline curve = curveThrough(square);
        for (const Vec2& corner : square)
            QVERIFY(std::ranges::count(curve, corner) > 0);
        const Path path(curve, 0.5F);
        QVERIFY(std::abs(path.at(1 + path.length()).heading - path.at(1).heading + 2 * pi) < 1e-3F);
    }

    void findsTheGroundUnderAPoint() {
        MeshPart part; // A ramp, under a roof that faces down.
        part.positions = {{0, 0, 0}, {0, 2, 4}, {4, 0, 0}, {0, 5, 0}, {4, 5, 0}, {0, 5, 4}};
        part.triangles = {{0, 1, 2}, {3, 4, 5}};
        const Terrain terrain(SkinnedMesh{{part}});
        QCOMPARE(terrain.below({1, 3, 1})->height, 0.5F);
        QVERIFY(terrain.below({1, 3, 1})->normal.isApprox(Vec3(0, 2, -1).normalized()));
        QCOMPARE(terrain.below({1, 9, 1})->height, 5.0F);
        QVERIFY(!terrain.above({1, 3, 1})->facesUp);
        QVERIFY(!terrain.below({1, 0.4F, 1}) && !terrain.below({3, 9, 3}) && !Terrain(SkinnedMesh()).below({0, 0, 0}));
    }
};

UNDERSTUDY_TEST(PathTest)

} // namespace understudy::test

#include "path_test.moc"
