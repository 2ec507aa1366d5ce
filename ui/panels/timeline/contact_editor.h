#pragma once

#include "core/project/contact_edits.h"
#include "ui/widgets/time_ruler.h"

#include <functional>

class QAction;
class QMenu;
class QSpinBox;

namespace understudy::ui {

class Document;
class ViewState;

/// The contacts that the solve kept, as the first lanes of a TimeLanes, and the user's corrections of them.
class ContactEditor : public QObject {
    Q_OBJECT

public:
    /// It adds its commands to the menu of `panel`, which owns it.
    ContactEditor(Document& document, ViewState& view, TimeLanes& lanes, QWidget& panel);

    /// For the panel to place. It shows while a contact is selected.
    QWidget* weightBox() const;
    /// Reads the document again. There are no lanes unless contacts were solved.
    std::vector<TimeLanes::Lane> currentLanes();

private:
    /// What one lane holds, by the result's sides.
    struct Track {
        ContactKind kind;
        Site site;

        bool operator==(const Track&) const = default;
    };

    /// A contact, by one of the frames that it has in the retarget.
    struct Selection {
        Track track;
        int frame = 0;
    };

    void buildMenu(QWidget& panel);
    void offerContacts();
    bool readContacts();
    /// The site of the result for one of the retarget, and the other way round.
    Site otherSite(Site site) const { return time_[0].mirrored ? site.mirrored() : site; }
    Track trackOf(const Contact& contact) const { return {contact.kind, otherSite(contact.site)}; }
    std::vector<FrameRange> shownFrames(const Contact& contact) const;
    const Contact* contactAt(const std::optional<Selection>& place) const;
    std::optional<Selection> placeOf(Track track, FrameRange shown) const;
    void showSelection();
    /// `apply` adds corrections in the frames of the retarget.
    void correct(const QString& label, const std::function<void(std::vector<ContactCorrection>&)>& apply,
                 int mergeKey = 0);

    void add(Track track, FrameRange shown);
    void resize(int lane, FrameSpan from, FrameSpan to);
    /// Has the next click in the viewport give a hand's touch its place. Does nothing for any other contact.
    void askForPlace(const ContactCorrection& touch);
    void removeSelected();
    void weighSelected(int percent);

    Document& document_;
    ViewState& view_;
    TimeLanes& lanes_;
    QSpinBox* weight_;
    QMenu* adding_ = nullptr;
    QAction* place_ = nullptr;
    QAction* remove_ = nullptr;
    QAction* forget_ = nullptr;
    std::vector<Contact> contacts_;
    std::vector<Contact>
        joinedContacts_; ///< In the frames and sides of the result. They are changed in their own clips.
    TimeMap time_;       ///< From the result to the retarget.
    TimeMap sourceTime_; ///< From the retarget to the frames that corrections count.
    int paws_ = 0;       ///< Of an animal; 0 for a person.
    std::vector<Track> tracks_;
    std::optional<Selection> selection_;
};

} // namespace understudy::ui
