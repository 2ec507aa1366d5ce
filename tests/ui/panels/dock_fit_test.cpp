#include "tests/ui/panels/bench.h"
#include "ui/panels/contacts/contacts_panel.h"
#include "ui/panels/edits/edits_panel.h"
#include "ui/panels/mapping/mapping_panel.h"
#include "ui/panels/surface/surface_panel.h"
#include "ui/panels/timeline/timeline_panel.h"
#include "ui/panels/tpose/tpose_panel.h"

#include <QGridLayout>
#include <QScopeGuard>
#include <QScrollBar>
#include <QToolButton>

namespace understudy::ui {

using namespace test;

class DockFitTest : public QObject {
    Q_OBJECT

    /// Every dock side by side over the timeline, each at the size that it has in a window.
    struct Wall {
        Document document;
        ViewState view{document};
        QWidget window;

        explicit Wall(QSize dockSize) {
            auto* grid = new QGridLayout(&window);
            for (QWidget* dock : std::initializer_list<QWidget*>{
                     new MappingPanel(document, view), new TPosePanel(document, view), new SurfacePanel(document, view),
                     new ContactsPanel(document, view), new EditsPanel(document, view)}) {
                dock->setFixedSize(dockSize);
                grid->addWidget(dock, 0, grid->count());
            }
            grid->addWidget(new TimelinePanel(document, view), 1, 0, 1, 4);
            window.show();
        }

        void open(Project project) {
            document.reset(std::move(project));
            QVERIFY(settled(document));
        }
    };

    static void checkFit(const QWidget& window) {
        QCoreApplication::processEvents();
        for (const QScrollArea* area : window.findChildren<QScrollArea*>())
            QVERIFY2(!area->isVisible() || area->horizontalScrollBar()->maximum() == 0,
                     area->parent()->metaObject()->className());
        for (const QPushButton* button : window.findChildren<QPushButton*>()) {
            QVERIFY2(!button->toolTip().isEmpty(), qPrintable(button->text()));
            QVERIFY2(!button->isVisible() ||
                         button->width() >= button->fontMetrics().horizontalAdvance(button->text()) + 6,
                     qPrintable(button->text()));
        }
    }

private slots:
    void nothingIsClipped_data() {
        QTest::addColumn<QSize>("dockSize");
        QTest::addColumn<bool>("dark");
        QTest::newRow("1280x800") << QSize(340, 500) << false;
        QTest::newRow("1920x1080") << QSize(370, 780) << true;
    }

    void nothingIsClipped() {
        QFETCH(QSize, dockSize);
        QFETCH(bool, dark);
        const auto restore = qScopeGuard([usual = QApplication::palette()] { QApplication::setPalette(usual); });
        if (dark)
            QApplication::setPalette(QPalette(QColor(58, 60, 65), QColor(45, 47, 51)));
        Wall wall(dockSize);
        Project project = builtinProject("touches");
        project.clip().edits = {{edits::Smooth{}},
                                {edits::Layer{.keys = {{"leftUpperArm", 60}, {"head", 140}}}},
                                {edits::Marker{100, "<b>clap</b>"}}};
        project.takes[0].overrides.map = MappingTable{.rows = {{Role::LeftToes, ""}}};
        wall.open(project);
        wall.view.selectRole(wall.document.target(), Role::LeftHand);
        wall.view.setToolOptions({.currentEdit = 0});
        wall.view.setLoopRange({40, 160});
        wall.view.setFrame(80);
        checkFit(wall.window);
        saveScreenshot(wall.window, QString("docks-") + QTest::currentDataTag());

        for (QAbstractButton* heading : wall.window.findChildren<QAbstractButton*>(QRegularExpression("Section$")))
            heading->setChecked(true);
        wall.view.setToolOptions({.currentEdit = 1});
        wall.document.change("Break", [](Project& broken) {
            broken.characters[0].overrides.map = MappingTable{.rows = {{Role::LeftLowerArm, ""}}};
        });
        QVERIFY(settled(wall.document));
        checkFit(wall.window);
        saveScreenshot(wall.window, QString("docks-faulty-") + QTest::currentDataTag());
    }

    void explainsAnEmptyDocumentAndSurvivesAnyOther() {
        Wall wall({340, 500});
        const auto emptyDocks = [&] {
            return std::ranges::count_if(wall.window.findChildren<QLabel*>("emptyState"), &QLabel::isVisible);
        };
        QCOMPARE(emptyDocks(), 5);
        saveScreenshot(wall.window, "docks-empty");
        wall.open(projectOf({}, {.asset = {.builtin = "heavy"}}));
        QCOMPARE(emptyDocks(), 2);
        wall.view.selectRole(wall.document.target(), Role::Head);
        wall.open(projectOf({.asset = {.file = "no such file.bvh"}}));
        checkFit(wall.window);
        const Scratch scratch;
        const auto stick =
            scratch.write("stick.bvh", "HIERARCHY ROOT <b>a</b> { OFFSET 0 0 0 CHANNELS 1 Xrotation "
                                       "End Site { OFFSET 0 1 0 } }\nMOTION\nFrames: 1\nFrame Time: 1\n0\n");
        wall.open(projectOf({.asset = {.file = stick}}));
        wall.view.select({wall.document.source(), 0});
        QCOMPARE(emptyDocks(), 0);
        checkFit(wall.window);
        saveScreenshot(wall.window, "docks-stick");
        wall.document.change("Remove", [](Project& project) { project = {}; });
        QCOMPARE(emptyDocks(), 5);
    }
};

UNDERSTUDY_TEST(DockFitTest)

} // namespace understudy::ui

#include "dock_fit_test.moc"
