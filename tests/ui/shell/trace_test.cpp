#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/edit/routes.h"
#include "tests/ui/shell/sitting.h"
#include "ui/widgets/picture_view.h"

#include <QPainter>
#include <QSettings>

namespace understudy::ui {

using namespace test;

/// Drawing in space, by mouse and keyboard.
class TraceTest : public QObject {
    Q_OBJECT

    /// A green card crosses the picture, under a blue one that stays where it is.
    static std::filesystem::path filmCards(const Scratch& scratch) {
        std::filesystem::path folder = scratch.path() / "pictures";
        std::filesystem::create_directory(folder);
        for (int frame = 0; frame < 20; ++frame) {
            QImage picture(320, 240, QImage::Format_RGB32);
            picture.fill(Qt::gray);
            QPainter painter(&picture);
            painter.fillRect(20, 20, 40, 40, QColor(40, 70, 200));
            painter.fillRect(40 + 10 * frame, 120, 50, 50, QColor(40, 170, 70));
            picture.save(pathText(folder / (std::to_string(frame) + ".bmp")));
        }
        return folder;
    }

    static QString status(const Sitting& user) { return user.find<QLabel>("traceStatus")->text(); }

    static void open(Sitting& user, const std::filesystem::path& folder) {
        user.window.findChild<QAction*>("trace")->trigger();
        answerFileDialog(folder);
        user.click("traceFolder");
        user.settle();
    }

    /// How many pixels are far more red than blue, and the reverse.
    static std::pair<int, int> fringes(const QImage& picture) {
        std::pair<int, int> counts;
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x) {
                const int excess = qRed(picture.pixel(x, y)) - qBlue(picture.pixel(x, y));
                counts.first += excess > 100 ? 1 : 0;
                counts.second += excess < -100 ? 1 : 0;
            }
        return counts;
    }

private slots:
    void init() {
        QSettings().clear();
        if (!Viewport::unavailableReason().isEmpty())
            QSKIP("needs OpenGL");
        if (!QFile::exists(QCoreApplication::applicationDirPath() + "/../../lib/understudy/understudy-vision.so"))
            QSKIP("needs a build with OpenCV");
    }

    void savesWhatTheCommandLineDoesAndAClickChoosesAnotherCard() {
        const Scratch scratch;
        const std::filesystem::path folder = filmCards(scratch);
        Sitting user;
        open(user, folder);
        QVERIFY2(status(user).contains("#28aa46"), qPrintable(status(user)));
        QVERIFY(user.window.viewport().isVisible());
        QVERIFY(!user.find("traceWalk")->isEnabled());
        answerFileDialog(scratch.path() / "window.obj");
        user.click("traceSave");
        const std::filesystem::path typed = scratch.path() / "typed.obj";
        QCOMPARE(runProgram("understudy-cli", {"trace", pathText(folder), "-o", pathText(typed)}).code, 0);
        QCOMPARE(readBytes(scratch.path() / "window.obj"), readBytes(typed));

        auto* picture = static_cast<PictureView*>(user.find("tracePicture"));
        const QRect area = picture->pictureRect();
        QTest::mouseClick(picture, Qt::LeftButton, {}, area.topLeft() + QPoint(area.width() / 8, area.height() / 6));
        user.settle();
        user.settle();
        QVERIFY2(status(user).contains("#2846c8"), qPrintable(status(user)));
        user.click("traceClose");
        QVERIFY(!user.window.viewport().isVisible());
    }

    void anaglyphPartsTheEyes() {
        const Scratch scratch;
        Sitting user;
        open(user, filmCards(scratch));
        QCOMPARE(fringes(user.picture()).second, 0);
        user.click("traceAnaglyph");
        const auto [red, cyan] = fringes(user.picture());
        QVERIFY(red > 50 && cyan > 50);
        user.window.findChild<QAction*>("anaglyph")->trigger();
        QCOMPARE(fringes(user.picture()).second, 0);
    }

    void aCharacterWalksThePath() {
        const Scratch scratch;
        Sitting user;
        user.window.findChild<QAction*>("builtin-average")->trigger();
        user.settle();
        open(user, filmCards(scratch));
        user.type("traceSize", "5");
        user.click("traceWalk");
        QVERIFY(!user.window.viewport().showsTrace());
        QVERIFY(std::abs(edits::lastRoute(user.project().clip().edits)->points.back().x - 1.9) < 0.13);
        QVERIFY(user.document.shown(user.document.output())->clip.frameCount() > 20);
    }

    void aPropMovesOnTheTrack() {
        const Scratch scratch;
        const std::filesystem::path mesh = scratch.path() / "card.obj";
        writeFile(mesh, "v -0.05 0 0\nv 0.05 0 0\nv 0 0.05 0\nf 1 2 3\n");
        Sitting user;
        user.window.findChild<QAction*>("builtin-walk")->trigger();
        user.settle();
        open(user, filmCards(scratch));
        whenDialogOpens<QFileDialog>([&](QFileDialog& dialog) {
            auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
            name->setText(pathText(mesh));
            QTest::keyClick(name, Qt::Key_Return);
            answerFileDialog(scratch.path() / "track.bvh");
        });
        user.click("traceProp");
        user.settle();
        const auto made = user.document.ensemble();
        QVERIFY(made && !made->error);
        QCOMPARE(made->props.size(), std::size_t(1));
    }

    void aFolderWithNoPicturesSaysSo() {
        const Scratch scratch;
        Sitting user;
        open(user, scratch.path());
        QVERIFY2(status(user).contains("holds no pictures"), qPrintable(status(user)));
        QVERIFY(!user.find("traceSave")->isEnabled());
    }
};

UNDERSTUDY_TEST(TraceTest)

} // namespace understudy::ui

#include "trace_test.moc"
