#pragma once

#include "core/base/diagnostics.h"
#include "core/base/progress.h"
#include "core/edit/edits.h"
#include "core/rig/character.h"

#include <functional>
#include <variant>

namespace understudy {

/// core/edit/edit_table.h describes each of these to forms, flags and files.
using Edit = std::variant<edits::Trim, edits::InsertFrames, edits::HoldFrame, edits::DeleteFrames, edits::Reverse,
                          edits::Join, edits::Resample, edits::SetRate, edits::Loop, edits::Marker, edits::Follow,
                          edits::Autowalk, edits::Smooth, edits::Mirror, edits::CompleteCycle, edits::Exaggerate,
                          edits::InPlace, edits::Centre, edits::FaceForward, edits::PutOnFloor, edits::TravelToRoot,
                          edits::TravelToHips, edits::Scale, edits::SetUpAxis, edits::SetOrder, edits::RemoveDummyRoot,
                          edits::RemoveJoints, edits::RenameJoints, edits::RestAsTPose, edits::SetRoll, edits::Layer,
                          edits::MotionPath, edits::PastePose, edits::PinLimb, edits::DragJoint, edits::HandPose>;

struct EditEntry {
    Edit edit;
    bool enabled = true;

    bool operator==(const EditEntry&) const = default;
};

using EditList = std::vector<EditEntry>;

/// A key or a marker, at the frame of the finished clip to which later edits have carried it.
struct FrameMark {
    /// A Repair is a frame of Take::repaired on its way down a list, and is never seen outside it.
    enum class Kind : std::uint8_t { Marker, Key, Repair };

    Kind kind = Kind::Marker;
    int frame = 0;
    std::string text;      ///< A marker's name, or a key's joint.
    std::size_t entry = 0; ///< The edit that made it, in the list.
    std::size_t key = 0;   ///< Among that edit's keys.

    /// As `entry`, for a marker that another list made.
    static constexpr std::size_t noEntry = SIZE_MAX;

    bool operator==(const FrameMark&) const = default;
};

struct EditContext {
    std::function<Take(const std::filesystem::path&)> loadTake; ///< For Join.
    Progress progress;
    std::vector<FrameMark>* marks = nullptr; ///< When given, its marks are carried along, and the new ones added.
    std::filesystem::path motionFile;        ///< Where the frames came from, if not from the character's file.
    std::function<std::vector<Vec2>(const edits::Route&)> loadPath;    ///< The points of a route's file, in metres.
    std::function<SkinnedMesh(const std::filesystem::path&)> loadMesh; ///< For Autowalk's scene.
};

/// An edit that does not fit its clip. The message says what is allowed.
class EditError : public Error {
public:
    EditError(std::size_t entry, Location where, const std::string& message)
        : Error(std::move(where), message), entry_(entry) {}

    /// Its place in the list.
    std::size_t entry() const { return entry_; }

private:
    std::size_t entry_;
};

/// Applies the enabled edits in order. Move the take in, and nothing is copied. Throws EditError.
Take applyEdits(Take take, const EditList& list, Diagnostics& diagnostics, const EditContext& context = {});

/// The same joints in the same rest pose, within rounding.
bool sameRig(const Skeleton& a, const Skeleton& b);
/// True when `after` is `before` below one more root joint.
bool gainedRootJoint(const Skeleton& before, const Skeleton& after);
/// Adds a joint at the origin, above all the roots. The rest move as before.
void addRootJoint(Take& take, const std::string& name);

} // namespace understudy
