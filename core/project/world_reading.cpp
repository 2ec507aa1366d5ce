#include "core/base/user_settings.h"
#include "core/import/axes/lean.h"
#include "core/io/assimp/import.h"
#include "core/project/ensemble.h"
#include "core/project/load.h"
#include "core/project/world.h"

#include <fmt/format.h>

// Each take's units, up axis and lean are guessed from that take alone. Here the guesses are made to agree, by rules
// that do not depend on the takes' order.
namespace understudy {
namespace {

/// Guessed units that differ by less than this factor are one unit and two people of different sizes. Inches and
/// centimetres, the nearest of the common pairs, differ by more.
constexpr double sameUnitFactor = 2.4;
/// Metres. A take whose floor is further than this from the others' may have been stood up along a wrong axis.
constexpr float doubtfulFloor = 0.3F;
/// Degrees by which the takes' leans may differ and still be the lean of one world.
constexpr float leanAgreement = 3;

class SharedReader {
public:
    SharedReader(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip, Diagnostics& diagnostics)
        : pipeline_(pipeline.remembering()), diagnostics_(diagnostics) {
        for (int i = 0; i < std::ssize(clip.performers); ++i) {
            items_.push_back(sourceOf(project, recipeOfPerformer(clip, i)));
            std::optional<Vec2>& lean = items_.back().overrides.lean;
            leanGiven_ = leanGiven_ || lean;
            if (lean && lean_.isZero())
                lean_ = *lean;
        }
        for (SceneItem& item : items_)
            item.overrides.lean = item.overrides.lean.value_or(lean_);
    }

    void shareUnits() {
        std::vector<double> guesses;
        for (std::size_t i = 0; i < items_.size(); ++i)
            guesses.push_back(isGuessed(i) && !items_[i].overrides.metresPerUnit ? space(i).metresPerUnit : 0);
        for (std::size_t i = 0; i < items_.size(); ++i) {
            // The smallest unit is that of the largest skeleton, and an adult's size is the better evidence.
            double shared = guesses[i];
            for (const double other : guesses)
                if (other * sameUnitFactor > guesses[i])
                    shared = std::min(shared, other);
            if (shared < guesses[i]) {
                items_[i].overrides.metresPerUnit = shared;
                note(i, fmt::format("units: {:.4g} m each, as for the other performers", shared));
            }
        }
    }

    void shareUpAxis() {
        std::size_t witness = 0;
        for (std::size_t i = 1; i < items_.size(); ++i)
            if (std::abs(floor(i)) < std::abs(floor(witness)))
                witness = i;
        const UpAxis up = space(witness).up;
        for (std::size_t i = 0; i < items_.size(); ++i) {
            const float before = std::abs(floor(i) - floor(witness));
            if (!isGuessed(i) || !isGuessed(witness) || items_[i].overrides.up || space(i).up == up ||
                before < doubtfulFloor)
                continue;
            items_[i].overrides.up = up;
            if (bare(i)->take && std::abs(floor(i) - floor(witness)) < before)
                note(i, fmt::format("up axis: {}, as for the other performers", upAxisLabel(up)));
            else
                items_[i].overrides.up.reset();
        }
    }

    void shareLean() {
        if (leanGiven_)
            return;
        Eigen::AlignedBox2f leans;
        for (std::size_t i = 0; i < items_.size(); ++i) {
            const TakePtr take = bare(i)->take;
            const Vec2 lean = *pipeline_.steps().get(Step::Lean, take, [&] {
                return guessLean(take->character.skeleton, take->character.roles, take->clip).lean;
            });
            if (lean.isZero())
                return;
            leans.extend(lean);
        }
        if (leans.sizes().norm() > leanAgreement)
            return;
        lean_ = leans.center();
        for (SceneItem& item : items_)
            item.overrides.lean = lean_;
        diagnostics_.warn({}, fmt::format("the performers' world leans {:.1f} degrees, and was levelled", lean_.norm()),
                          {{"leave it", UserSetting::Lean, "0"}});
    }

    bool allMove(const Progress& progress) const {
        for (std::size_t i = 0; i < items_.size(); ++i) {
            progress.report(static_cast<float>(i) / static_cast<float>(items_.size()));
            if (!bare(i)->take || bare(i)->take->clip.empty())
                return false;
        }
        return true;
    }

    WorldInputs finish() const {
        WorldInputs inputs{.lean = lean_};
        for (const SceneItem& item : items_)
            inputs.takes.push_back(pipeline_.load(item, {Purpose::Retarget}));
        return inputs;
    }

private:
    LoadedPtr bare(std::size_t i) const { return pipeline_.load(items_[i], {Purpose::Retarget, false}); }
    FileSpace space(std::size_t i) const { return bare(i)->take->character.skeleton.space(); }
    float floor(std::size_t i) const { return bare(i)->take->character.floor; }
    /// A BVH and bare positions say nothing of their space.
    bool isGuessed(std::size_t i) const {
        return bare(i)->positionsAlone || bare(i)->take->character.skeleton[0].channels;
    }
    void note(std::size_t i, std::string text) { diagnostics_.note({items_[i].asset.file}, std::move(text)); }

    Pipeline pipeline_; ///< It remembers, as each take is asked for many times.
    Diagnostics& diagnostics_;
    std::vector<SceneItem> items_;
    bool leanGiven_ = false;
    Vec2 lean_ = Vec2::Zero();
};

} // namespace

MeshInput meshInput(const StepCache& steps, const MeshRef& ref) {
    if (ref.asset.empty())
        return {};
    const auto read = [&](Diagnostics& messages) {
        return ref.asset.builtin.empty() ? importMesh(ref.asset.file, messages) : *readAsset(ref.asset, messages).mesh;
    };
    return {ref, steps.get(Step::ReadMesh, ref.asset, [&] { return attempt<SkinnedMesh>(read); })};
}

WorldInputs readInOneWorld(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip,
                           Diagnostics& diagnostics, const Progress& progress) {
    SharedReader reader(pipeline, project, clip, diagnostics);
    if (reader.allMove(progress)) {
        reader.shareUnits();
        reader.shareUpAxis();
        if (clip.scene.asset.empty()) // With a scene, its mesh defines what is level.
            reader.shareLean();
    }
    WorldInputs inputs = reader.finish();
    for (const Casting& performer : clip.performers)
        inputs.offsets.push_back(performer.offset);
    for (PropRecipe prop : clip.props) {
        prop.output.clear(); // It changes no motion.
        const auto read = [&](Diagnostics& messages) { return readAsset(prop.track, messages); };
        inputs.props.push_back({prop,
                                pipeline.steps().get(Step::ReadTrack, prop.track, [&] { return attempt<Asset>(read); }),
                                meshInput(pipeline.steps(), prop.mesh)});
    }
    inputs.scene = meshInput(pipeline.steps(), clip.scene);
    return inputs;
}

} // namespace understudy
