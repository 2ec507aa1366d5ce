// Maps, paths and surface files, which share the CSV reader.

#include "core/import/understand.h"
#include "core/io/bvh/bvh_reader.h"
#include "core/io/maps/map_files.h"
#include "core/io/path/path_file.h"
#include "core/io/surface/surface_files.h"
#include "tests/fuzz/fuzz_target.h"

namespace understudy::fuzz {
namespace {

const Character& figure() {
    static const Character character = [] {
        Diagnostics ignored;
        return understand(readBvh(UNDERSTUDY_FIGURE, ignored), {}, ignored).character;
    }();
    return character;
}

void tryMap(std::string_view bytes) {
    Diagnostics diagnostics;
    const auto table = unlessRefused([&] { return parseMappingTable(bytes, "map", diagnostics); });
    if (!table)
        return;
    // A name from XML may hold control characters, for which the table is refused as binary.
    const auto again =
        unlessRefused([&] { return parseMappingTable(formatMappingTable(*table), "again", diagnostics); });
    require(!again || again->rows.size() >= table->rows.size(), "a saved table keeps its roles");
}

void trySurface(std::string_view bytes) {
    Diagnostics diagnostics;
    const auto surface = unlessRefused([&] { return parseSurface(bytes, "surface", figure(), {}, diagnostics); });
    if (!surface)
        return;
    for (const Shell& shell : surface->parts)
        forEachNode([&](int ring, int sector) {
            require(std::isfinite(shell.radii[ring][sector]) && shell.start.allFinite(), "a surface is finite");
        });
}

void tryPath(std::string_view bytes, const char* name) {
    Diagnostics diagnostics;
    if (const auto path = unlessRefused([&] { return parsePath(bytes, name, {}, diagnostics); }))
        require(path->size() > 1 && std::ranges::all_of(*path, [](const Vec2& point) { return point.allFinite(); }),
                "a path has two finite points or more");
}

} // namespace

void tryInput(std::string_view bytes) {
    tryMap(bytes);
    trySurface(bytes);
    tryPath(bytes, "path.csv");
    tryPath(bytes, "path.obj");
}

} // namespace understudy::fuzz
