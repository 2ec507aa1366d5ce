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

    /// As one undo step. Without `kind`, a file's format says what it is until it has been read: see stillSkeletons()
    /// and performingRigs(). An unrigged mesh becomes the skin of the output. The untouched sample's take or character
    /// gives way to the first of its kind.
    void add(const std::vector<AssetRef>& assets, std::optional<ItemKind> kind = {});
    /// Reads the files in the background, and then adds a clip for each of their animations.
    void addEveryAnimation(const std::vector<AssetRef>& assets);

private:
    /// False when it has no skeleton to go on.
    bool addOne(Project& project, const AssetRef& asset, std::optional<ItemKind> kind);
    void commit(const std::vector<AssetRef>& assets, const Project& project);
    void review();
    /// Takes with no motion, which are characters when there is a take for them.
    std::vector<ItemId> stillSkeletons() const;
    /// Characters that are takes, as no take came with them: those with motion and no skin, or else one of several.
    std::vector<ItemId> performingRigs() const;
    /// Adds the files again, with those two sorts as the other kind. False when there are none.
    bool recast();
    void reportFailures();
    void undoAdding();
    void offerOtherAnimations(ItemId id);
    void offerOtherUse(ItemId id);

    Document& document_;
    ViewState& view_;
    Notices& notices_;
    std::vector<ItemId> added_;    ///< Until they are read, or the project changes again.
    std::vector<AssetRef> assets_; ///< Those that were last added.
    std::vector<AssetRef> recast_; ///< Those of them that are not of their format's kind.
    bool wasRecast_ = false;
    bool hadTake_ = false;
    std::size_t addedCount_ = 0;
    bool kindWasGuessed_ = false;
    bool wasModified_ = false;
};

} // namespace understudy::ui
