#include "core/import/understand.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/io/surface/bvhsdk_surface.h"
#include "core/io/surface/native_surface.h"
#include "core/io/surface/surface_files.h"
#include "tests/support/files.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

namespace understudy {

using test::replaced;

class SurfaceFilesTest : public QObject {
    Q_OBJECT

    Diagnostics said_;
    Character figure_;
    BodySurface usual_;

    Take open(const std::filesystem::path& file, const Overrides& overrides = {}) {
        Diagnostics ignored;
        return understand(readBvh(file, ignored), overrides, ignored);
    }

    BodySurface parse(const std::string& text) {
        said_ = {};
        return parseSurface(text, "body", figure_, {}, said_);
    }

    std::string refusal(const std::string& text) {
        return test::errorOf([&] { parse(text); });
    }

    static float furthestApart(const Landmarks& a, const Landmarks& b) {
        float worst = 0;
        for (const Landmark landmark : allOf<Landmark>())
            worst = std::max(worst, (a.points[landmark].value() - b.points[landmark].value()).norm());
        for (const Capsule capsule : allOf<Capsule>())
            worst = std::max(worst, std::abs(a.radii[capsule].value() - b.radii[capsule].value()));
        return worst;
    }

private slots:
    void initTestCase() {
        figure_ = open(test::fixture("bvh/figure.bvh")).character;
        usual_ = makeSurface(figure_, {});
    }

    void ourFormatKeepsEveryBit() {
        const test::Scratch scratch;
        saveSurface(scratch.path("a.surface"), usual_, figure_);
        const std::string text = test::bytesOf(scratch.path("a.surface"));
        for (const std::string& saved : {text, replaced(text, "\n", "\r\n"), replaced(text, ".", ",")}) {
            const BodySurface again = parse(saved);
            QVERIFY(again.parts[BodyPart::Head].radii == usual_.parts[BodyPart::Head].radii);
            QVERIFY(formatNativeSurface(again, figure_) == text && said_.all().empty());
        }
    }

    void readsVersionOne() {
        const BodySurface whole = loadSurface(test::fixture("surface/figure_v1.surface"), figure_, {}, said_);
        QVERIFY(whole.evidence == SurfaceEvidence::Mesh);
        QCOMPARE(meanRadius(whole.parts[BodyPart::LeftShin]), 0.05F);
        const BodySurface bent = loadSurface(test::fixture("surface/measurements_v1.surface"), figure_, {}, said_);
        QVERIFY(std::abs(meanRadius(bent.parts[BodyPart::LeftForearm]) - 0.045F) < 1e-4F);
        QVERIFY((bent.landmarks[Landmark::Mouth] - Vec3(0, 1.57F, 0.11F)).norm() < 0.01F);
    }

    void bvhsdkFormatsKeepTheLandmarks() {
        const test::Scratch scratch;
        for (const char* name : {"a.txt", "a.CSV"}) {
            saveSurface(scratch.path(name), usual_, figure_);
            const std::string text = test::bytesOf(scratch.path(name));
            for (const std::string& saved : {text, replaced(text, ",", " "), "x,y,z\n" + replaced(text, "\n", ",,\r\n"),
                                             replaced(replaced(text, ",", ";"), ".", ",")})
                QVERIFY(furthestApart(parseBvhsdkSurface(saved, name, figure_, {}), landmarksOf(usual_)) < 1e-5F);
        }
    }

    void placesAPerformersPointsByTheirJoints() {
        const Landmarks read =
            parseBvhsdkSurface(test::bytesOf(test::fixture("surface/performer.txt")), "p", figure_, {});
        const Vec3 mouth = read.points[Landmark::Mouth].value() - figure_.referencePosition(Role::Head);
        QVERIFY((mouth - Vec3(0, 0.01F, 0.11F)).norm() < 1e-3F);
        QCOMPARE(read.radii[Capsule::LeftUpperArm].value(), 0.05F);
    }

    void scalesACharactersPointsOntoItsHips() {
        const Landmarks read =
            parseBvhsdkSurface(test::bytesOf(test::fixture("surface/character.csv")), "c", figure_, {});
        const Vec3 mouth = read.points[Landmark::Mouth].value() - figure_.referencePosition(Role::Hips);
        QVERIFY((mouth - Vec3(0, 0.62F, 0.11F)).norm() < 1e-3F);
        QVERIFY(std::abs(read.radii[Capsule::RightThigh].value() - 0.08F) < 1e-5F);
    }

    void warnsOfAnotherBody() {
        const Character giant = open(test::fixture("bvh/figure.bvh"), {.metresPerUnit = 0.02}).character;
        parse(formatNativeSurface(makeSurface(giant, {}), giant));
        VERIFY_CONTAINS(test::allText(said_), "another body");
    }

    void namesTheLineAndTheCause() {
        const std::string ours = formatNativeSurface(usual_, figure_);
        const std::string points = test::bytesOf(test::fixture("surface/character.csv"));
        VERIFY_CONTAINS(refusal(replaced(ours, "surface 1", "surface 2")), "body:1: this surface is of version '2'");
        VERIFY_CONTAINS(refusal(ours.substr(0, ours.find("head ring 3"))), "'head ring 3' is missing");
        VERIFY_CONTAINS(refusal("understudy-surface 1\nradius leftShin: -1"), "body:2: expected a length");
        VERIFY_CONTAINS(refusal("understudy-surface 1\nlandmark nose: 0 1 0"),
                        "body:2: 'landmark nose' is no landmark");
        VERIFY_CONTAINS(refusal(points.substr(points.find('\n') + 1)), "body:6: expected 3 numbers for leftHip");
        VERIFY_CONTAINS(refusal(points + "1,2,3\n"), "expected 32 lines");
        VERIFY_CONTAINS(refusal("1,nan,2\n" + points), "body:1: expected a finite number");
        VERIFY_CONTAINS(refusal("hello"), "not a surface");
    }

    void repairsTheSlipsOfARealFile() {
        REQUIRE_SHARED_DATA();
        const Take take = open(test::sharedData("signing/mouth.bvh"));
        said_ = {};
        const BodySurface surface =
            loadSurface(test::sharedData("signing/performer.surface.txt"), take.character, take.clip, said_);
        VERIFY_CONTAINS(test::allText(said_), "rightForearm");
        QVERIFY(meanRadius(surface.parts[BodyPart::RightForearm]) < 0.08F);
    }
};

UNDERSTUDY_TEST(SurfaceFilesTest)

} // namespace understudy

#include "surface_files_test.moc"
