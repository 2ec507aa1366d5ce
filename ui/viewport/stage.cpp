#include "ui/viewport/stage.h"

#include "core/import/rest_pose/pose_in_file.h"
#include "core/project/crowd.h"
#include "core/rig/body_measures.h"
#include "core/rig/chains.h"
#include "ui/document/cast_changes.h"
#include "ui/document/map_faults.h"
#include "ui/viewport/ensemble_view.h"
#include "ui/viewport/test_pose.h"

namespace understudy::ui {
namespace {

float groundHeight(const Figure& figure, bool mapping) {
    if (figure.moves())
        return figure.character().floor * figure.shape->scale;
    if (!mapping && figure.character().roles.has(Role::LeftFoot))
        return 0;
    const WorldPose& pose = figure.shape->stance;
    float lowest = pose.position(figure.shape->hips).y();
    for (const Rod& rod : figure.shape->bulk)
        lowest = std::min(lowest, std::min(rod.from(pose).y(), rod.to(pose).y()) - rod.radius);
    return lowest;
}

/// A large head or a prop makes a figure need more room than its skeleton says.
float roomFor(const Figure& figure) {
    const WorldPose& pose = figure.shape->stance;
    Eigen::AlignedBox3f box;
    for (const Rod& rod : figure.shape->bulk)
        for (const Vec3& end : {rod.from(pose), rod.to(pose)})
            box.extend(end + Vec3::Constant(rod.radius)).extend(end - Vec3::Constant(rod.radius));
    return std::max(figure.shape->height, box.isEmpty() ? 0 : 0.9F * box.sizes().maxCoeff());
}

/// Moves `figure` to start level with `neighbour` and further along `row`, far enough that their paths stay apart.
/// Those that keep pace have one path. Gives how much further.
float standBeside(Figure& figure, const Figure& neighbour, const Vec3& row, bool keepPace) {
    const int samples = keepPace ? 0 : 48;
    const auto apart = [&](double time) -> Vec3 {
        return neighbour.jointAt(neighbour.shape->hips, time) - figure.jointAt(figure.shape->hips, time);
    };
    figure.offset += across(apart(0), Vec3::UnitY());

    const auto armsAreDown = [](const Figure& one) { return one.moves() && !isCreature(one.character()); };
    const float size = (roomFor(figure) + roomFor(neighbour)) / 2;
    const float clearance = size * (armsAreDown(figure) && armsAreDown(neighbour) ? 0.8F : 1.12F);
    float intrusion = 0;
    for (int i = 1; i <= samples; ++i) {
        const Vec3 gap = apart(figure.take->clip.duration() * i / samples);
        if (std::abs(gap.cross(row).y()) < clearance)
            intrusion = std::max(intrusion, gap.dot(row));
    }
    const float distance = clearance + std::min(intrusion, 0.6F * size);
    figure.offset += row * distance;
    return distance;
}

/// A wrong map twists the reference pose, so such a rig stands as its file has it.
FigureShape measureForMapping(const Take& take, bool mapIsWrong) {
    if (!mapIsWrong)
        return measureFigure(take.character);
    Character unmapped{.skeleton = take.character.skeleton, .mesh = take.character.mesh};
    unmapped.reference.world = poseWithoutMap(take);
    unmapped.reference.local.resize(unmapped.skeleton.size());
    toLocal(unmapped.skeleton, unmapped.reference.world, unmapped.reference.local);
    return measureFigure(unmapped);
}

/// The shape that a rig has had so far, for that rig understood with another map, which can change the order of its
/// joints. Null when it is another rig, or its mesh now has another size.
std::shared_ptr<const FigureShape> shapeKeptFrom(const Figure& before, const Character& now) {
    const Skeleton& old = before.skeleton();
    if (before.character().file != now.file || old.size() != now.skeleton.size() ||
        (now.mesh && old.space() != now.skeleton.space()))
        return nullptr;
    std::vector<JointIndex> places(old.size());
    for (JointIndex joint = 0; joint < old.size(); ++joint)
        places[joint] = now.skeleton.findLabel(old.label(joint));
    return std::ranges::count(places, noJoint) > 0
               ? nullptr
               : std::make_shared<FigureShape>(renumbered(*before.ownShape, places));
}

/// True when the two have one shape, as a result has before and after a change of its motion.
bool isSameBody(const Character& a, const Character& b) {
    const auto same = [](const Transform& x, const Transform& y) {
        return x.rotation == y.rotation && x.translation == y.translation;
    };
    return a.mesh == b.mesh &&
           std::ranges::equal(a.roles.bindings, b.roles.bindings, {}, &RoleBinding::joint, &RoleBinding::joint) &&
           sameRig(a.skeleton, b.skeleton) && std::ranges::equal(a.reference.local, b.reference.local, same);
}

template <class Figures>
auto* figureIn(Figures& figures, ItemId id) {
    const auto found = std::ranges::find(figures, id, &Figure::id);
    return found == figures.end() ? nullptr : &*found;
}

} // namespace

std::optional<Figure> Stage::makeFigure(ItemId id) const {
    const bool reference = view_.tool() == Tool::ReferencePose || mapping();
    const std::shared_ptr<const Loaded> loaded = document_.loaded(id);
    const bool active = id == document_.source() || id == document_.target();
    const std::shared_ptr<const Take> live = view_.live();
    if (!loaded || !(live ? id == document_.target() : reference ? active : itemOf(document_.project(), id).visible))
        return {};
    if (id != document_.target() && !document_.auditioned().empty())
        return {};
    const ClipRecipe& clip = document_.project().clip();
    if (sourcesHidden_ && id.kind == ItemKind::Take &&
        clip.performers[std::max(performerWith(clip, id), 0)].character != noItem)
        return {};
    if (view_.tool() == Tool::Route && id != document_.output()) // It stands alone, so that its path stays still.
        return {};
    Figure figure{.id = id,
                  .take = live        ? live
                          : reference ? loaded->take
                                      : document_.shown(id),
                  .loaded = loaded->take,
                  .surface = loaded->surface,
                  .colour = Colour::hex(document_.colour(id)),
                  .inReferencePose = reference,
                  .inPlace = view_.inPlace()};
    if (!figure.take || figure.skeleton().size() == 0)
        return {};
    if (!canHaveSurface(figure.character()))
        figure.surface.reset();
    const Figure* before = wasMapping_ == mapping() ? find(id) : nullptr;
    const bool same = before != nullptr && before->take == figure.take;
    if (mapping() && same)
        figure.wrongRoles = before->wrongRoles;
    else if (mapping() && !goesByChains(figure.character(), itemOf(document_.project(), id)))
        for (const MapFault& fault : mapFaults(*figure.take, figure.character().roles))
            figure.wrongRoles.push_back(fault.role);
    if (same || (!reference && before != nullptr && isSameBody(before->character(), figure.character())))
        figure.ownShape = before->ownShape;
    else if (mapping() && before != nullptr) // It stands as it came in, whatever is done to its map.
        figure.ownShape = shapeKeptFrom(*before, figure.character());
    if (!figure.ownShape)
        figure.ownShape = std::make_shared<FigureShape>(measureForMapping(*figure.take, !figure.wrongRoles.empty()));
    figure.shape = figure.loadedShape = figure.ownShape;
    if (figure.loaded && figure.loaded != figure.take)
        figure.loadedShape = before != nullptr && before->loaded == figure.loaded
                                 ? before->loadedShape
                                 : std::make_shared<FigureShape>(measureFigure(figure.loaded->character));
    return figure;
}

void Stage::matchHeights(std::vector<Figure>& figures) const {
    const DisplayOptions& display = view_.display();
    Figure* source = figureIn(figures, document_.source());
    const Figure* target = figureIn(figures, document_.target());
    // The body surface is drawn and edited at its true size.
    const bool showsSurface = view_.tool() == Tool::Surface || display.overlays[Overlay::Shells] ||
                              display.overlays[Overlay::Capsules] || display.overlays[Overlay::Landmarks] ||
                              display.overlays[Overlay::Displacements];
    if (!display.oneHeight || showsSurface || source == nullptr || target == nullptr)
        return;
    const auto isWhole = [](const Figure& figure) {
        return isHumanoid(figure.character().roles) || isCreature(figure.character());
    };
    // An animal carries its head high or low, so two of them are measured at the hips.
    const bool animals = isCreature(source->character()) && isCreature(target->character());
    const auto sizeOf = [animals](const FigureShape& shape) {
        const float hips = shape.stance.position(shape.hips).y();
        return animals && hips > 0.2F * shape.stature ? hips : shape.stature;
    };
    if (mapping() || (isWhole(*source) && isWhole(*target)))
        source->shape = std::make_shared<FigureShape>(
            scaled(*source->ownShape, sizeOf(*target->shape) / sizeOf(*source->ownShape)));
}

/// The row turns about its middle, so that it stays before a camera that orbits.
void Stage::standInARow(std::vector<Figure>& figures) const {
    float length = 0;
    for (std::size_t i = 1; i < figures.size(); ++i)
        length += standBeside(figures[i], figures[i - 1], row_, paceGap_ && figures.size() == 2);
    for (Figure& figure : figures)
        figure.offset -= row_ * (length / 2);
}

bool Stage::mapsChains() const {
    return std::ranges::any_of(figures_, [this](const Figure& figure) {
        return document_.contains(figure.id) &&
               goesByChains(figure.character(), itemOf(document_.project(), figure.id));
    });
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
    if (trace_) {
        figures_.clear();
        return;
    }
    if (view_.crowd()) {
        gatherCrowd();
        return;
    }
    crowd_.clear();
    route_.follow(document_.project().clip().edits);
    const bool together = document_.ensemble() && view_.tool() != Tool::ReferencePose && !mapping() &&
                          document_.auditioned().empty() && !view_.live();
    const bool sideBySide = view_.display().arrangement == Arrangement::SideBySide || mapping();
    std::vector<Figure> figures;
    for (const ItemId id : document_.items())
        if (std::optional<Figure> figure = makeFigure(id))
            figures.push_back(std::move(*figure));
    if (!together)
        matchHeights(figures);
    for (Figure& figure : figures)
        figure.offset.y() = -groundHeight(figure, mapping());

    const Figure* source = figureIn(figures, document_.source());
    const Figure* target = figureIn(figures, document_.target());
    const bool paced = view_.display().oneHeight && !together && route_.line.empty() && source != nullptr &&
                       source->moves() && target != nullptr && target->moves();
    paceGap_ = paced ? std::optional<Vec3>(Vec3::Zero()) : std::nullopt;
    if (together)
        objects_ = arrangeEnsemble(document_, figures, sideBySide ? std::optional(row_) : std::nullopt);
    else if (sideBySide)
        standInARow(figures);
    if (paced && sideBySide)
        paceGap_ = target->jointAt(target->shape->hips, 0) - source->jointAt(source->shape->hips, 0);
    for (Figure& figure : figures)
        if (const Figure* before = find(figure.id); keepPlaces && !together && before != nullptr)
            figure.offset = before->offset;
    figures_ = std::move(figures);
    wasMapping_ = mapping();
}

void Stage::keepPace() {
    Figure* source = figureIn(figures_, document_.source());
    Figure* target = figureIn(figures_, document_.target());
    if (!paceGap_ || source == nullptr || target == nullptr)
        return;
    source->seconds = target->seconds = view_.seconds();
    source->drift += across(target->steadyHips() - source->steadyHips() - *paceGap_, Vec3::UnitY());
}

void Stage::pose() {
    keepPace();
    for (Figure& member : crowd_)
        member.pose = member.poseAt(member.seconds = view_.seconds());
    for (Figure& figure : figures_) {
        figure.seconds = view_.seconds();
        const bool previewed = preview_.id == figure.id && std::ssize(preview_.pose.joints) == figure.skeleton().size();
        figure.pose = previewed ? preview_.pose : figure.poseAt(figure.seconds);
        if (const std::optional<double> seconds = view_.testPose())
            applyTestPose(figure.pose, figure.character(), testStepAt(*this, *seconds));
        figure.selected = jointIn(figure, view_.selection());
        figure.highlighted.clear();
        for (const JointRef& highlight : view_.highlighted())
            if (const JointIndex joint = jointIn(figure, highlight); joint != noJoint)
                figure.highlighted.push_back(joint);
    }
}

const Figure* Stage::find(ItemId id) const {
    return figureIn(figures_, id);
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
