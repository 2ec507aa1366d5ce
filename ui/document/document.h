#pragma once

#include "core/project/project.h"
#include "core/project/results.h"
#include "ui/document/item_id.h"

#include <QObject>

class QUndoStack;

namespace understudy {
struct MadeClip;
}

namespace understudy::ui {

class JobRunner;

/// The item that `id` names, which exists.
SceneItem& itemOf(Project& project, ItemId id);
const SceneItem& itemOf(const Project& project, ItemId id);

/// A project, its undo history, and what is worked out from it in the background.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(QObject* parent = nullptr);
    ~Document() override;

    const Project& project() const;
    /// The one way to edit: `apply` changes a copy, which becomes an undo step named `label` unless it is equal.
    /// Changes in a row with the same label and the same `mergeKey`, if that is not 0, are one step until endMerge().
    void change(const QString& label, const std::function<void(Project&)>& apply, int mergeKey = 0);
    /// For a change of what is looked at, such as the active clip: it is no undo step, and no work to be saved.
    void browse(const std::function<void(Project&)>& apply);
    /// Call when a drag ends.
    void endMerge();
    /// Starts afresh, with no history. `file` is where the project is saved, or empty.
    void reset(Project project, const std::filesystem::path& file = {});
    /// Throws Error, and then both the file and the document are as they were.
    void save(const std::filesystem::path& file);
    const std::filesystem::path& file() const;
    bool modified() const;
    /// Reads the inputs again, as they changed on disk.
    void reload();

    QUndoStack& undoStack();
    /// For other background work too; the status bar shows its progress and can cancel it.
    JobRunner& jobs();

    /// The takes, then the characters.
    std::vector<ItemId> items() const;
    bool contains(ItemId id) const;
    /// The active clip's take, its character, and the one that edits apply to and that is exported: the target, or
    /// else the source. Each may be invalid.
    ItemId source() const;
    ItemId target() const;
    ItemId output() const;
    /// The user's choice, or the window's, as 0xRRGGBB.
    std::uint32_t colour(ItemId id) const;

    // Each of these is null until it is ready or for an invalid id. After a change the last value stays until the
    // next arrives, so it may lag project(). Removing an item drops its values at once.
    std::shared_ptr<const Loaded> loaded(ItemId id) const;
    /// For the output, and for every other visible character.
    std::shared_ptr<const Result> result(ItemId id) const;
    std::shared_ptr<const Analysis> analysis() const;
    /// The active clip's props and scene, and the diagnostics of lining them up; null for a clip with one figure.
    std::shared_ptr<const MadeClip> ensemble() const;
    /// For a place in Project::clips.
    std::shared_ptr<const ClipSummary> summary(int clip) const;
    /// What to draw for an item: its result, or else what was loaded. Its clip may be empty.
    std::shared_ptr<const Take> shown(ItemId id) const;

    /// Edits can remove and rename joints. These translate between loaded(id) and shown(id), or give noJoint.
    JointIndex loadedJoint(JointRef shownJoint) const;
    JointRef shownJoint(ItemId id, JointIndex loadedJoint) const;

    /// Has the character play one of its own animations in place of the clip, until the project changes or the name
    /// is empty.
    void audition(const std::string& animation);
    const std::string& auditioned() const;

    /// True when the loaded items and results are those of project().
    bool previewCurrent() const;
    /// True when the analysis is too.
    bool upToDate() const;
    /// True from a step of a drag until the analysis that follows it.
    bool inDrag() const;
    /// Takes up the work again after it was cancelled.
    void refresh();

    /// A line for the status bar, and a failure that the user must see. Both are plain text.
    void showStatus(const QString& text) { emit statusShown(text); }
    void showError(const QString& title, const QString& text) { emit errorShown(title, text); }

signals:
    /// By change(), undo, redo or reset().
    void projectChanged();
    /// Any of loaded(), result() and shown() may be another value.
    void derivedChanged();
    void analysisChanged();
    void summariesChanged();
    /// Follows projectChanged and derivedChanged when another project was opened.
    void wasReset();
    /// file() or modified().
    void fileStateChanged();
    void statusShown(const QString& text);
    void errorShown(const QString& title, const QString& text);

private:
    class Command;
    struct State;

    void adopt(Project project);

    std::unique_ptr<State> state_;
};

} // namespace understudy::ui
