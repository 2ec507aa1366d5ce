#include "ui/shell/crowd_dialog.h"

#include "core/edit/routes.h"
#include "core/project/crowd.h"
#include "core/project/export.h"
#include "ui/document/document.h"
#include "ui/document/view_state.h"
#include "ui/jobs/error_text.h"
#include "ui/shell/file_types.h"
#include "ui/widgets/inputs.h"
#include "ui/widgets/messages.h"
#include "ui/widgets/parts.h"

#include <QLineEdit>
#include <QListWidget>

namespace understudy::ui {
namespace {

enum class CrowdMotion : std::uint8_t { Take, Autowalk };
enum class RouteUse : std::uint8_t { Nothing, Path, Boundary };

template <class Parse>
auto parsedList(const QLineEdit& line, Parse parse) {
    std::vector<decltype(parse(""))> items;
    for (const QString& text : line.text().split(';'))
        if (!text.trimmed().isEmpty())
            items.push_back(parse(text.toStdString()));
    return items;
}

QString goalsText(const std::vector<Vec2>& goals) {
    QStringList places;
    for (const Vec2& goal : goals)
        places << QString("%1, %2").arg(goal.x()).arg(goal.y());
    return places.join("; ");
}

QList<FileType> sceneFileTypes() {
    QList<FileType> types;
    for (const Format& format : formats())
        if (format.writeScene != nullptr)
            types.push_back({toQt(format.label), {toQt(format.endings.front())}});
    return types;
}

} // namespace

CrowdDialog::CrowdDialog(Document& document, ViewState& view, QWidget& viewport)
    : SideDialog(viewport), document_(document), view_(view),
      skinned_(described(new QCheckBox(tr("Show skins")), "crowdSkins", tr("Skeletons play much faster"))),
      status_(makeLabel()) {
    setObjectName("crowdDialog");
    setWindowTitle(tr("Crowd"));
    status_->setObjectName("crowdStatus");
    QFormLayout* form = makeForm();
    addCastRows(*form);
    addSteeringRows(*form);
    QPushButton* preview =
        makeButton("crowdPreview", tr("Preview"), tr("Play the crowd in the viewport"), [this] { make({}); });
    QPushButton* write =
        makeButton("crowdExport", tr("Export…"), tr("Write the whole crowd to one glb, FBX or USD file"), [this] {
            if (const QString file = chooseDestination(this, tr("Export the crowd"), sceneFileTypes(), "crowd.glb");
                !file.isEmpty())
                make(toPath(file));
        });
    form->addRow({}, skinned_);
    QHBoxLayout* buttons = makeRow({preview, write, makeButton("crowdClose", tr("Close"), {}, [this] { reject(); })});
    buttons->insertStretch(0);
    auto* column = new QVBoxLayout(this);
    column->addLayout(form);
    column->addWidget(status_);
    column->addLayout(buttons);
    preview->setDefault(true);

    connect(skinned_, &QCheckBox::toggled, this, [this](bool on) { view_.showCrowd(view_.crowd(), on); });
    connect(motion_, &QComboBox::currentIndexChanged, this, &CrowdDialog::follow);
    connect(routeUse_, &QComboBox::currentIndexChanged, this, &CrowdDialog::follow);
    connect(boundary_, &QLineEdit::textChanged, this, &CrowdDialog::follow);
    connect(&document, &Document::projectChanged, this, &CrowdDialog::follow);
    connect(&document, &Document::projectChanged, this, &CrowdDialog::followMarks);
    connect(&document, &Document::wasReset, this, &CrowdDialog::reject);
    previewTimer_.setSingleShot(true);
    previewTimer_.setInterval(250);
    connect(&previewTimer_, &QTimer::timeout, this, [this] { make({}); });
    follow();
    followMarks();
}

QPushButton* CrowdDialog::makePlacingButton(const char* name, const QString& text, const QString& tip, bool boundary) {
    const auto isDown = [this, boundary] {
        return view_.tool() == Tool::Crowd && view_.toolOptions().crowdBoundary == boundary;
    };
    QPushButton* button = makeButton(name, text, tip, [this, boundary, isDown] {
        const Tool tool = isDown() ? Tool::Select : Tool::Crowd;
        ToolOptions options = view_.toolOptions();
        options.crowdBoundary = boundary;
        view_.setToolOptions(options);
        view_.setTool(tool);
        if (tool == Tool::Crowd && !view_.crowd())
            make({});
    });
    button->setCheckable(true);
    highlightWhenChecked(button);
    connect(&view_, &ViewState::toolChanged, button, [button, isDown] { button->setChecked(isDown()); });
    return button;
}

void CrowdDialog::takeTypedGoals() {
    const std::vector<Vec2> goals = parsedList(*goals_, parseGoal);
    if (goals_->text() != goalsText(marks_.goals))
        document_.change(tr("Set the goals"), [&](Project& project) { project.crowd.goals = goals; });
}

void CrowdDialog::followMarks() {
    const CrowdMarks& marks = document_.project().crowd;
    if (marks == marks_)
        return;
    marks_ = marks;
    goals_->setText(goalsText(marks.goals));
    if (view_.crowd() || view_.tool() == Tool::Crowd)
        previewTimer_.start();
}

void CrowdDialog::addCastRows(QFormLayout& form) {
    const CrowdRecipe usual;
    characters_ = described(new QListWidget, "crowdCharacters", tr("Members take the ticked characters in turn"));
    characters_->setMaximumHeight(5 * fontMetrics().height() + 12);
    motion_ = described(new QComboBox, "crowdMotion", tr("A take is repeated, with its retarget and its edits"));
    motion_->addItems({tr("The current clip's take"), tr("Autowalk, with no take")});
    count_ = described(makeIntBox(1, CrowdRecipe::maxCount), "crowdCount", tr("How many there are"));
    count_->setValue(usual.count);
    seconds_ = described(makeNumberBox(0.1, 3600, 1, tr(" s")), "crowdSeconds", tr("How long it lasts"));
    seconds_->setValue(usual.seconds);
    speed_ = described(makeNumberBox(0, 100, 2, tr(" m/s")), "crowdSpeed", tr("The take's own, or an easy walk, at 0"));
    speed_->setSpecialValueText(tr("Natural"));
    speed_->setSingleStep(0.1);
    variety_ = described(makeIntBox(0, 50, tr(" %")), "crowdVariety", tr("How much paces differ"));
    variety_->setPrefix("± ");
    variety_->setValue(qRound(100 * usual.variety));
    seed_ = described(makeIntBox(0, 1'000'000'000), "crowdSeed", tr("Another number gives another crowd"));
    seed_->setValue(static_cast<int>(usual.seed));
    form.addRow(tr("Characters"), characters_);
    form.addRow(tr("Motion"), motion_);
    form.addRow(tr("Count"), count_);
    form.addRow(tr("Length"), seconds_);
    form.addRow(tr("Speed"), makeRow({speed_, variety_}));
    form.addRow(tr("Seed"), seed_);
}

void CrowdDialog::addSteeringRows(QFormLayout& form) {
    goals_ = described(new QLineEdit, "crowdGoals", tr("Places that are visited in turn, in metres"));
    goals_->setPlaceholderText(tr("x, z; x, z; …"));
    obstacles_ = described(new QLineEdit, "crowdAvoid", tr("Circles to keep out of, in metres"));
    obstacles_->setPlaceholderText(tr("x, z, radius; …"));
    routeUse_ =
        described(new QComboBox, "crowdRoute", tr("What the path that is drawn for the current clip is to them"));
    routeUse_->addItems({tr("Is not used"), tr("Is followed"), tr("Is the boundary")});
    radius_ = described(makeNumberBox(0, 1e5, 1, tr(" m")), "crowdRadius", tr("A round boundary about the origin"));
    radius_->setSpecialValueText(tr("None"));
    form.addRow(tr("Place"),
                makeRow({makePlacingButton("crowdPlaceGoals", tr("Goals"), tr("Click the floor to add goals"), false),
                         makePlacingButton("crowdPlaceBoundary", tr("Boundary"),
                                           tr("Click the floor to add the corners of a boundary"), true)}));
    form.addRow(tr("Goals"), goals_);
    form.addRow(tr("Avoid"), obstacles_);
    form.addRow(tr("The clip's path"), routeUse_);
    path_ = addFileRow(form, "crowdPath", tr("Path file"), tr("A polyline to follow"), false);
    boundary_ = addFileRow(form, "crowdBoundary", tr("Boundary file"), tr("A polygon to stay in"), false);
    form.addRow(tr("Boundary radius"), radius_);
    scene_ = addFileRow(form, "crowdScene", tr("Scene"), tr("A mesh for a crowd with no take to walk on"), true);
}

QLineEdit* CrowdDialog::addFileRow(QFormLayout& form, const char* name, const QString& label, const QString& tip,
                                   bool isMesh) {
    auto* line = described(new QLineEdit, name, tip);
    line->setPlaceholderText(tr("None"));
    const FileType type = isMesh ? fileTypeOf(tr("Meshes"), {FileKind::Mesh, FileKind::Character})
                                 : FileType{tr("Polylines"), {".obj", ".csv"}};
    auto* row = new QWidget;
    row->setLayout(makeRow({line, makeButton("choose", tr("Choose…"), tip, [=, this] {
                                if (const QString file = chooseFile(this, label, {type}); !file.isEmpty())
                                    line->setText(file);
                            })}));
    row->layout()->setContentsMargins({});
    form.addRow(label, row);
    return line;
}

void CrowdDialog::follow() {
    const Project& project = document_.project();
    for (int i = 0; i < std::ssize(project.characters); ++i) {
        const QString name = toQt(project.characters[i].asset.label());
        QListWidgetItem* row = i < characters_->count() ? characters_->item(i) : new QListWidgetItem(characters_);
        if (row->text() != name)
            row->setCheckState(Qt::Checked);
        row->setText(name);
    }
    while (characters_->count() > std::ssize(project.characters))
        delete characters_->item(characters_->count() - 1);
    motion_->setEnabled(project.take() != nullptr);
    if (!motion_->isEnabled())
        motion_->setCurrentIndex(static_cast<int>(CrowdMotion::Autowalk));
    routeUse_->setEnabled(edits::lastRoute(project.clip().edits) != nullptr);
    if (!routeUse_->isEnabled())
        routeUse_->setCurrentIndex(static_cast<int>(RouteUse::Nothing));
    const auto use = static_cast<RouteUse>(routeUse_->currentIndex());
    path_->parentWidget()->setEnabled(use != RouteUse::Path);
    const bool bounded = use == RouteUse::Boundary || project.crowd.boundary.size() > 2;
    boundary_->parentWidget()->setEnabled(!bounded);
    radius_->setEnabled(!bounded && boundary_->text().isEmpty());
    scene_->parentWidget()->setEnabled(motion_->currentIndex() == static_cast<int>(CrowdMotion::Autowalk));
}

CrowdRecipe CrowdDialog::recipe() const {
    const Project& project = document_.project();
    const auto fileOf = [](const QLineEdit* line) { return toPath(line->isEnabled() ? line->text().trimmed() : ""); };
    CrowdRecipe recipe{.count = count_->value(),
                       .seconds = seconds_->value(),
                       .seed = static_cast<std::uint32_t>(seed_->value()),
                       .speed = speed_->value(),
                       .variety = variety_->value() / 100.0,
                       .path = {fileOf(path_)},
                       .boundary = {fileOf(boundary_)},
                       .boundaryRadius = radius_->value(),
                       .scene = fileOf(scene_)};
    // Apart from the rest, as GCC 12 frees a default member twice when an aggregate's initialiser throws.
    recipe.goals = project.crowd.goals;
    if (project.crowd.boundary.size() > 2)
        for (const Vec2& corner : project.crowd.boundary)
            recipe.boundary.points.push_back({corner.x(), corner.y()});
    recipe.obstacles = parsedList(*obstacles_, parseObstacle);
    for (int i = 0; i < characters_->count(); ++i)
        if (characters_->item(i)->checkState() == Qt::Checked)
            recipe.characters.push_back(project.characters[i]);
    if (motion_->currentIndex() == static_cast<int>(CrowdMotion::Take)) {
        recipe.take = sourceOf(project, project.clip());
        recipe.clip = project.clip();
        std::erase_if(recipe.clip.edits, [](const EditEntry& entry) { return edits::routeOf(entry.edit) != nullptr; });
    } else if (recipe.characters.empty()) {
        throw Error("tick a character, or add one to the scene");
    }
    if (const auto use = static_cast<RouteUse>(routeUse_->currentIndex()); use != RouteUse::Nothing)
        (use == RouteUse::Path ? recipe.path : recipe.boundary) = *edits::lastRoute(project.clip().edits);
    return recipe;
}

void CrowdDialog::make(const std::filesystem::path& file) {
    const auto fail = [this](const QString& text) { status_->setText(tr("No crowd: %1").arg(inWindowWords(text))); };
    CrowdRecipe wanted;
    ExportSettings settings{file};
    try {
        takeTypedGoals();
        previewTimer_.stop();
        wanted = recipe();
        if (!file.empty())
            settings.format = &formatOfFile(file);
    } catch (const Error& error) {
        fail(errorText(error));
        return;
    }
    const auto work = [this, wanted, settings, pipeline = pipeline_](const JobContext& job) {
        Diagnostics diagnostics;
        const bool writes = !settings.file.empty();
        auto crowd = std::make_shared<Crowd>(
            makeCrowd(wanted, pipeline, diagnostics, job.progress().part(0, writes ? 0.5F : 1)));
        if (writes)
            exportScene(std::move(crowd->members), toUtf8(settings.file.stem()), settings, inputFiles(wanted),
                        diagnostics, job.progress().part(0.5F, 1));
        QStringList lines(writes ? tr("Exported %1").arg(pathText(settings.file))
                                 : tr("The viewport shows %L1 of them until this is closed.").arg(wanted.count));
        for (const std::string& warning : diagnostics.warnings(controlOf))
            lines << inWindowWords(toQt(warning));
        job.deliver([this, crowd, writes, lines] {
            status_->setText(lines.join('\n'));
            if (writes)
                return;
            view_.showCrowd(crowd, skinned_->isChecked());
            view_.setPlaying(true);
        });
    };
    status_->setText(tr("Working…"));
    const JobId job = document_.jobs().start({tr("Making the crowd"), this, work, fail});
    if (file.empty())
        document_.jobs().cancel(std::exchange(previewJob_, job));
}

void CrowdDialog::reject() {
    document_.jobs().cancel(previewJob_);
    previewTimer_.stop();
    if (view_.tool() == Tool::Crowd)
        view_.setTool(Tool::Select);
    view_.showCrowd(nullptr, false);
    status_->clear();
    pipeline_ = {}; // Files may change before it is opened again.
    QDialog::reject();
}

} // namespace understudy::ui
