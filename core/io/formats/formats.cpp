#include "core/io/formats/formats.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace understudy {
namespace {

template <class Wanted>
const Format* rowForEnding(const std::filesystem::path& file, Wanted wanted) {
    for (const Format& format : formats())
        if (format.*wanted != nullptr && hasEndingOf(file, format))
            return &format;
    return nullptr;
}

/// Formats that people bring, and that have no reader: their endings, and what they are.
constexpr std::array<std::array<std::string_view, 2>, 16> foreignFormats{
    {{".vmd .vpd", "a MikuMikuDance motion"},
     {".pmx .pmd", "a MikuMikuDance model"},
     {".mot .sto .osim", "an OpenSim file"},
     {".blend", "a Blender scene"},
     {".ma .mb", "a Maya scene"},
     {".max .bip", "a 3ds Max file"},
     {".c4d", "a Cinema 4D scene"},
     {".usd .usda .usdc .usdz", "an OpenUSD scene"},
     {".abc", "an Alembic cache"},
     {".anim", "a Unity or Maya animation"},
     {".uasset", "an Unreal asset"},
     {".htr", "a Motion Analysis HTR take"},
     {".mvn .mvnx", "an Xsens take"},
     {".smd .dmx", "a Source engine file"},
     {".mp4 .mov .avi .mkv .webm", "a video"},
     {".zip .rar .7z", "an archive"}}};

} // namespace

const Format& defaultFormat() {
    return formats().front();
}

bool hasEndingOf(const std::filesystem::path& file, const Format& format) {
    return std::ranges::count(format.endings, lowerCase(toUtf8(file.extension()))) > 0;
}

const Format* readerOf(const std::filesystem::path& file) {
    return rowForEnding(file, &Format::read);
}

std::string unreadFormatText(const std::filesystem::path& file) {
    const std::string ending = lowerCase(toUtf8(file.extension()));
    std::string what = ending.empty() ? "its name has no ending, and it is no BVH"
                                      : fmt::format("no {} file is read", excerpt(ending));
    for (const auto& [endings, label] : foreignFormats)
        if (std::ranges::count(splitWords(endings), ending) > 0)
            what = fmt::format("this is {}, which is not read", label);
    return fmt::format("{}; takes are read from {}, and characters and their takes from {}", what,
                       fmt::join(endingsOf(FileKind::Motion), ", "), fmt::join(endingsOf(FileKind::Character), ", "));
}

FileKind kindOfFile(const std::filesystem::path& file) {
    const Format* format = readerOf(file);
    return format == nullptr ? FileKind::Unknown : format->holds;
}

bool hasSeparateSkeleton(const std::filesystem::path& file) {
    const Format* format = readerOf(file);
    return format != nullptr && format->traits.separateSkeleton;
}

std::vector<std::string_view> endingsOf(FileKind kind) {
    std::vector<std::string_view> endings;
    for (const Format& format : formats())
        if (format.read != nullptr && format.holds == kind)
            endings.insert(endings.end(), format.endings.begin(), format.endings.end());
    return endings;
}

std::vector<const Format*> writtenFormats() {
    std::vector<const Format*> written;
    for (const Format& format : formats())
        if (format.write != nullptr)
            written.push_back(&format);
    return written;
}

std::vector<std::string_view> formatNames() {
    std::vector<std::string_view> names;
    for (const Format* format : writtenFormats())
        names.push_back(format->name);
    return names;
}

std::vector<std::string_view> writtenEndings() {
    std::vector<std::string_view> endings;
    for (const Format* format : writtenFormats())
        if (std::ranges::count(endings, format->endings.front()) == 0)
            endings.push_back(format->endings.front());
    return endings;
}

const Format& formatNamed(std::string_view name) {
    for (const Format* format : writtenFormats())
        if (equalsIgnoringCase(format->name, name))
            return *format;
    throw UsageError(fmt::format("expected one of {}, not {}", fmt::join(formatNames(), ", "), excerpt(name)));
}

const Format* knownFormatOf(const std::filesystem::path& file) {
    return rowForEnding(file, &Format::write);
}

const Format& formatOfFile(const std::filesystem::path& file) {
    if (const Format* format = knownFormatOf(file))
        return *format;
    throw UsageError(
        {file}, fmt::format("the ending picks the format, and must be one of {}", fmt::join(writtenEndings(), ", ")));
}

} // namespace understudy
