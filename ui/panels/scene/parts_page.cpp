#include "ui/panels/scene/parts_page.h"

#include "core/retarget/drive.h"
#include "ui/document/scene_changes.h"
#include "ui/panels/mapping/role_diagram.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace understudy::ui {
namespace {

/// The clip's own take, and then each further one.
std::vector<PartTake> takesOfCasting(const Casting& casting) {
    std::vector<PartTake> takes{{casting.take, casting.drive}};
    takes.insert(takes.end(), casting.parts.begin(), casting.parts.end());
    return takes;
}

/// The regions for which one of those has motion; all until it is loaded.
BodyRegions regionsOnOffer(const Document& document, std::size_t index) {
    const auto result = document.result(document.target());
    const auto target = activeTake(document, ItemKind::Character);
    if (!result || !target || index > result->driving.parts.size())
        return {};
    const LoadedPtr& source = index == 0 ? result->source : result->driving.parts[index - 1].source;
    return source && source->take ? regionsHeld(source->take->character.roles, target->character.roles) : BodyRegions();
}

QComboBox* narrowCombo() {
    auto* combo = new QComboBox;
    combo->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return combo;
}

} // namespace

PartsPage::PartsPage(Document& document, ViewState& view, QWidget* parent)
    : Panel(document, view, parent),
      take_(described(narrowCombo(), "partTake",
                      tr("The take whose parts are shown. A later take goes over an earlier."))),
      preset_(described(narrowCombo(), "partPreset", tr("The parts that this take moves (--drive)"))),
      diagram_(described(new BodyDiagram, "partDiagram", tr("Click a part to give it to this take, or take it away"))),
      remove_(makeButton("removePart", tr("Remove"), tr("Stop using this further take"), [this] { removePart(); })) {
    for (const std::string_view name : regionNames())
        preset_->addItem(spokenName(name), parseRegions(name).bits);
    preset_->setPlaceholderText(tr("As in the diagram"));
    QPushButton* add = makeMenuButton("addPart", tr("Add a take"),
                                      tr("A further take moves some parts, as gloves do over a body (--overlay)"));
    QFormLayout* form = makeForm();
    form->addRow(tr("Take"), take_);
    form->addRow(tr("Moves"), preset_);
    column()->setContentsMargins(0, 6, 0, 0);
    column()->addLayout(form);
    column()->addLayout(makeRow({add, remove_}));
    column()->addWidget(diagram_);
    column()->addStretch();

    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { fillAddMenu(*add->menu()); });
    connect(take_, &QComboBox::activated, this, &PartsPage::refresh);
    connect(preset_, &QComboBox::activated, this, [this](int index) {
        changeDrive([&](BodyRegions /*old*/) { return BodyRegions{preset_->itemData(index).value<std::uint16_t>()}; });
    });
    connect(diagram_, &BodyDiagram::clicked, this, [this](int role) {
        const BodyRegion region = regionOf(static_cast<Role>(role));
        const BodyRegions one = BodyRegions::of(region);
        changeDrive([&](BodyRegions old) { return old.has(region) ? old.without(one) : old | one; });
    });
    refresh();
}

int PartsPage::chosenPart() const {
    return std::max(take_->currentIndex(), 0) - 1;
}

void PartsPage::refresh() {
    const bool retargets = document().source().valid() && document().target().valid();
    setEmpty(retargets ? QString() : tr("Open a take and a character to choose the parts that the take moves."));
    if (!retargets)
        return;
    const Project& project = document().project();
    const std::vector<PartTake> takes = takesOfCasting(project.clip().lead());
    const int chosen = std::min(chosenPart() + 1, static_cast<int>(takes.size()) - 1);
    take_->clear();
    for (const PartTake& take : takes)
        take_->addItem(toQt(project.takes[take.take].asset.label()));
    take_->setCurrentIndex(chosen);
    preset_->setCurrentIndex(preset_->findData(takes[chosen].drive.bits));
    remove_->setEnabled(chosen > 0);
    refreshDiagram();
}

void PartsPage::refreshDiagram() {
    const std::vector<PartTake> takes = takesOfCasting(document().project().clip().lead());
    EnumArray<BodyRegion, std::optional<int>> movers;
    for (std::size_t i = 0; i < takes.size(); ++i) {
        const BodyRegions moved = takes[i].drive & regionsOnOffer(document(), i);
        for (const BodyRegion region : allOf<BodyRegion>())
            if (moved.has(region))
                movers[region] = static_cast<int>(i);
    }
    std::vector<BodyDiagram::Spot> spots = roleSpots();
    for (BodyDiagram::Spot& spot : spots) {
        const BodyRegion region = regionOf(static_cast<Role>(spot.id));
        const std::optional<int> mover = movers[region];
        spot.tone = !mover ? Tone::Quiet : *mover == take_->currentIndex() ? Tone::Good : Tone::Doubtful;
        const QString name = spokenName(regionsText(BodyRegions::of(region)));
        spot.tip = mover ? tr("%1: moved by %2").arg(name, take_->itemText(*mover)) : tr("%1: at rest").arg(name);
    }
    diagram_->setSpots(std::move(spots));
}

void PartsPage::fillAddMenu(QMenu& menu) {
    menu.clear();
    const Project& project = document().project();
    const std::vector<PartTake> used = takesOfCasting(project.clip().lead());
    for (int take = 0; take < std::ssize(project.takes); ++take)
        if (std::ranges::count(used, take, &PartTake::take) == 0)
            menu.addAction(toQt(project.takes[take].asset.label()).replace('&', "&&"), this,
                           [this, take] { addPart([&](Project& /*project*/) { return take; }); });
    menu.addAction(tr("From a file…"), this, [this] {
        withFileToRead(tr("Add a take for some parts"),
                       fileFilter(tr("Takes"), {FileKind::Motion, FileKind::Character}),
                       [this](const std::filesystem::path& file) {
                           addPart([&](Project& changed) {
                               changed.takes.push_back({.asset = {.file = file}, .visible = false});
                               return static_cast<int>(changed.takes.size()) - 1;
                           });
                       });
    });
}

void PartsPage::changeDrive(const std::function<BodyRegions(BodyRegions)>& changed) {
    document().change(tr("Choose the parts"), [&](Project& project) {
        Casting& lead = project.clip().lead();
        BodyRegions& drive = chosenPart() < 0 ? lead.drive : lead.parts.at(chosenPart()).drive;
        drive = changed(drive);
    });
}

void PartsPage::addPart(const std::function<int(Project&)>& takeIn) {
    document().change(tr("Add a take for some parts"), [&](Project& project) {
        const int take = takeIn(project);
        project.clip().lead().parts.push_back({take});
    });
    take_->setCurrentIndex(take_->count() - 1);
    refresh();
}

void PartsPage::removePart() {
    document().change(tr("Remove a take from some parts"),
                      [part = chosenPart()](Project& project) { removePartTake(project, part); });
}

} // namespace understudy::ui
