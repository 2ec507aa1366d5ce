#include "core/io/bvh/bvh_writer.h"
#include "core/math/rotation.h"
#include "tests/ui/panels/bench.h"
#include "ui/panels/problems/problem_list.h"
#include "ui/panels/scene/figure_properties.h"
#include "ui/panels/scene/parts_page.h"
#include "ui/panels/timeline/timeline_panel.h"
#include "ui/widgets/body_diagram.h"
#include "ui/widgets/time_ruler.h"

#include <QComboBox>
#include <QMenu>
#include <QPushButton>

namespace understudy::ui {

using namespace test;

class TakesTest : public QObject {
    Q_OBJECT

    /// The built-in walk as a file, with its root changed in each frame, on a built-in character.
    Project faultyWalk(const std::function<void(int, Transform&)>& change) const {
        Diagnostics diagnostics;
        Take take = loadTake({assetNamed("walk")}, diagnostics);
        for (int frame = 0; frame < take.clip.frameCount(); ++frame)
            change(frame, take.clip.frame(frame)[0]);
        const std::string text = formatBvh(take.character.skeleton, take.clip, diagnostics);
        return projectOf({{.file = scratch_.write("faulty.bvh", text)}}, {assetNamed("average")});
    }

    static void pick(QComboBox* combo, const QString& text) {
        QVERIFY(combo->findText(text) >= 0);
        combo->setCurrentIndex(combo->findText(text));
        emit combo->activated(combo->currentIndex());
    }

    static std::ptrdiff_t problemsWith(const Document& document, const QString& part) {
        return std::ranges::count_if(problemsOf(document),
                                     [&](const Problem& one) { return one.details.join(QChar::Space).contains(part); });
    }

    Scratch scratch_;

private slots:
    void overridesTheLeanAndTheUpAxis() {
        Bench<FigureProperties> bench(faultyWalk([](int /*frame*/, Transform& root) {
            root = Transform{rotationAbout(Vec3::UnitX(), radians(186))} * root;
        }));
        const auto rise = [&] {
            return std::abs((bench.resultPosition(Role::Hips, 204) - bench.resultPosition(Role::Hips, 0)).y());
        };
        QCOMPARE(bench.find<QComboBox>("figureUp")->currentText(), "Auto: -Y");
        QCOMPARE(problemsWith(bench.document, "world leans 6.0"), 1);
        QCOMPARE(problemsWith(bench.document, "; leave it with 0 in “Lean” in the figure's Properties"), 1);
        QCOMPARE_LT(rise(), 0.01F);
        pick(bench.find<QComboBox>("figureLean"), "As set below");
        QCOMPARE_GT(rise(), 0.3F);
        bench.type("figureLeanX", "6");
        QCOMPARE_LT(rise(), 0.01F);
        saveScreenshot(bench.dock, "properties");
        pick(bench.find<QComboBox>("figureUp"), "-X");
        QCOMPARE(bench.source().skeleton.space().up, UpAxis::NegativeX);
    }

    void groundsPinnedHips() {
        Bench<FigureProperties> bench(faultyWalk([](int /*frame*/, Transform& root) { root.translation.setZero(); }));
        QCOMPARE(problemsWith(bench.document, "“Ground”"), 1);
        bench.click("figureGround");
        QCOMPARE_GT(bench.resultPosition(Role::Hips, 204).z(), 3.5F);
        QCOMPARE(problemsWith(bench.document, "“Ground”"), 0);
    }

    void marksRepairsOnTheTimelineUnlessTheyAreOff() {
        const Project project =
            faultyWalk([](int frame, Transform& root) { root.translation.x() += frame == 90 ? 2 : 0; });
        Bench<TimelinePanel> timeline(project, {900, 300});
        timeline.document.change("trim", [](Project& one) { one.clip().edits = {{edits::Trim{{30, 200}}}}; });
        timeline.settle();
        const TimeLanes::Lane& lane = timeline.find<TimeLanes>("lanes")->lanes().back();
        QCOMPARE(lane.name, "Repairs");
        QCOMPARE(lane.bars.size(), 1U);
        QCOMPARE(lane.bars[0].frames.begin, 60);
        saveScreenshot(timeline.dock, "repairs");

        Bench<FigureProperties> properties(project);
        QCOMPARE_LT(properties.resultPosition(Role::Hips, 90).x(), 0.1F);
        pick(properties.find<QComboBox>("figureRepair"), "Never");
        QVERIFY(properties.result().repaired.empty());
        QCOMPARE_GT(properties.resultPosition(Role::Hips, 90).x(), 1.0F);
    }

    void readsNamesInTheChosenEncodingFromAFileOfAnyName() {
        const std::filesystem::path file = scratch_.path() / "caf\xE9.bvh";
        std::filesystem::rename(scratch_.write("a.bvh", "HIERARCHY ROOT \xD2\xE0\xE7\n{ OFFSET 0 0 0 }"), file);
        QVERIFY(toPath(pathText(file)) == file);
        QVERIFY(toPath("é\U0001F600/" + pathText(file.filename())) == "é\U0001F600/caf\xE9.bvh");
        Bench<FigureProperties> bench(projectOf({{.file = file}}));
        pick(bench.find<QComboBox>("figureEncoding"), "windows-1251");
        QCOMPARE(toQt(bench.source().skeleton[0].name), "Таз");
    }

    void choosesPartsOnTheDiagramAndAddsASecondTake() {
        Project project = projectOf({assetNamed("walk")}, {assetNamed("average")});
        project.takes.push_back({assetNamed("touches")});
        Bench<PartsPage> bench(project, {250, 330});
        const auto moves = [&](Role role) {
            const Take& take = bench.result();
            const JointIndex joint = take.character.roles[role];
            return angleBetween(take.clip.frame(0)[joint].rotation, take.clip.frame(170)[joint].rotation) > 0.01F;
        };
        pick(bench.find<QComboBox>("partPreset"), "Lower body");
        QVERIFY(moves(Role::LeftUpperLeg) && !moves(Role::LeftUpperArm));
        auto* diagram = bench.find<BodyDiagram>("partDiagram");
        QTest::mouseClick(diagram, Qt::LeftButton, {}, diagram->centreOf(static_cast<int>(Role::LeftLowerArm)));
        QVERIFY(moves(Role::LeftUpperArm) && !moves(Role::RightUpperArm));

        QMenu* menu = bench.find<QPushButton>("addPart")->menu();
        emit menu->aboutToShow();
        menu->actions().first()->trigger();
        pick(bench.find<QComboBox>("partPreset"), "Right arm");
        QVERIFY(bench.project().clip().lead().parts == (std::vector<PartTake>{{1, parseRegions("right-arm")}}));
        QVERIFY(moves(Role::RightUpperArm));
        saveScreenshot(bench.dock, "parts");
        bench.click("removePart");
        QVERIFY(!moves(Role::RightUpperArm));
        QCOMPARE(bench.project().takes.size(), 1U);
    }

    void listsAFailedCheckOnce() {
        Project project = builtinProject();
        project.characters[0].overrides.referenceTweaks = {{"leftUpperArm", rotationAbout(Vec3::UnitZ(), 0.7F)}};
        const Bench<PartsPage> bench(project);
        QCOMPARE(problemsWith(bench.document, "Arms level"), 1);
    }
};

UNDERSTUDY_TEST(TakesTest)

} // namespace understudy::ui

#include "takes_test.moc"
