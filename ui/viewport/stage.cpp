#include "ui/viewport/stage.h"

#include "core/project/crowd.h"
#include "ui/viewport/ensemble_view.h"

namespace understudy::ui {
namespace {

float groundHeight(const Figure& figure) {
    if (figure.moves())
        return figure.character().floor;
    if (figure.character().roles.has(Role::LeftFoot))
        return 0;
    const WorldPose& pose = figure.character().reference.world;
    float lowest = pose.position(figure.shape->hips).y();
    for (const Rod& rod : figure.shape->bulk)
        lowest = std::min(lowest, std::min(rod.from(pose).y(), rod.to(pose).y()) - rod.radius);
    return lowest;
}

/// A large head or a prop makes a figure need more room than its skeleton says.
float roomFor(const Figure& figure) {
    const WorldPose& pose = figure.character().reference.world;
    Eigen::AlignedBox3f box;
    for (const Rod& rod : figure.shape->bulk)
        for (const Vec3& end : {rod.from(pose), rod.to(pose)})
            box.extend(end + Vec3::Constant(rod.radius)).extend(end - Vec3::Constant(rod.radius));
    return std::max(figure.shape->height, box.isEmpty() ? 0 : 0.9F * box.sizes().maxCoeff());
}

/// Moves `figure` to start level with `neighbour` and further along `row`, far enough that their paths stay apart.
void standBeside(Figure& figure, const Figure& neighbour, const Vec3& row) {
    constexpr int samples = 48;
    const auto apart = [&](double time) -> Vec3 {
        return neighbour.jointAt(neighbour.shape->hips, time) - figure.jointAt(figure.shape->hips, time);
    };
    figure.offset += across(apart(0), Vec3::UnitY());

    const float size = (roomFor(figure) + roomFor(neighbour)) / 2;
    const float clearance = size * (figure.moves() && neighbour.moves() ? 0.8F : 1.12F);
    float intrusion = 0;
    for (int i = 1; i <= samples; ++i) {
        const Vec3 gap = apart(figure.take->clip.duration() * i / samples);
        if (std::abs(gap.cross(row).y()) < clearance)
            intrusion = std::max(intrusion, gap.dot(row));
    }
    figure.offset += row * (clearance + std::min(intrusion, 0.6F * size));
}

} // namespace

std::optional<Figure> Stage::makeFigure(ItemId id) const {
    const bool reference = view_.tool() == Tool::ReferencePose;
    const std::shared_ptr<const Loaded> loaded = document_.loaded(id);
    const bool active = id == document_.source() || id == document_.target();
    if (!loaded || !(reference ? active : itemOf(document_.project(), id).visible))
        return {};
    if (id != document_.target() && !document_.auditioned().empty())
        return {};
    if (view_.tool() == Tool::Route && id != document_.output()) // It stands alone, so that its path stays still.
        return {};
    Figure figure{.id = id,
                  .take = reference ? loaded->take : document_.shown(id),
                  .surface = loaded->surface,
                  .colour = Colour::hex(document_.colour(id)),
                  .inReferencePose = reference,
                  .inPlace = view_.inPlace()};
    if (!figure.take || figure.skeleton().size() == 0)
        return {};
    if (!canHaveSurface(figure.character()))
        figure.surface.reset();
    const Figure* before = find(id);
    const bool same = before != nullptr && before->take == figure.take;
    figure.shape = same ? before->shape : std::make_shared<FigureShape>(measureFigure(figure.character()));
    figure.loadedShape = figure.shape;
    if (loaded->take && loaded->take != figure.take)
        figure.loadedShape = std::make_shared<FigureShape>(measureFigure(loaded->take->character));
    figure.offset.y() = -groundHeight(figure);
    return figure;
}

void Stage::gatherCrowd() {
    const std::shared_ptr<const Crowd>& crowd = view_.crowd();
    figures_.clear();
    route_.showScene(crowd->scene);
    if (!crowd_.empty() && crowd_.front().take.get() == &crowd->members.front())
        return;
    crowd_.clear();
    for (const Take& member : crowd->members) {
        const auto twin = std::ranges::find_if(crowd_, [&](const Figure& other) {
            return other.character().mesh == member.character.mesh &&
                   sameRig(other.skeleton(), member.character.skeleton);
        });
        const auto index = static_cast<int>(twin - crowd_.begin());
        crowd_.push_back({.take = {crowd, &member},
                          .shape = twin != crowd_.end()
                                       ? twin->shape
                                       : std::make_shared<FigureShape>(measureFigure(member.character)),
                          .colour = Colour::hex(document_.colour({ItemKind::Character, index}))});
    }
}

Vec3 Stage::routeShift() const {
    const Figure* output = find(document_.output());
    return output != nullptr ? across(output->shiftAt(view_.seconds()), Vec3::UnitY()) : Vec3(0, 0, 0);
}

void Stage::gather(bool keepPlaces) {
    objects_.clear();
    if (view_.crowd()) {
        gatherCrowd();
        return;
    }
    crowd_.clear();
    route_.follow(document_.project().clip().edits);
    const bool together = document_.ensemble() && view_.tool() != Tool::ReferencePose && document_.auditioned().empty();
    const bool sideBySide = view_.display().arrangement == Arrangement::SideBySide;
    std::vector<Figure> figures;
    for (const ItemId id : document_.items()) {
        std::optional<Figure> figure = makeFigure(id);
        if (!figure)
            continue;
        if (const Figure* before = find(id); keepPlaces && !together && before != nullptr)
            figure->offset = before->offset;
        else if (!figures.empty() && sideBySide && !together)
            standBeside(*figure, figures.back(), row_);
        figures.push_back(std::move(*figure));
    }
    if (together)
        objects_ = arrangeEnsemble(document_, figures, sideBySide ? std::optional(row_) : std::nullopt);
    figures_ = std::move(figures);
}

void Stage::pose() {
    for (Figure& member : crowd_)
        member.pose = member.poseAt(member.seconds = view_.seconds());
    for (Figure& figure : figures_) {
        figure.seconds = view_.seconds();
        const bool previewed = preview_.id == figure.id && std::ssize(preview_.pose.joints) == figure.skeleton().size();
        figure.pose = previewed ? preview_.pose : figure.poseAt(figure.seconds);
        figure.selected = jointIn(figure, view_.selection());
        figure.highlighted.clear();
        for (const JointRef& highlight : view_.highlighted())
            if (const JointIndex joint = jointIn(figure, highlight); joint != noJoint)
                figure.highlighted.push_back(joint);
    }
}

const Figure* Stage::find(ItemId id) const {
    const auto found = std::ranges::find(figures_, id, &Figure::id);
    return found == figures_.end() ? nullptr : &*found;
}

float Stage::height() const {
    const std::vector<Figure>& all = crowd_.empty() ? figures_ : crowd_;
    float tallest = all.empty() ? 1.75F : 0;
    for (const Figure& figure : all)
        tallest = std::max(tallest, figure.shape->height);
    return tallest;
}

JointIndex Stage::jointIn(const Figure& figure, JointRef joint) const {
    if (joint.item != figure.id || joint.joint == noJoint)
        return noJoint;
    const JointIndex index = figure.inReferencePose ? document_.loadedJoint(joint) : joint.joint;
    return index < figure.skeleton().size() ? index : noJoint;
}

JointRef Stage::refer(const Figure& figure, JointIndex joint) const {
    return figure.inReferencePose && joint != noJoint ? document_.shownJoint(figure.id, joint)
                                                      : JointRef{figure.id, joint};
}

} // namespace understudy::ui
