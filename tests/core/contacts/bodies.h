#pragma once

#include "core/builtin/builtin.h"
#include "core/import/understand.h"
#include "core/retarget/retarget.h"

#include <map>

namespace understudy::test {

/// A built-in character or clip with the surface of its mesh.
struct Subject {
    Take take;
    BodySurface surface;

    const Character& character() const { return take.character; }
    Body body() const { return {take.character, &surface}; }
};

inline const Subject& subject(const std::string& name) {
    static std::map<std::string, Subject> made;
    if (!made.contains(name)) {
        Diagnostics diagnostics;
        Take take = understand(builtinAsset(name).value(), {}, diagnostics);
        const BodySurface surface = makeSurface(take.character, take.clip);
        made.emplace(name, Subject{std::move(take), surface});
    }
    return made.at(name);
}

inline Clip cropped(const Clip& clip, FrameRange range) {
    Clip part = Clip::uninitialised(clip.jointCount(), range.size(), clip.frameTime());
    for (int f = 0; f < range.size(); ++f)
        std::ranges::copy(clip.frame(range.begin + f), part.frame(f).begin());
    return part;
}

} // namespace understudy::test
