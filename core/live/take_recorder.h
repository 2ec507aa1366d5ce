#pragma once

#include "core/base/diagnostics.h"
#include "core/live/stream_body.h"
#include "core/live/vmc_stream.h"

namespace understudy {

/// `file`, or the first of "take-2.bvh", "take-3.bvh" and so on that does not exist.
std::filesystem::path unusedFileName(const std::filesystem::path& file);

/// Writes a stream's performer to a take as the frames come, at an even rate and without the pauses. Its memory does
/// not grow. A BVH is written in place. Any other format is made by finish(), from a BVH beside it that is named as in
/// "take.recording.bvh". A performer with another skeleton goes to a further file.
class TakeRecorder {
public:
    /// Throws Error for a file that cannot be written. It is left as it is until there are frames.
    explicit TakeRecorder(std::filesystem::path file);
    ~TakeRecorder();

    /// `now` is in seconds on a steady clock. These two throw Error, and what was written until then stays.
    void add(const VmcFrame& frame, const std::shared_ptr<const StreamBody>& body, double now);
    /// Call it several times a second, so that the file is never much behind.
    void keepUp(double now);

    /// Returns the takes, of which there are none if no frame came. What it cannot write is a warning.
    std::vector<std::filesystem::path> finish(Diagnostics& diagnostics);

private:
    class Part;

    std::filesystem::path file_;
    std::vector<std::unique_ptr<Part>> parts_;
};

} // namespace understudy
