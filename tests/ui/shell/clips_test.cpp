#include "core/base/user_settings.h"
#include "core/project/export.h"
#include "core/project/project_file.h"
#include "tests/ui/shell/sitting.h"
#include "ui/jobs/error_text.h"
#include "ui/widgets/inputs.h"

#include <QListWidget>
#include <QMenuBar>
#include <QTabWidget>
#include <QTreeWidget>

namespace understudy::ui {

using namespace test;

class ClipsTest : public QObject {
    Q_OBJECT

    static QTreeWidget* clipList(const Sitting& user) { return user.find<QTreeWidget>("clips"); }

    static void chooseClip(Sitting& user, int row) {
        clickCell(clipList(user), row, 1);
        user.settle();
    }

    static void renameClip(Sitting& user, const QString& name) {
        user.activate();
        clipList(user)->setFocus();
        QTest::keyClick(clipList(user), Qt::Key_F2);
        typeInto(clipList(user)->findChildren<QLineEdit*>().back(), name);
        user.settle();
    }

    static void addEditFromMenu(Sitting& user, const QStringList& path) {
        user.press(Qt::Key_7, Qt::ControlModifier);
        chooseFromMenu(user.find<QPushButton>("editsDock/add"), path);
        user.settle();
    }

    static void toggleRow(QTreeWidget* list, int row) {
        const QRect cell = list->visualItemRect(list->topLevelItem(row));
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, {10, cell.center().y()});
    }

    static QStringList columnOf(const QTreeWidget* list, int column) {
        QStringList texts;
        for (int row = 0; row < list->topLevelItemCount(); ++row)
            texts << list->topLevelItem(row)->text(column);
        return texts;
    }

    /// A character whose own animations are "nod", which is short, and "walk".
    static std::filesystem::path writeLibrary(const Scratch& scratch, const std::string& name) {
        Project project = builtinProject("walk", "short");
        project.clips.push_back(project.clip());
        project.clips[0].name = "nod";
        project.clips[0].edits = {{edits::Trim{{0, 12}}}};
        project.clips[1].name = "walk";
        project.output = {.file = scratch.path(name), .format = &formatNamed("glb")};
        Diagnostics diagnostics;
        return runProject(project, diagnostics);
    }

    static FileContents contentsOf(const std::filesystem::path& file) {
        Diagnostics diagnostics;
        return readAllClips({file}, diagnostics);
    }

    static bool runGivesTheSameBytes(const Scratch& scratch) {
        std::filesystem::create_directories(scratch.path("cli"));
        const QStringList arguments{"run", pathText(scratch.path("set.understudy")), "-o",
                                    pathText(scratch.path("cli/set.glb"))};
        return runProgram("understudy-cli", arguments).code == 0 &&
               bytesOf(scratch.path("cli/set.glb")) == bytesOf(scratch.path("set.glb"));
    }

    static void buildFiveClips(Sitting& user, const Scratch& scratch) {
        user.drop(writeTake(scratch, "hero.glb", "walk", "heavy"));
        user.drop(writeTake(scratch, "walk.bvh"));
        addEditFromMenu(user, {"Time", "Loop"});
        user.drop(writeTake(scratch, "clap.bvh", "touches"));
        QVERIFY(user.project().clip().edits.empty());
        user.view.setLoopRange({10, 40});
        addEditFromMenu(user, {"Time", "Trim"});

        chooseClip(user, 0);
        user.click("duplicateClipButton");
        renameClip(user, "march");
        QTest::keyClick(user.find("clipTravel"), Qt::Key_Down);
        user.click("duplicateClipButton");
        renameClip(user, "stride");
        QTest::keyClick(user.find("clipTravel"), Qt::Key_Down);
        user.click("clipDownButton");
        chooseClip(user, 2);
        user.click("duplicateClipButton");
        renameClip(user, "other hand");
        clickOn(user.find<ChoiceBar>("editStage")->button(0));
        addEditFromMenu(user, {"Motion", "Mirror"});
    }

private slots:
    void buildsExportsReopensAndMendsASet() {
        const Scratch scratch;
        const std::vector<std::string> names{"hero", "walk", "march", "clap", "other hand", "stride"};
        {
            Sitting user;
            buildFiveClips(user, scratch);
            QCOMPARE(columnOf(clipList(user), 0), (QStringList{"walk", "march", "clap", "other hand", "stride"}));
            QCOMPARE(columnOf(clipList(user), 2), (QStringList{"✓", "✓", "", "", "✓"}));
            QCOMPARE(columnOf(clipList(user), 1)[2], QString("%1 s").arg(29 * user.view.frameTime(), 0, 'f', 2));
            QVERIFY(!columnOf(clipList(user), 3).contains(""));
            QVERIFY((user.project().clips[3].sourceEdits == EditList{{edits::Mirror{}}}));
            answerFileDialog(scratch.path("set"));
            user.press(Qt::Key_E, Qt::ControlModifier);
            QCOMPARE(user.notice("errorNotice"), "");
            answerFileDialog(scratch.path("set.understudy"));
            user.press(Qt::Key_S, Qt::ControlModifier);
        }
        const FileContents first = contentsOf(scratch.path("set.glb"));
        QCOMPARE(first.asset.clipNames, names);
        QCOMPARE(first.clips[3].frameCount(), 30);
        QVERIFY(runGivesTheSameBytes(scratch));

        Sitting user;
        user.drop(scratch.path("set.understudy"));
        chooseClip(user, 2);
        user.click("removeClipButton");
        user.drop(writeTake(scratch, "retake.bvh", "touches", "tall"));
        renameClip(user, "clap");
        for (int step = 0; step < 2; ++step)
            user.click("clipUpButton");
        answerQuestion(QMessageBox::Yes);
        user.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        user.press(Qt::Key_S, Qt::ControlModifier);
        const FileContents second = contentsOf(scratch.path("set.glb"));
        QCOMPARE(second.asset.clipNames, names);
        QVERIFY(second.clips[3].frameCount() > 100);
        for (const int kept : {0, 1, 2, 4, 5}) {
            QCOMPARE(second.clips[kept].frameCount(), first.clips[kept].frameCount());
            QVERIFY(second.clips[kept].frame(7)[5].rotation.isApprox(first.clips[kept].frame(7)[5].rotation));
        }
        QVERIFY(runGivesTheSameBytes(scratch));
    }

    void exportsTheTickedClipsOfALibraryAsAFolder() {
        const Scratch scratch;
        Sitting user;
        user.drop(writeTake(scratch, "extra.bvh", "touches"));
        user.press(Qt::Key_0, Qt::ControlModifier);
        answerFileDialog(writeLibrary(scratch, "library.glb"));
        chooseFromMenu(user.find<QPushButton>("addClips"), {"Every animation"});
        user.settle();
        QCOMPARE(columnOf(clipList(user), 0), (QStringList{"extra", "nod", "walk"}));
        QCOMPARE(user.project().takes.size(), 2U);
        QCOMPARE(user.view.frameCount(), 12);
        chooseClip(user, 2);
        QVERIFY(user.view.frameCount() > 12);

        addEditFromMenu(user, {"Time", "Resample"});
        whenDialogOpens<QDialog>([](QDialog& dialog) { dialog.accept(); });
        user.click("copyEditsButton");
        QVERIFY(user.project().clips[0].edits == user.project().clips[2].edits);
        toggleRow(clipList(user), 0);
        answerFileDialog(scratch.path("moves.bvh"));
        user.press(Qt::Key_E, Qt::ControlModifier);
        QCOMPARE(QDir(pathText(scratch.path("moves"))).entryList(QDir::Files), (QStringList{"nod.bvh", "walk.bvh"}));
    }

    void previewsReplacesAndDropsTheCharactersOwn() {
        const Scratch scratch;
        Sitting user;
        user.drop(writeTake(scratch, "clap.bvh", "touches"));
        user.drop(writeLibrary(scratch, "hero.glb"));
        QCOMPARE(user.project().output.format->name, "glb");
        const int frames = user.view.frameCount();
        user.press(Qt::Key_0, Qt::ControlModifier);
        user.find<QTabWidget>("clipTabs")->setCurrentIndex(1);
        auto* own = user.find<QTreeWidget>("ownAnimations");
        clickCell(own, 0);
        user.settle();
        QCOMPARE(user.view.frameCount(), 12);
        user.click("replaceOwn");
        QCOMPARE(user.view.frameCount(), frames);
        toggleRow(own, 1);
        QCOMPARE(columnOf(own, 1), (QStringList{"replaced", "dropped"}));
        answerFileDialog(scratch.path("out"));
        user.press(Qt::Key_E, Qt::ControlModifier);
        const FileContents out = contentsOf(scratch.path("out.glb"));
        QCOMPARE(out.asset.clipNames, std::vector<std::string>{"nod"});
        QCOMPARE(out.clips[0].frameCount(), frames);
    }

    void keepsTheCharactersOwnAsClipsInAnotherFormat() {
        const Scratch scratch;
        Sitting user;
        Project project = projectOf({{.builtin = "touches"}}, {{.file = writeLibrary(scratch, "hero.glb")}});
        user.document.reset(project);
        user.press(Qt::Key_0, Qt::ControlModifier);
        user.find<QTabWidget>("clipTabs")->setCurrentIndex(1);
        for (int time = 0; time < 2; ++time)
            user.click("ownAsClips");
        user.find<QTabWidget>("clipTabs")->setCurrentIndex(0);
        QCOMPARE(columnOf(clipList(user), 0), (QStringList{"touches", "nod", "walk"}));
        Diagnostics diagnostics;
        project = user.project();
        project.activeClip = 2;
        const Clip kept = produce({}, withActiveClipAlone(project), {}, diagnostics).front().take.clip;
        const Clip own = contentsOf(scratch.path("hero.glb")).clips[1];
        for (JointIndex joint = 0; joint < own.jointCount(); ++joint) {
            QVERIFY(kept.frame(50)[joint].rotation.angularDistance(own.frame(50)[joint].rotation) < 1e-3F);
            QVERIFY((kept.frame(50)[joint].translation - own.frame(50)[joint].translation).norm() < 1e-4F);
        }
    }

    void readsOnlyTheTakeOnShowOfALongList() {
        const Scratch scratch;
        Sitting user;
        const std::string take = bytesOf(writeTake(scratch, "first.bvh"));
        QStringList files;
        for (int i = 0; i < 8; ++i)
            files << pathText(scratch.write(std::to_string(i) + ".bvh", i == 3 ? "HIERARCHY" : take));
        user.window.open(files);
        user.settle();
        chooseClip(user, 1);
        for (const ItemId id : user.document.items())
            QCOMPARE(user.document.loaded(id) != nullptr, id.index == 1);
        QCOMPARE(columnOf(clipList(user), 3).indexOf("fails"), 3);
    }

    void showsMorphTargets() {
        const Scratch scratch;
        Diagnostics diagnostics;
        Take take = loadTake({{.builtin = "average"}}, diagnostics);
        SkinnedMesh mesh = *take.character.mesh;
        mesh.parts[0].morphs = {{"swell", mesh.parts[0].normals}};
        take.character.mesh = std::make_shared<SkinnedMesh>(std::move(mesh));
        take.clip = Clip(restPose(take.character.skeleton), 3, 1.0 / 30);
        take.clip.curves = {{"swell", {0, 0.05F, 0}}};
        exportTake(take, {.file = scratch.path("face.glb"), .format = &formatNamed("glb")}, diagnostics);
        Sitting user;
        user.document.reset(projectOf({{.file = scratch.path("face.glb")}}));
        user.settle();
        user.view.setPlaying(false);
        const auto bodyPixelsAt = [&](int frame) {
            user.view.setFrame(frame);
            const QImage grey = user.picture().convertToFormat(QImage::Format_Grayscale8);
            const int background = grey.constScanLine(0)[0];
            int count = 0;
            for (int y = 0; y < grey.height(); ++y)
                for (int x = 0; x < grey.width(); ++x)
                    count += std::abs(grey.constScanLine(y)[x] - background) > 70 ? 1 : 0;
            return count;
        };
        const int plain = bodyPixelsAt(0);
        QVERIFY(bodyPixelsAt(1) > 1.2 * plain);
        QVERIFY(std::abs(bodyPixelsAt(2) - plain) < 0.05 * plain);
    }

    void makesAStillSkeletonTheCharacter() {
        const Scratch scratch;
        Diagnostics diagnostics;
        exportTake(loadTake({{.builtin = "short"}}, diagnostics), {.file = scratch.path("rig.bvh")}, diagnostics);
        Sitting user;
        user.window.open({pathText(writeTake(scratch, "take.bvh")), pathText(scratch.path("rig.bvh"))});
        user.settle();
        user.settle();
        QCOMPARE(user.project().take()->asset.label(), "take.bvh");
        QCOMPARE(user.project().character()->asset.label(), "rig.bvh");
        QCOMPARE(user.project().clips.size(), 1U);
        QCOMPARE(user.document.undoStack().count(), 1);
    }

    void findsTheTakeAmongFilesOfOneFormat_data() {
        QTest::addColumn<QStringList>("files");
        QTest::newRow("a skinned take before a still rig") << QStringList{"skinned.fbx", "rig.glb"};
        QTest::newRow("and after it") << QStringList{"rig.glb", "skinned.fbx"};
        QTest::newRow("a bare take") << QStringList{"rig.glb", "bare.fbx"};
    }

    void findsTheTakeAmongFilesOfOneFormat() {
        QFETCH(QStringList, files);
        const Scratch scratch;
        Diagnostics diagnostics;
        Take take = loadTake({{.builtin = "short"}}, diagnostics);
        const auto save = [&](const char* name) {
            exportTake(take, {.file = scratch.path(name), .format = &formatOfFile(name)}, diagnostics);
        };
        save("rig.glb");
        take.clip = Clip(take.character.reference.local, 10, 1.0 / 30);
        for (int f = 0; f < take.clip.frameCount(); ++f)
            take.clip.frame(f)[0].translation.z() += 0.05F * static_cast<float>(f);
        save("skinned.fbx");
        take.character.mesh = {};
        save("bare.fbx");
        for (QString& file : files)
            file = pathText(scratch.path(file.toStdString()));
        Sitting user;
        user.window.open(files);
        user.settle();
        user.settle();
        QVERIFY(user.project().take() && user.project().character());
        QCOMPARE(user.project().take()->asset.file.extension(), ".fbx");
        QCOMPARE(user.project().character()->asset.label(), "rig.glb");
        QCOMPARE(user.project().characters.size(), 1U);
        QCOMPARE(user.document.undoStack().count(), 1);
    }

    void namesWhatIsPlayingAndEveryMenuItem() {
        const Scratch scratch;
        Sitting user;
        user.drop(writeLibrary(scratch, "library.glb"));
        QCOMPARE(user.window.findChild<QComboBox*>("figureAnimation")->currentText(), "walk");
        for (const QMenu* menu : user.window.menuBar()->findChildren<QMenu*>())
            for (const QAction* action : menu->actions())
                QVERIFY2(action->isSeparator() || !action->text().isEmpty(), qPrintable(menu->title()));
    }

    void exportsByKeyAfterAFrameIsTyped() {
        const Scratch scratch;
        Sitting user;
        user.document.reset(builtinProject());
        user.settle();
        user.type("timelineDock/frame", "12");
        answerFileDialog(scratch.path("typed.bvh"));
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_E, Qt::ControlModifier);
        user.settle();
        QVERIFY(bytesOf(scratch.path("typed.bvh")).starts_with("HIERARCHY"));
    }

    void speaksOfControlsAndBlamesTheTake() {
        QCOMPARE(errorText(Error({"a --b.bvh"}, "it has two", {{"choose another", UserSetting::Animation}})),
                 "a --b.bvh: it has two; choose another with “Animation” in the figure's Properties");
        Sitting user;
        Project project = builtinProject();
        project.clip().edits = {{edits::PinLimb{.joint = "leftHand", .mode = edits::PinMode::Offset}},
                                {edits::Trim{{9000, 9010}}}};
        user.document.reset(project);
        user.press(Qt::Key_7, Qt::ControlModifier);
        QVERIFY(user.find<QListView>("editsDock/list")->model()->index(0, 0).data().toString().startsWith("Offset"));
        const QString problem = user.find<QLabel>("problemDetails")->text();
        QVERIFY2(problem.startsWith("walk: ") && problem.contains("frame 9000 to frame 9009"), qPrintable(problem));
    }
};

UNDERSTUDY_TEST(ClipsTest)

} // namespace understudy::ui

#include "clips_test.moc"
