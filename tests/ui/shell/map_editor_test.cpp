#include "core/project/load.h"
#include "tests/ui/shell/sitting.h"
#include "ui/widgets/body_diagram.h"

#include <QScrollBar>
#include <QSettings>
#include <QTableView>

namespace understudy::ui {

using namespace test;

/// The mapping editor, by clicks in the dock and in the viewport.
class MapEditorTest : public QObject {
    Q_OBJECT

    /// The walk as a BVH, with no skin and no stated roles, on a mannequin.
    struct Editor : Sitting {
        Scratch scratch;
        Character sound;

        void open(const std::function<MappingTable(const Character&)>& table) {
            Project project = builtinProject();
            project.takes[0].asset = {.file = writeTake(scratch, "walk.bvh")};
            Diagnostics diagnostics;
            sound = loadTake(project.takes[0], diagnostics).character;
            project.takes[0].overrides.map = table(sound);
            document.reset(project);
            settle();
        }

        QTableView* table() const { return find<QTableView>("mappingDock/table"); }
        QModelIndex cell(Role role) const { return table()->model()->index(static_cast<int>(role), 1); }
        JointRef jointOf(Role role) const { return {document.source(), sound.roles[role]}; }
        QPoint pixelOf(Role role) { return window.viewport().jointPosition(jointOf(role)).value_or(QPoint()); }

        bool isRepaired() const {
            return std::ranges::equal(character(document.source()).roles.bindings, sound.roles.bindings, {},
                                      &RoleBinding::joint, &RoleBinding::joint);
        }
    };

private slots:
    void init() { QSettings().clear(); }

    void repairsSwappedArmsAndAWrongSpineInThreeClicks() {
        Editor user;
        user.open(swappedArmsAndWrongSpine);
        QVERIFY(user.problem("The left and right arms are swapped"));
        user.clickOnProblem("mapped wrongly", "fix");
        QCOMPARE(user.view.selectedRole(), Role::Spine);
        QVERIFY(user.find<QLabel>("mappingDock/status")
                    ->text()
                    .contains("cannot be the spine, as the chest does not hang from it"));
        QVERIFY(user.cell(Role::LeftHand).data(Qt::ToolTipRole).toString().contains("other side of the body"));
        QCOMPARE_GT(user.cell(Role::LeftHand).data(Qt::BackgroundRole).value<QColor>().red(), 200);
        QVERIFY(!user.cell(Role::Chest).data(Qt::BackgroundRole).isValid());

        const QPoint hand = user.pixelOf(Role::LeftHand);
        user.clickJoint(user.jointOf(Role::Spine));
        QCOMPARE(user.view.selectedRole(), Role::LeftHand);
        user.click("swapSides");
        QVERIFY(user.isRepaired());
        QCOMPARE(user.pixelOf(Role::LeftHand), hand);
        QVERIFY(!user.problem("mapped wrongly"));
        QVERIFY(user.document.result(user.document.target())->take);
    }

    void repairsThemByClickingJointsAlone() {
        Editor user;
        user.open(swappedArmsAndWrongSpine);
        user.enterWorkspace(1);
        for (const Role role : {Role::Spine, Role::LeftHand})
            user.clickJoint(user.jointOf(role));
        QVERIFY(user.isRepaired());
    }

    void mapsAWholeLimbFromItsEnd() {
        Editor user;
        user.open([](const Character&) { return MappingTable(); });
        user.enterWorkspace(1);
        user.click("mappingDock/clear");
        for (const Role role : {Role::Hips, Role::LeftFoot, Role::LeftHand, Role::RightFoot, Role::RightHand}) {
            QCOMPARE(user.view.selectedRole(), role);
            user.clickJoint(user.jointOf(role));
        }
        QCOMPARE(user.view.selectedRole(), Role::Spine);
        for (const Role role : allOf<Role>())
            if (limbWith(role))
                QCOMPARE(user.character(user.document.source()).roles[role], user.sound.roles[role]);
    }

    void lightsUpRowDiagramAndJointTogether() {
        Editor user;
        user.open([](const Character&) { return MappingTable(); });
        user.enterWorkspace(1);
        auto* diagram = user.find<BodyDiagram>("mappingDock/diagram");
        const auto isLit = [&](Role role) {
            const QImage picture = user.picture();
            const QColor ring = picture.pixelColor((user.pixelOf(role) + QPoint(0, 6)) * picture.devicePixelRatio());
            return ring.red() > 200 && ring.blue() < 90;
        };
        const auto bothDockViewsShow = [&](Role role) {
            return diagram->hovered() == static_cast<int>(role) && user.cell(role).data(Qt::BackgroundRole).isValid();
        };
        const auto pointAt = [](QWidget* widget, QPoint point) {
            QMouseEvent move(QEvent::MouseMove, point, widget->mapToGlobal(point), Qt::NoButton, {}, {});
            QApplication::sendEvent(widget, &move);
        };
        QVERIFY(!isLit(Role::LeftLowerLeg));
        pointAt(user.table()->viewport(), user.table()->visualRect(user.cell(Role::LeftLowerLeg)).center());
        QVERIFY(bothDockViewsShow(Role::LeftLowerLeg) && isLit(Role::LeftLowerLeg));
        pointAt(diagram, diagram->centreOf(static_cast<int>(Role::LeftLowerArm)));
        QVERIFY(bothDockViewsShow(Role::LeftLowerArm) && isLit(Role::LeftLowerArm) && !isLit(Role::LeftLowerLeg));
        QTest::mouseMove(user.window.viewport().surface(), user.pixelOf(Role::RightLowerLeg));
        QVERIFY(bothDockViewsShow(Role::RightLowerLeg));

        const QRect row = user.table()->visualRect(user.cell(Role::RightFoot));
        QTest::mouseClick(user.table()->viewport(), Qt::LeftButton, {}, row.center());
        user.settle();
        QCOMPARE(user.table()->visualRect(user.cell(Role::RightFoot)), row);
    }

    void showsAWrongSideInTheTestPose() {
        Editor user;
        user.open(swappedArmsAndWrongSpine);
        user.enterWorkspace(1);
        const JointRef targetHand{user.document.target(), user.character(user.document.target()).roles[Role::LeftHand]};
        const auto hands = [&] {
            return std::array{user.pixelOf(Role::LeftHand), user.pixelOf(Role::RightHand),
                              user.window.viewport().jointPosition(targetHand).value_or(QPoint())};
        };
        const std::array still = hands();
        clickOn(user.find("testPose"));
        // While the target lifts its left hand, the source moves its right one.
        const auto differ = [&] {
            const std::array now = hands();
            return now[0] == still[0] && now[1] != still[1] && now[2] != still[2];
        };
        QVERIFY(QTest::qWaitFor(differ, 60'000));
        user.click("testPose");
        QVERIFY(hands() == still);
    }
};

UNDERSTUDY_TEST(MapEditorTest)

} // namespace understudy::ui

#include "map_editor_test.moc"
