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
    Track trackOf(const Contact& contact) const { return {contact.kind, map_.site(contact.site)}; }
    const Contact* contactAt(const std::optional<Selection>& place) const;
    std::optional<Selection> placeOf(Track track, FrameRange shown) const;
    void showSelection();
    void correct(const QString& label, const std::function<void(std::vector<ContactCorrection>&)>& apply,
                 int mergeKey = 0);

    void add(Track track, FrameRange shown);
    void resize(int lane, FrameSpan from, FrameSpan to);
    void removeSelected();
    void weighSelected(int percent);

    Document& document_;
    ViewState& view_;
    TimeLanes& lanes_;
    QSpinBox* weight_;
    QMenu* adding_ = nullptr;
    QAction* remove_ = nullptr;
    QAction* forget_ = nullptr;
    std::vector<Contact> contacts_;
    FrameMap map_;
    int paws_ = 0; ///< Of an animal; 0 for a person.
    std::vector<Track> tracks_;
    std::optional<Selection> selection_;
};

} // namespace understudy::ui
