#include "core/io/bvh/bvh_writer.h"
#include "core/io/maps/map_files.h"
#include "core/project/pipeline.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "tests/support/synthetic_animal.h"
#include "tests/support/synthetic_rig.h"
#include "tests/ui/panels/bench.h"
#include "ui/panels/mapping/map_repair.h"
#include "ui/panels/mapping/mapping_model.h"
#include "ui/panels/mapping/mapping_panel.h"
#include "ui/widgets/body_diagram.h"

#include <QDialogButtonBox>
#include <QSettings>
#include <QTableView>

namespace understudy::ui {

using namespace test;

class MappingTest : public QObject {
    Q_OBJECT

    using MappingBench = Bench<MappingPanel>;

    static QTableView* table(const MappingBench& bench) { return bench.find<QTableView>("table"); }

    static Tone tone(const MappingBench& bench, Role role, ItemKind kind) {
        return bench.dock.findChild<MappingModel*>()->tone(role, kind);
    }

    static QString nameOf(const Character& character, Role role) {
        return toQt(character.skeleton[character.roles[role]].name);
    }

    static void typeJoint(const MappingBench& bench, Role role, int column, const QString& text) {
        clickCell(table(bench), static_cast<int>(role), column);
        QTest::keyClick(table(bench), Qt::Key_F2);
        typeInto(visibleChild<QComboBox>(*table(bench), {}), text);
    }

private slots:
    void init() { QSettings().clear(); }

    void repairsAWrongMappingInTheTableAndUndoes() {
        MappingBench bench;
        const JointIndex hand = bench.source().roles[Role::LeftHand];
        const QString handName = nameOf(bench.source(), Role::LeftHand);
        const std::string foot = nameOf(bench.source(), Role::RightFoot).toStdString();
        bench.document.change("Break", [&](Project& project) {
            project.takes[0].overrides.map = MappingTable{.rows = {{Role::LeftHand, foot}}};
        });
        bench.settle();
        QCOMPARE(tone(bench, Role::LeftHand, ItemKind::Take), Tone::Bad);

        typeJoint(bench, Role::LeftHand, 1, handName.toLower());
        QCOMPARE(bench.steps(), 2);
        QCOMPARE(bench.source().roles[Role::LeftHand], hand);
        QCOMPARE(tone(bench, Role::LeftHand, ItemKind::Take), Tone::Good);
        QCOMPARE(bench.view.selection(), (JointRef{bench.document.source(), hand}));

        bench.undo();
        QCOMPARE(nameOf(bench.source(), Role::LeftHand), toQt(foot));
        QCOMPARE(tone(bench, Role::LeftHand, ItemKind::Take), Tone::Bad);
    }

    void marksAMissingJointAndAssignsByPicking() {
        MappingBench bench;
        const JointIndex knee = bench.target().roles[Role::LeftLowerLeg];
        clickCell(table(bench), static_cast<int>(Role::LeftLowerLeg), 2);
        table(bench)->setFocus();
        QTest::keyClick(table(bench), Qt::Key_Delete);
        QVERIFY(!bench.target().roles.has(Role::LeftLowerLeg));
        QVERIFY(bench.text("status").startsWith("No joint is given for the left lower leg"));
        QCOMPARE(bench.view.tool(), Tool::PickJoint);
        bench.view.pickJoint({bench.document.target(), knee});
        QCOMPARE(bench.target().roles[Role::LeftLowerLeg], knee);
    }

    void mapsACreatureChainToChain() {
        const Scratch scratch;
        Diagnostics diagnostics;
        const Asset trot = syntheticTrot({}, 12);
        const Asset other = withoutNames(syntheticAnimal({.legBones = 2}), 1);
        Project project = builtinProject();
        project.takes[0].asset = {scratch.write("trot.bvh", formatBvh(trot.skeleton, trot.clip, diagnostics))};
        project.characters[0].asset = {
            scratch.write("other.bvh", formatBvh(other.skeleton, Clip(restPose(other.skeleton), 1, 0.1), diagnostics))};
        MappingBench bench(project);
        auto* diagram = bench.find<BodyDiagram>("quadruped");
        constexpr int leftFrontLeg = 3;
        QTest::mouseClick(diagram, Qt::LeftButton, {}, diagram->centreOf(leftFrontLeg));
        QCOMPARE(bench.text("chainStatus"), "Left front leg has 4 joints, found by shape.");
        saveScreenshot(bench.dock, "mapping-quadruped");

        bench.type("chainName", "feeler");
        bench.click("pick");
        const Skeleton skeleton = bench.source().skeleton;
        for (const char* joint : {"Tail1", "Tail2"})
            bench.view.pickJoint({bench.document.source(), skeleton.find(joint)});
        QVERIFY(findChain(bench.source().chains, "feeler")->joints ==
                std::vector({skeleton.find("Tail1"), skeleton.find("Tail2")}));
        bench.type("chainFirst", "Tail0");
        QCOMPARE(findChain(bench.source().chains, "feeler")->joints.size(), 3U);
        bench.click("removeChain");
        QVERIFY(findChain(bench.source().chains, "feeler") == nullptr);
        bench.undo();
        QCOMPARE(bench.steps(), 2);
        QVERIFY(bench.project().takes[0].overrides.map->chains ==
                std::vector<ChainRow>({{"feeler", "Tail0", "Tail2"}}));
    }

    void callsNoRealRigCrossedThatIsMappedRightly() {
        REQUIRE_SHARED_DATA();
        int judged = 0;
        for (const char* folder : {"rigs", "wild", "clips"})
            for (const auto& entry : std::filesystem::recursive_directory_iterator(sharedData(folder))) {
                const LoadedPtr loaded = Pipeline().load({{entry.path()}}, {.withSurface = false});
                if (!loaded->take || !isHumanoid(loaded->take->character.roles))
                    continue;
                ++judged;
                const Take& take = *loaded->take;
                QVERIFY2(std::ranges::count(mapFaults(take, take.character.roles), MapFault::Kind::WrongSide,
                                            &MapFault::kind) == 0,
                         qPrintable(pathText(entry.path())));
            }
        QCOMPARE_GT(judged, 20);
    }

    void mapsALimbThatHasNoNamesAndNoTwinByItsShape() {
        std::vector<Joint> joints;
        const auto add = [&](JointIndex parent, const Vec3& offset) {
            joints.push_back({"j" + std::to_string(joints.size()), parent, {Quat::Identity(), offset}});
            return static_cast<JointIndex>(joints.size()) - 1;
        };
        const JointIndex chest = add(noJoint, {0, 1.3F, 0});
        add(add(add(chest, {0, 0.1F, 0}), {0, 0.1F, 0}), {0, 0.1F, 0});
        const JointIndex clavicle = add(chest, {0.03F, 0.1F, 0});
        const JointIndex shoulder = add(clavicle, {0.15F, 0, 0});
        const JointIndex elbow =
            add(add(shoulder, {0.14F, 0, 0}), {0.14F, 0, 0}); // Past a twist joint, as is the next.
        const JointIndex wrist = add(add(elbow, {0.13F, 0, 0}), {0.13F, 0, 0});
        const RoleMap roles = withPickedJoint({{.skeleton = Skeleton(joints)}}, {}, Role::LeftHand, wrist);
        QCOMPARE(roles[Role::LeftShoulder], clavicle);
        QCOMPARE(roles[Role::LeftUpperArm], shoulder);
        QCOMPARE(roles[Role::LeftLowerArm], elbow);
        QCOMPARE(roles[Role::LeftHand], wrist);
    }

    void sharesTheSelection() {
        MappingBench bench;
        auto* diagram = bench.find<BodyDiagram>("diagram");
        for (const Role role : allOf<Role>()) {
            QTest::mouseClick(diagram, Qt::LeftButton, {}, diagram->centreOf(static_cast<int>(role)));
            QCOMPARE(bench.view.selectedRole(), role);
            QCOMPARE(table(bench)->currentIndex().row(), static_cast<int>(role));
        }
        bench.view.select({bench.document.target(), bench.target().roles[Role::Head]});
        QCOMPARE(diagram->current(), static_cast<int>(Role::Head));
        QCOMPARE(table(bench)->currentIndex().column(), 2);
        QCOMPARE(bench.steps(), 0);
    }

    void clearsMirrorsAndMapsAgain() {
        MappingBench bench;
        const RoleMap found = bench.source().roles;
        const QString arm = nameOf(bench.source(), Role::LeftUpperArm);
        bench.click("clear");
        QVERIFY(!bench.source().roles.has(Role::Hips));
        typeJoint(bench, Role::LeftUpperArm, 1, arm);
        chooseFromMenu(bench.find<QPushButton>("mirror"), {"Left to right"});
        QCOMPARE(bench.source().roles[Role::RightUpperArm], found[Role::RightUpperArm]);
        QVERIFY(!bench.source().roles.has(Role::RightHand));
        bench.click("autoMap");
        QCOMPARE(bench.project(), builtinProject());
    }

    void exportsScaleAndMatrixAndImportsThem() {
        const Scratch scratch;
        MappingBench bench;
        clickCell(table(bench), static_cast<int>(Role::LeftHand), 1);
        bench.click("conversionSection");
        bench.type("scale", "900");
        whenDialogOpens<QDialog>([](QDialog& dialog) {
            QPushButton* ok = dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
            auto* corner = visibleChild(dialog, "cell0");
            typeInto(corner, "0");
            QVERIFY(!ok->isEnabled());
            clickOn(dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Reset));
            clickOn(visibleChild(dialog, "turnZ"));
            clickOn(ok);
        });
        bench.click("matrix");
        bench.settle();
        answerFileDialog(scratch.path("map.csv"));
        chooseFromMenu(bench.find<QPushButton>("files"), {"Export"});
        Diagnostics diagnostics;
        MappingTable written = readMappingTable(scratch.path("map.csv"), diagnostics);
        QVERIFY(std::abs(written.metresPerUnit.value_or(0) - 0.9) < 1e-9);
        QCOMPARE(rowFor(written, Role::LeftHand).conversion.value_or(Mat4::Zero())(1, 0), 1.0F);

        bench.document.undoStack().setIndex(0);
        answerFileDialog(scratch.path("map.csv"));
        chooseFromMenu(bench.find<QPushButton>("files"), {"Import"});
        QCOMPARE(bench.project().takes[0].overrides.map, readMappingTable(scratch.path("map.csv"), diagnostics));
    }

    void refusesTheTableOfAnotherSkeleton() {
        const Scratch scratch;
        MappingBench bench;
        writeMappingTable(scratch.path("other.csv"), {.rows = {{Role::Hips, "NoSuchJoint"}}});
        answerFileDialog(scratch.path("other.csv"));
        chooseFromMenu(bench.find<QPushButton>("files"), {"Import"});
        QCOMPARE(bench.errors.size(), 1);
        QCOMPARE(bench.steps(), 0);
    }

    void addsAndRemovesAJointPair() {
        MappingBench bench;
        const JointPair pair{nameOf(bench.source(), Role::Head).toStdString(),
                             nameOf(bench.target(), Role::Neck).toStdString()};
        bench.click("pairsSection");
        QVERIFY(!bench.find("addPair")->isEnabled());
        bench.type("pairSource", toQt(pair.source));
        bench.type("pairTarget", toQt(pair.target));
        bench.click("addPair");
        QCOMPARE(bench.project().clip().retarget.pairs, std::vector{pair});
        clickCell(bench.find<QAbstractItemView>("pairs"), 0);
        bench.click("removePair");
        QVERIFY(bench.project().clip().retarget.pairs.empty());
    }

    void offersACorrectionForTheNextFileButNotAnUndoneOne() {
        const auto takeAlone = [](const char* clip) { return projectOf({.asset = {.builtin = clip}}); };
        MappingBench bench(takeAlone("walk"));
        const QWidget* offer = bench.dock.findChild<QWidget*>("mapOffer");
        typeJoint(bench, Role::LeftToes, 1, "none");
        bench.undo();
        QVERIFY(QSettings().allKeys().filter("maps/").isEmpty());
        typeJoint(bench, Role::RightToes, 1, "none");
        QVERIFY(!offer->isVisible());

        bench.document.reset(takeAlone("touches"));
        QVERIFY(bench.source().roles.has(Role::RightToes));
        bench.click("useRemembered");
        QVERIFY(!bench.source().roles.has(Role::RightToes));
        QVERIFY(bench.source().roles.has(Role::LeftToes));
        QVERIFY(!offer->isVisible());
    }
};

UNDERSTUDY_TEST(MappingTest)

} // namespace understudy::ui

#include "mapping_test.moc"
