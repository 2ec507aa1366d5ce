#include "lib/options/company.h"

#include "core/base/atomic_file.h"
#include "core/project/names.h"
#include "lib/options/job.h"
#include "lib/options/values.h"

#include <fmt/ranges.h>

namespace understudy::options {
namespace {

constexpr double longestOffsetSeconds = 1e5;
constexpr double furthestOffsetMetres = 1e4;

/// A setter for an option of several values, which gets them one by one.
Setter inTurn(std::vector<Setter> setters) {
    return [setters = std::move(setters), next = std::make_shared<std::size_t>()](std::string_view text) {
        if (text.starts_with("--") || text == "-o")
            throw UsageError(fmt::format("it takes {} values, and {} follows too soon", setters.size(), text));
        setters[(*next)++ % setters.size()](text);
    };
}

Offset& lastOffset(Company& company) {
    switch (company.last) {
    case Company::Last::Partner:
        return company.partners.back().offset;
    case Company::Last::Prop:
        return company.props.back().offset;
    case Company::Last::Scene:
        throw UsageError("a scene stays where it is; give this after the partner or prop that is to move");
    case Company::Last::Lead:
        break;
    }
    return company.leadOffset ? *company.leadOffset : company.leadOffset.emplace();
}

MeshRef& lastMesh(Company& company) {
    if (company.last != Company::Last::Prop && company.last != Company::Last::Scene)
        throw UsageError("give it after the prop or scene whose mesh it is about");
    return company.last == Company::Last::Prop ? company.props.back().mesh : company.scene;
}

void setPlace(Offset& offset, std::string_view text) {
    const std::vector<std::string> numbers = commaList(text);
    if (numbers.size() != 3 && numbers.size() != 4)
        throw UsageError("expected X,Y,Z in metres, and perhaps a turn in degrees, as in 1.5,0,0,180");
    for (int axis = 0; axis < 3; ++axis)
        offset.place[axis] = static_cast<float>(numberIn(numbers[axis], -furthestOffsetMetres, furthestOffsetMetres));
    offset.turn = numbers.size() == 4 ? static_cast<float>(numberIn(numbers[3], -360, 360)) : 0;
}

Option withOption(Company& company) {
    const auto begin = [&](std::string_view text) {
        company.partners.push_back({assetNamed(text)});
        company.last = Company::Last::Partner;
    };
    return {"with", "SOURCE TARGET OUT",
            "Another performer in the same world; may be repeated. The same OUT puts them in one glb, FBX or USD "
            "scene. FILE#2 is the second person in a file.",
            inTurn({begin, [&](std::string_view text) { company.partners.back().target = assetNamed(text); },
                    [&](std::string_view text) { company.partners.back().output = pathFromUtf8(text); }})};
}

Option propOption(Company& company) {
    const auto begin = [&](std::string_view text) {
        company.props.push_back({assetNamed(text)});
        company.last = Company::Last::Prop;
    };
    return {"prop", "TRACK MESH OUT", "A rigid object that the performers handle; may be repeated.",
            inTurn({begin, [&](std::string_view text) { company.props.back().mesh.asset = assetNamed(text); },
                    [&](std::string_view text) { company.props.back().output = pathFromUtf8(text); }})};
}

/// The first take's settings, but for those that are about its own person or file.
SceneItem partnerTake(const SceneItem& first, const AssetRef& source) {
    SceneItem item{.asset = source, .overrides = first.overrides};
    item.asset.read = first.asset.read;
    if (source.file == first.asset.file)
        item.asset.clip = first.asset.clip;
    item.overrides.referenceTweaks.clear();
    return item;
}

/// Empty for the job's own output, so that it follows when a saved project is run with another.
std::filesystem::path ownFile(const std::filesystem::path& file, const Job& job) {
    const ExportSettings& settings = job.settings.output;
    if (file.empty())
        return file;
    if (isSameFile(file, settings.file))
        return settings.format->writeScene != nullptr ? std::filesystem::path() : file;
    if (job.format == nullptr)
        formatOfFile(file);
    return file;
}

} // namespace

OptionGroup companyOptions(Company& company) {
    const auto setScene = [&](std::string_view text) {
        if (!company.scene.asset.empty())
            throw UsageError("a clip has one scene; put all of it in one mesh");
        company.scene.asset = assetNamed(text);
        company.last = Company::Last::Scene;
    };
    return {
        "Performers together",
        {withOption(company),
         propOption(company),
         {"scene", "FILE", "A mesh of the stairs, slopes and seats, which keeps its true size.", setScene},
         {"time-offset", "SECONDS", "The performer or prop that was named last starts this much later.",
          [&](std::string_view text) {
              lastOffset(company).seconds = numberIn(text, -longestOffsetSeconds, longestOffsetSeconds);
          }},
         {"place-offset", "X,Y,Z[,TURN]",
          "It is turned by these degrees about the origin, and then moved by these metres, with Y up.",
          [&](std::string_view text) { setPlace(lastOffset(company), text); }},
         {"mesh-units", "UNIT", "The unit of the prop's or scene's mesh that was named last; by default the takes'.",
          [&](std::string_view text) { lastMesh(company).metresPerUnit = metresPerUnitOf(text); }},
         {"mesh-up", fmt::to_string(fmt::join(upAxisNames, "|")), "Its up axis; by default the takes'.",
          [&](std::string_view text) { lastMesh(company).up = static_cast<UpAxis>(choiceOf(text, upAxisNames)); }}}};
}

void addCompany(const Job& job, Project& project) {
    const Company& company = job.company;
    if (!company.leadOffset && company.last == Company::Last::Lead)
        return;
    if (project.clips.size() > 1 || job.allClips)
        throw UsageError(
            "partners, props, a scene and offsets are about one clip; give one source, and one of its animations");
    ClipRecipe& clip = project.clip();
    clip.lead().offset = company.leadOffset.value_or(Offset());
    for (const Company::Partner& partner : company.partners) {
        clip.performers.push_back({.take = static_cast<int>(project.takes.size()),
                                   .character = static_cast<int>(project.characters.size()),
                                   .drive = clip.lead().drive,
                                   .offset = partner.offset,
                                   .output = ownFile(partner.output, job)});
        project.takes.push_back(partnerTake(*project.take(), partner.source));
        project.characters.push_back({partner.target});
    }
    clip.props = company.props;
    for (PropRecipe& prop : clip.props)
        prop.output = ownFile(prop.output, job);
    clip.scene = company.scene;
}

} // namespace understudy::options
