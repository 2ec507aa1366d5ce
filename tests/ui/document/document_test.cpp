#include "core/project/run.h"
#include "tests/support/registry.h"
#include "tests/ui/support/waiting.h"
#include "ui/document/scene_changes.h"
#include "ui/document/view_state.h"

#include <QSignalSpy>
#include <QThread>
#include <QUndoStack>

namespace understudy::ui {

using namespace test;

class DocumentTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Document> document_;

    void trimTo(int end, int mergeKey = 0) {
        document_->change(
            "Trim",
            [end](Project& project) {
                project.clip().edits = {{edits::Trim{{0, end}}}};
            },
            mergeKey);
    }

    int shownFrames(ItemId id) const { return document_->shown(id)->clip.frameCount(); }

private slots:
    void init() {
        document_ = std::make_unique<Document>();
        document_->reset(builtinProject());
        QVERIFY(settled(*document_));
    }

    void cleanup() { document_.reset(); }

    void previewsWhatWouldBeExported() {
        document_->change("Edit", [](Project& project) {
            project.clip().edits = {{edits::Mirror{}}};
            project.characters[0].surface.edits.radii[Capsule::LeftThigh] = 0.12F;
        });
        QVERIFY(settled(*document_));
        Diagnostics diagnostics;
        const Clip exported = produce({}, document_->project(), {}, diagnostics).front().take.clip;
        const Clip& shown = document_->shown(document_->target())->clip;
        QCOMPARE(shown.frameCount(), exported.frameCount());
        const auto same = [](const Transform& a, const Transform& b) {
            return a.rotation.coeffs() == b.rotation.coeffs() && a.translation == b.translation;
        };
        for (int frame = 0; frame < shown.frameCount(); ++frame)
            QVERIFY(std::ranges::equal(shown.frame(frame), exported.frame(frame), same));
    }

    void redoesOnlyTheStepsAfterAChange() {
        const ItemId target = document_->target();
        const auto loaded = document_->loaded(target);
        const auto retargeted = document_->result(target)->retargeted;
        const QSignalSpy changes(document_.get(), &Document::derivedChanged);
        document_->change("Colour", [](Project& project) { project.takes[0].colour = 0x123456; });
        QVERIFY(settled(*document_));
        QCOMPARE(changes.size(), 0);
        trimTo(20);
        QVERIFY(settled(*document_));
        QCOMPARE(document_->loaded(target), loaded);
        QCOMPARE(document_->result(target)->retargeted, retargeted);
        QCOMPARE(shownFrames(target), 20);
        QCOMPARE(shownFrames(document_->source()), 20);
        QCOMPARE(document_->analysis()->ghost->frameCount(), 20);
        QCOMPARE(document_->analysis()->contacts.size(), 20U);
    }

    void showsThePreviewBeforeTheAnalysis() {
        QStringList order;
        connect(document_.get(), &Document::derivedChanged, this, [&] { order << "preview"; });
        connect(document_.get(), &Document::analysisChanged, this, [&] { order << "analysis"; });
        trimTo(20);
        QVERIFY(settled(*document_));
        QCOMPARE(order, (QStringList{"preview", "analysis"}));
    }

    void neverShowsAStaleResult() {
        QList<int> seen;
        connect(document_.get(), &Document::derivedChanged, this, [&] { seen << shownFrames(document_->target()); });
        trimTo(10);
        QThread::msleep(300); // Its result now waits in the event queue.
        trimTo(15);
        QVERIFY(settled(*document_));
        QCOMPARE(seen, QList{15});
    }

    void makesOneStepOfADragAndShowsItMeanwhile() {
        QList<int> seen;
        connect(document_.get(), &Document::derivedChanged, this, [&] { seen << shownFrames(document_->target()); });
        for (int end = 10; end <= 20; ++end)
            trimTo(end, 1);
        QVERIFY(settled(*document_));
        QCOMPARE(seen, (QList{10, 20}));
        document_->endMerge();
        trimTo(25, 1);
        QCOMPARE(document_->undoStack().count(), 2);
        document_->undoStack().setIndex(0);
        QCOMPARE(document_->project(), builtinProject());
        QVERIFY(!document_->modified());
    }

    void takesUpCancelledWorkAgain() {
        trimTo(12);
        document_->jobs().cancelAll();
        QTRY_VERIFY(document_->jobs().idle());
        QVERIFY(!document_->previewCurrent());
        document_->refresh();
        QVERIFY(settled(*document_));
        QCOMPARE(shownFrames(document_->target()), 12);
    }

    void showsTheEditsBeforeOneThatFails() {
        document_->change("Edit", [](Project& project) {
            project.clip().edits = {{edits::Trim{{0, 9}}}, {edits::Trim{{50, 60}}}};
        });
        QVERIFY(settled(*document_));
        const auto result = document_->result(document_->target());
        QCOMPARE(result->failedEdit, 1U);
        QCOMPARE(result->take->clip.frameCount(), 9);
    }

    void keepsValuesWithTheirItemsWhenOneIsRemoved() {
        document_->change(
            "Add", [](Project& project) { addItem(project, ItemKind::Character, {.asset = {.builtin = "short"}}); });
        QVERIFY(settled(*document_));
        QVERIFY(document_->result({ItemKind::Character, 0})->take);
        const auto second = document_->loaded({ItemKind::Character, 1});
        document_->change("Remove", [](Project& project) { removeItem(project, {ItemKind::Character, 0}); });
        QCOMPARE(document_->loaded(document_->target()), second);
        QVERIFY(!document_->loaded({ItemKind::Character, 1}));
    }

    void playsWithinTheLoopAndStopsAtTheEnd() {
        ViewState view(*document_);
        view.setLoopRange({5, 9});
        QList<int> frames;
        connect(&view, &ViewState::frameChanged, this, [&](int frame) { frames << frame; });
        view.setPlaying(true);
        QTRY_VERIFY(!std::ranges::is_sorted(frames));
        QVERIFY(std::ranges::all_of(frames, [](int frame) { return frame >= 5 && frame < 9; }));
        view.setLooping(false);
        view.setSpeed(100);
        QTRY_VERIFY(!view.playing());
        QCOMPARE(view.frame(), view.frameCount() - 1);
        view.step(1);
        QCOMPARE(view.frame(), 0);
    }

    void keepsThePlayheadAndSelectionValid() {
        ViewState view(*document_);
        view.setFrame(30);
        view.selectRole(document_->target(), Role::Head);
        trimTo(10);
        QVERIFY(settled(*document_));
        QCOMPARE(view.frame(), 9);
        document_->change("Remove", [](Project& project) { removeItem(project, {ItemKind::Character, 0}); });
        QCOMPARE(view.selection(), JointRef());
    }
};

UNDERSTUDY_TEST(DocumentTest)

} // namespace understudy::ui

#include "document_test.moc"
