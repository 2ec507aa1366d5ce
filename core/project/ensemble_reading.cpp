#include "core/project/ensemble_steps.h"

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
    SharedReader(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip) : pipeline_(pipeline) {
        for (int i = 0; i < std::ssize(clip.performers); ++i) {
            items_.push_back(sourceOf(project, recipeOfPerformer(clip, i)));
            std::optional<Vec2>& lean = items_.back().overrides.lean;
            leanGiven_ = leanGiven_ || lean;
            if (lean && reading_.lean.isZero())
                reading_.lean = *lean;
        }
        for (SceneItem& item : items_)
            item.overrides.lean = item.overrides.lean.value_or(reading_.lean);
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

    void shareLean(const std::function<Vec2(const TakePtr&)>& leanOf) {
        if (leanGiven_)
            return;
        Eigen::AlignedBox2f leans;
        for (std::size_t i = 0; i < items_.size(); ++i) {
            const Vec2 lean = leanOf(bare(i)->take);
            if (lean.isZero())
                return;
            leans.extend(lean);
        }
        if (leans.sizes().norm() > leanAgreement)
            return;
        reading_.lean = leans.center();
        for (SceneItem& item : items_)
            item.overrides.lean = reading_.lean;
        reading_.diagnostics.warn({}, fmt::format("the performers' world leans {:.1f} degrees, and was levelled; "
                                                  "--source-lean 0 leaves it",
                                                  reading_.lean.norm()));
    }

    bool allMove(const Progress& progress) const {
        for (std::size_t i = 0; i < items_.size(); ++i) {
            progress.report(static_cast<float>(i) / static_cast<float>(items_.size()));
            if (!bare(i)->take || bare(i)->take->clip.empty())
                return false;
        }
        return true;
    }

    SharedReading finish() {
        for (const SceneItem& item : items_)
            reading_.takes.push_back(pipeline_.load(item, {Purpose::Retarget}));
        return std::move(reading_);
    }

private:
    LoadedPtr bare(std::size_t i) const { return pipeline_.load(items_[i], {Purpose::Retarget, false}); }
    FileSpace space(std::size_t i) const { return bare(i)->take->character.skeleton.space(); }
    float floor(std::size_t i) const { return bare(i)->take->character.floor; }
    /// A BVH and bare positions say nothing of their space.
    bool isGuessed(std::size_t i) const {
        return bare(i)->positionsAlone || bare(i)->take->character.skeleton[0].channels;
    }
    void note(std::size_t i, std::string text) { reading_.diagnostics.note({items_[i].asset.file}, std::move(text)); }

    const Pipeline& pipeline_;
    std::vector<SceneItem> items_;
    bool leanGiven_ = false;
    SharedReading reading_;
};

} // namespace

SharedReading readInOneWorld(const Pipeline& pipeline, const Project& project, const ClipRecipe& clip,
                             const std::function<Vec2(const TakePtr&)>& leanOf, const Progress& progress) {
    SharedReader reader(pipeline, project, clip);
    if (reader.allMove(progress)) {
        reader.shareUnits();
        reader.shareUpAxis();
        if (clip.scene.asset.empty()) // A scene says what is level.
            reader.shareLean(leanOf);
    }
    return reader.finish();
}

} // namespace understudy
