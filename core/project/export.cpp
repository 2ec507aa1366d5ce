#include "core/project/export.h"

#include "core/base/text.h"
#include "core/edit/edit_list.h"

namespace understudy {
namespace {

Take cutAndResample(Take take, const ExportSettings& settings, Diagnostics& diagnostics) {
    EditList list;
    if (settings.range)
        list.push_back({edits::Trim{*settings.range}});
    if (settings.fps)
        list.push_back({edits::Resample{*settings.fps}});
    try {
        return applyEdits(std::move(take), list, diagnostics);
    } catch (const EditError& error) { // These two are in no list that the user has.
        throw Error(error.where(), error.cause());
    }
}

Clip withLeadingPose(const Clip& clip, LocalPoseView pose) {
    Clip longer(pose, clip.frameCount() + 1, clip.frameTime());
    for (int frame = 0; frame < clip.frameCount(); ++frame)
        std::ranges::copy(clip.frame(frame), longer.frame(frame + 1).begin());
    return longer;
}

} // namespace

void exportTake(Take take, const ExportSettings& settings, Diagnostics& diagnostics, const Progress& progress) {
    take = cutAndResample(std::move(take), settings, diagnostics);
    Character& character = take.character;
    if (settings.metresPerUnit && settings.format->traits.units)
        character.skeleton =
            Skeleton(character.skeleton.joints(), {*settings.metresPerUnit, character.skeleton.space().up});
    if (settings.tPoseFrame)
        take.clip = withLeadingPose(take.clip, character.reference.local);
    take.clip.name = toUtf8(settings.file.stem());
    settings.format->write({settings.file, character, {&take.clip, 1}, settings, diagnostics, progress});
}

} // namespace understudy
