#include "core/project/crowd.h"

#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/edit/routes.h"
#include "core/edit/stride.h"
#include "core/locomotion/enclosure.h"
#include "core/locomotion/walker.h"
#include "core/project/load.h"
#include "core/project/routes.h"
#include "core/project/run.h"

#include <deque>
#include <fmt/format.h>

namespace understudy {
namespace {

/// Frames times joints. Writing takes about 100 bytes of memory for each.
constexpr std::int64_t mostCrowdTransforms = 100'000'000;
constexpr int boundarySides = 48;
/// A body's circle is measured on a trial run, and widened by this for the poses that the trial did not show.
constexpr float radiusMargin = 1.06F;
constexpr float guessedBulk = 0.2F; ///< Of that radius: the bulk that is allowed for on a skeleton with no mesh.
constexpr int trialFrames = 120;
constexpr float trialRadii = 24; ///< Turn radii that the trial covers: several strides in each direction of turn.

/// One character, and the way that it gets along a track.
class CrowdPart {
public:
    /// With no frames in the take, it walks by itself.
    CrowdPart(Take take, double speed, const Terrain* scene) : take_(std::move(take)), scene_(scene) {
        if (take_.clip.empty()) {
            rig_ = edits::requireLegs(take_.character);
            speed_ = speed > 0 ? static_cast<float>(speed) : easySpeed(*rig_);
            walker_.emplace(*rig_, speed_);
        } else {
            stride_.emplace(take_);
            speed_ = speed > 0 ? static_cast<float>(speed) : stride_->speed();
        }
        if (speed_ == 0)
            throw Error({take_.character.file}, "the crowd's take does not travel, nor do its feet show a speed; "
                                                "choose a walk or a run, or give a speed");
    }

    const Character& character() const { return take_.character; }
    float speed() const { return speed_; }

    Clip along(const Track& track, float phase, Diagnostics& diagnostics) const {
        return walker_ ? walker_->along(track, phase, scene_, diagnostics)
                       : stride_->carried(stride_->repeatedAlong(track, phase));
    }

    /// The farthest that any skin gets from the track, at `pace` times the speed, while it weaves as hard as it may.
    float radius(float pace) const {
        const FlockMember guess{walker_ ? rig_->turnRadius : stride_->turnRadius(), speed_ * pace};
        const float step = trialRadii * guess.radius / trialFrames;
        Track trial{{Stance()}, step / guess.speed};
        for (int frame = 1; frame < trialFrames; ++frame) {
            const Stance last = trial.stances.back();
            const float turn = fastestTurn(guess) * std::sin(2 * pi * static_cast<float>(frame) / trialFrames);
            trial.stances.push_back({last.place + last.forward() * step, last.heading + turn * step / guess.speed});
        }
        Diagnostics unheard;
        const Clip clip = walker_ ? walker_->along(trial, 0, nullptr, unheard) : along(trial, 0, unheard);
        float farthest = guess.radius;
        for (int frame = 0; frame < trialFrames; frame += 2)
            for (const auto& [joint, point] :
                 skinPointsOf(character(), toWorld(character().skeleton, clip.frame(frame))))
                if (character().mesh || !isDummyRoot(joint))
                    farthest = std::max(farthest, (planOf(point) - trial.stances[frame].place).norm());
        return farthest * (radiusMargin + (character().mesh ? 0 : guessedBulk));
    }

private:
    /// It stays at the origin while the body travels.
    bool isDummyRoot(JointIndex joint) const {
        if (stride_)
            return stride_->placement().isFixed(joint);
        return std::ranges::none_of(
            rig_->carriers, [&](JointIndex carrier) { return character().skeleton.isAncestor(carrier, joint); });
    }

    Take take_;
    const Terrain* scene_;
    std::optional<WalkingBody> rig_;
    std::optional<Walker> walker_;
    std::optional<edits::Stride> stride_;
    float speed_ = 0;
};

/// The character on the floor at height 0: with the crowd's take as a loop, or with no frames.
Take takeOfPart(const CrowdRecipe& recipe, const SceneItem& character, const Pipeline& pipeline,
                Diagnostics& diagnostics) {
    if (!recipe.take) {
        Take take = takeOf(pipeline.load(character, {.withSurface = false}), diagnostics);
        take.character.floor = 0;
        return {std::move(take.character)};
    }
    Project project = projectOf(*recipe.take, character);
    const std::vector<Casting> cast = project.clip().performers;
    project.clip() = recipe.clip;
    project.clip().performers = cast;
    project.clip().exported = true;
    Take take = std::move(produce(pipeline, project, {}, diagnostics).front().take);
    if (take.clip.frameCount() < 3)
        throw Error({recipe.take->asset.file}, "it holds no motion for the crowd to perform");
    EditList edits{{edits::PutOnFloor()}};
    if (!edits::Stride(take).loops())
        edits.push_back({edits::loopToRepeat(take.clip)});
    return editTake(std::move(take), edits, diagnostics, {.motionFile = recipe.take->asset.file});
}

FlockControls controlsOf(const CrowdRecipe& recipe, Diagnostics& diagnostics) {
    const auto line = [&](const edits::Route& route) { return edits::lineOf(route, readRoute(route, diagnostics)); };
    FlockControls controls{recipe.goals, recipe.obstacles, line(recipe.path), line(recipe.boundary)};
    if (!controls.boundary.empty() && controls.boundary.size() < 3)
        throw Error({recipe.boundary.file}, "a boundary needs three corners or more");
    for (int i = 0; recipe.boundary.empty() && recipe.boundaryRadius > 0 && i < boundarySides; ++i)
        controls.boundary.emplace_back(Stance{.heading = 2 * pi * static_cast<float>(i) / boundarySides}.forward() *
                                       recipe.boundaryRadius);
    return controls;
}

int framesOf(const CrowdRecipe& recipe, const std::deque<CrowdPart>& parts) {
    const double frames = std::max(std::round(recipe.seconds * recipe.fps), 1.0) + 1;
    double joints = 0;
    for (int i = 0; i < recipe.count; ++i)
        joints += parts[i % parts.size()].character().skeleton.size();
    if (frames > limits::frames || frames * joints > static_cast<double>(mostCrowdTransforms))
        throw Error(fmt::format("the crowd would have {:.0f} frames of {:.0f} joints, and the limit is {} frames times "
                                "joints; lower the count, the seconds or the rate",
                                frames, joints, mostCrowdTransforms));
    return static_cast<int>(frames);
}

std::vector<float> numbersOf(std::string_view text, std::size_t count, std::string_view form) {
    constexpr double farthest = 1e5;
    std::string words(text);
    std::ranges::replace_if(
        words, [](char c) { return c == ',' || c == ':'; }, ' ');
    std::vector<float> numbers;
    for (const std::string_view word : splitWords(words))
        if (const std::optional<double> number = parseNumber(word); number && std::abs(*number) <= farthest)
            numbers.push_back(static_cast<float>(*number));
    if (numbers.size() != count || splitWords(words).size() != count)
        throw UsageError(fmt::format("expected {} in metres, not {}", form, excerpt(text)));
    return numbers;
}

} // namespace

Crowd makeCrowd(const CrowdRecipe& recipe, const Pipeline& pipeline, Diagnostics& diagnostics,
                const Progress& progress) {
    assert(recipe.count > 0 && recipe.fps > 0 && recipe.variety < 1 && (recipe.take || !recipe.characters.empty()));
    if (recipe.take && !recipe.scene.empty())
        throw UsageError("a crowd that performs a take stays on the level floor; leave out the take or the scene");
    Crowd crowd{.controls = controlsOf(recipe, diagnostics)};
    std::optional<Terrain> scene;
    if (!recipe.scene.empty()) {
        crowd.scene = std::make_shared<SkinnedMesh>(loadGround(recipe.scene, diagnostics));
        scene.emplace(*crowd.scene);
    }

    const auto variety = static_cast<float>(recipe.variety);
    std::deque<CrowdPart> parts; // They refer to themselves, and so must stay where they are.
    std::vector<float> radii;
    Diagnostics messages;
    for (const SceneItem& character : recipe.characters.empty() ? std::vector<SceneItem>(1) : recipe.characters) {
        progress.report(0);
        parts.emplace_back(takeOfPart(recipe, character, pipeline, messages), recipe.speed, scene ? &*scene : nullptr);
        radii.push_back(parts.back().radius(1 + variety));
    }
    for (const Diagnostic& entry : messages.all()) // The take's are repeated for each character.
        if (!diagnostics.has(entry.where, entry.message))
            diagnostics.add(entry);

    const int frames = framesOf(recipe, parts);
    std::mt19937 random(~recipe.seed);
    std::vector<FlockMember> flock;
    std::vector<float> phases;
    for (int i = 0; i < recipe.count; ++i) {
        const std::size_t part = i % parts.size();
        flock.push_back({radii[part], parts[part].speed() * (1 + variety * signedRandom(random))});
        phases.push_back((1 + signedRandom(random)) / 2);
    }
    const std::vector<Track> tracks =
        moveFlock(flock, crowd.controls, frames, 1 / recipe.fps, recipe.seed, progress.part(0, 0.3F));

    crowd.members.resize(recipe.count);
    std::vector<Diagnostics> warnings(recipe.count);
    const auto makeMember = [&](std::size_t i, std::size_t /*end*/) {
        const CrowdPart& part = parts[i % parts.size()];
        crowd.members[i] = {part.character(), part.along(tracks[i], phases[i], warnings[i])};
        crowd.members[i].clip.name = fmt::format("{}_{:03}", toUtf8(part.character().file.stem()), i + 1);
    };
    parallelFor(recipe.count, 1, makeMember, progress.part(0.3F, 1));
    const auto isWarned = [](const Diagnostics& one) { return !one.all().empty(); };
    if (const auto first = std::ranges::find_if(warnings, isWarned); first != warnings.end())
        diagnostics.warn({recipe.scene},
                         fmt::format("for {} of the crowd, such as {}: {}", std::ranges::count_if(warnings, isWarned),
                                     crowd.members[first - warnings.begin()].clip.name, first->all().front().message));
    return crowd;
}

std::vector<std::filesystem::path> inputFiles(const CrowdRecipe& recipe) {
    Project project{.characters = recipe.characters, .clips = {recipe.clip}};
    if (recipe.take)
        project.takes.push_back(*recipe.take);
    std::vector<std::filesystem::path> files = inputFiles(project);
    files.insert(files.end(), {recipe.path.file, recipe.boundary.file, recipe.scene});
    return files;
}

Vec2 parseGoal(std::string_view text) {
    const std::vector<float> numbers = numbersOf(text, 2, "X,Z");
    return {numbers[0], numbers[1]};
}

FloorCircle parseObstacle(std::string_view text) {
    const std::vector<float> numbers = numbersOf(text, 3, "X,Z,RADIUS");
    if (numbers[2] <= 0)
        throw UsageError(fmt::format("the radius in {} must be above 0", excerpt(text)));
    return {{numbers[0], numbers[1]}, numbers[2]};
}

} // namespace understudy
