#include "core/base/limits.h"
#include "core/io/arrays/arrays.h"
#include "lib/operations.h"
#include "lib/take_state.h"
#include "understudy/understudy.h"

namespace understudy::api {
namespace {

/// `choose` says what the job's source is, after its settings.
Result<Take> loadSource(const Settings& settings, const Progress& progress,
                        const std::function<void(AssetRef&, Diagnostics&)>& choose,
                        const Pipeline& pipeline = Pipeline().remembering()) {
    options::ExportJob job;
    return withSettings(Operation::Load, settings, job, [&] {
        choose(job.source.item.asset, job.diagnostics);
        if (job.source.item.asset.empty())
            throw UsageError("the name of the file to read is empty");
        return loadedTake(pipeline, *job.project().take(), job.diagnostics, understudy::Progress(progress));
    });
}

void checkRotations(const Rotations& given, const Location& where) {
    const std::size_t joints = given.names.size();
    const auto expect = [&](bool holds, std::string_view what) {
        if (!holds)
            throw Error(where, fmt::format("expected {}", what));
    };
    expect(joints > 0 && joints <= limits::joints, fmt::format("from 1 to {} joints", limits::joints));
    expect(given.parents.size() == joints && given.offsets.size() == 3 * joints,
           "a parent and an offset for each name");
    const std::size_t frames = given.quaternions.size() / (4 * joints);
    expect(given.quaternions.size() == frames * joints * 4, "a quaternion for each joint in each frame");
    expect(frames <= limits::frames && frames * joints <= limits::transforms, "fewer frames");
    expect(given.rootPositions.empty() || given.rootPositions.size() == 3 * frames, "a root position for each frame");
    expect(given.frameTime >= limits::shortestFrameTime && given.frameTime <= limits::longestFrameTime,
           "a usable frame rate");
    for (const std::span<const float> numbers : {given.offsets, given.quaternions, given.rootPositions})
        expect(std::ranges::all_of(numbers, [](float one) { return std::abs(one) <= limits::magnitude; }),
               "finite numbers");
}

Asset assetOf(const Rotations& given, const std::filesystem::path& name) {
    checkRotations(given, {name});
    const std::size_t count = given.names.size();
    std::vector<Joint> joints;
    for (std::size_t j = 0; j < count; ++j)
        joints.push_back({given.names[j], given.parents[j], {Quat::Identity(), Vec3(&given.offsets[3 * j])}});
    Asset asset{.file = name, .skeleton = Skeleton(std::move(joints)), .statedMetresPerUnit = 1, .statedUp = UpAxis::Y};
    asset.clip = Clip(restPose(asset.skeleton), int(given.quaternions.size() / (4 * count)), given.frameTime);
    for (std::size_t frame = 0; frame < std::size_t(asset.clip.frameCount()); ++frame) {
        const LocalPoseRef pose = asset.clip.frame(frame);
        for (std::size_t j = 0; j < count; ++j) {
            const Quat rotation(&given.quaternions[4 * (frame * count + j)]);
            if (rotation.norm() < 1e-6F)
                throw Error({name}, fmt::format("the quaternion of joint {} in frame {} is zero", j, frame));
            pose[j].rotation = rotation.normalized();
        }
        if (!given.rootPositions.empty())
            pose[0].translation = Vec3(&given.rootPositions[3 * frame]);
    }
    return asset;
}

} // namespace

Result<Take> load(std::string_view source, const Settings& settings, const Progress& progress) {
    return loadSource(settings, progress, [&](AssetRef& ref, Diagnostics&) { options::setAsset(ref)(source); });
}

Result<Take> inspect(std::string_view source, const Settings& settings, const Progress& progress) {
    const auto choose = [&](AssetRef& ref, Diagnostics&) { options::setAsset(ref)(source); };
    return loadSource(settings, progress, choose, Pipeline());
}

Result<Take> loadArrays(std::string_view bytes, std::string_view name, const Settings& settings) {
    return loadSource(settings, {}, [&](AssetRef& ref, Diagnostics& diagnostics) {
        ref.file = pathFromUtf8(name);
        ref.held = std::make_shared<Asset>(parseArrays(bytes, ref.file, ref.clip, ref.read, diagnostics));
    });
}

Result<Take> loadRotations(const Rotations& rotations, const Settings& settings) {
    return loadSource(settings, {}, [&](AssetRef& ref, Diagnostics&) {
        ref.file = "rotations";
        ref.held = std::make_shared<Asset>(assetOf(rotations, ref.file));
    });
}

} // namespace understudy::api
