#pragma once

#include "core/anim/keyed_motion.h"
#include "core/anim/skinned_mesh.h"

#include <optional>

// Where a writer puts keys, so that a player of its format shows the clip's motion at every time. The writer turns
// samples() into its own numbers, says how far a blend of them strays, and repeats that while refine() adds samples:
//
//     KeySamples samples(clip);
//     do
//         tracks = tracksOf(samples.clip());
//     while (samples.refine(tracks));
namespace understudy {

/// One animated property, as the format blends it: the metres by which the skin strays at `sample`, when the player
/// is `share` of the way from the key at sample `from` to that at `to`.
using BlendError = std::function<float(int from, int to, float share, int sample)>;

/// These refer to the values. `metres` is how far a change of one unit, or one radian, moves the skin.
BlendError errorOfNumbers(std::span<const float> values, int width, float metres);
BlendError errorOfVectors(std::span<const Vec3> values, float metres);
BlendError errorOfRotations(std::span<const Quat> values, float metres);

/// How far a morph target is taken to move the skin at a weight of 1.
inline constexpr float morphReachMetres = 0.25F;

struct TrackKeys {
    std::vector<int> samples; ///< In order, with the first and the last.
    bool stepped = false;     ///< Each key is held until the next.
};

/// It refers to the clip, which is not empty.
class KeySamples {
public:
    explicit KeySamples(const Clip& clip);

    /// A frame for each sample. It is the clip itself where that has nothing but a blend between its frames.
    const Clip& clip() const { return dense_ ? *dense_ : clip_; }
    /// Of each sample, in the clip's frames. Every frame is among them.
    const std::vector<double>& times() const { return times_; }
    bool isPlain() const { return !dense_; }

    /// For each joint, how far a turn of one radian moves the skin.
    std::vector<float> reachOfJoints(const Skeleton& skeleton, const SkinnedMesh* mesh) const;
    /// True when it has added samples, because some track strays between those that there were.
    bool refine(std::span<const BlendError> tracks);
    /// The jumps of a track that only jumps. Of any other, every frame and the samples that it needs between them.
    TrackKeys keysOf(const BlendError& track) const;

private:
    bool split(std::span<const std::uint8_t> gaps);
    float errorAt(const BlendError& track, int from, int to, int sample) const;
    std::optional<std::vector<int>> jumpsOf(const BlendError& track) const;

    const Clip& clip_;
    ContinuousClip motion_;
    std::vector<double> times_;
    std::optional<Clip> dense_;
    std::vector<int> untested_; ///< The first sample of each gap that was last split in three.
    int rounds_ = 0;
};

} // namespace understudy
