#pragma once

#include "core/project/project.h"
#include "ui/document/item_id.h"

#include <QObject>

namespace understudy::ui {

class Document;
class Notices;
class ViewState;

/// Adds takes and characters to the scene, and once they are read reports a failure or offers the other use of a file.
class SceneOpener : public QObject {
    Q_OBJECT

public:
    SceneOpener(Document& document, ViewState& view, Notices& notices);

    /// As one undo step. Without `kind`, a BVH is a take and any other rig a character, as is a skeleton with no motion
    /// when there is a take for it. An unrigged mesh becomes the skin of the output. The untouched sample's take or
    /// character gives way to the first of its kind.
    void add(const std::vector<AssetRef>& assets, std::optional<ItemKind> kind = {});
    /// Reads the files in the background, and then adds a clip for each of their animations.
    void addEveryAnimation(const std::vector<AssetRef>& assets);

private:
    /// False when it has no skeleton to go on.
    bool addOne(Project& project, const AssetRef& asset, std::optional<ItemKind> kind);
    void commit(const std::vector<AssetRef>& assets, const Project& project);
    void review();
    /// Adds the files again with those that turned out to be still as characters. False when there are none.
    bool recastStillSkeletons();
    void reportFailures();
    void undoAdding();
    void offerOtherAnimations(ItemId id);
    void offerOtherUse(ItemId id);

    Document& document_;
    ViewState& view_;
    Notices& notices_;
    std::vector<ItemId> added_;    ///< Until they are read, or the project changes again.
    std::vector<AssetRef> assets_; ///< Those that were last added.
    std::vector<AssetRef> stillSkeletons_;
    bool hadTake_ = false;
    std::size_t addedCount_ = 0;
    bool kindWasGuessed_ = false;
    bool wasModified_ = false;
};

} // namespace understudy::ui
