#include "lib/operations.h"

#include "core/base/text.h"
#include "lib/options/values.h"

namespace understudy::api {
namespace {

using options::Option;
using options::OptionGroup;

const Option* findOption(const std::vector<OptionGroup>& groups, Operation operation, const std::string& name) {
    for (const OptionGroup& group : groups)
        for (const Option& option : group.options)
            if (option.name == name || (operation == Operation::Load && option.name == "source-" + name))
                return &option;
    return nullptr;
}

/// Says which function has the setting, or else which of `groups` may be meant.
[[noreturn]] void refuseUnknown(const std::vector<OptionGroup>& groups, const std::string& name) {
    using enum Operation;
    options::ExportJob unused;
    for (const auto& [operation, function] :
         {std::pair{Edit, "edit"}, {Save, "save"}, {Retarget, "retarget"}, {Load, "load"}})
        if (findOption(optionsOf(operation, unused), operation, name) != nullptr)
            throw options::OptionError(name, fmt::format("it is a setting of {}()", function));
    std::vector<std::string> known;
    for (const OptionGroup& group : groups)
        for (const Option& option : group.options)
            known.push_back("--" + option.name);
    const std::string nearest = options::nearestOf("--" + name, known);
    throw options::OptionError(name, "there is no such setting", nearest.empty() ? "" : nearest.substr(2));
}

/// Whether a loaded take can be the value that the help calls `word`.
bool mayBeTake(std::string_view word) {
    return word == "SOURCE" || word == "TARGET" || word == "TRACK" || word == "CHARACTER" || word.ends_with("TAKE");
}

/// One text for each call of the option's setter. An output that is left out goes with the take's own.
std::vector<std::string> textsOf(const Setting& setting, const Option& option,
                                 const std::function<std::string(const Take&)>& nameOf) {
    const std::vector<std::string_view> words = splitWords(option.valueName);
    std::vector<std::string> texts;
    for (const auto& value : setting.values) {
        if (const auto* text = std::get_if<std::string>(&value))
            texts.push_back(*text);
        else if (nameOf && texts.size() < words.size() && mayBeTake(words[texts.size()]))
            texts.push_back(nameOf(std::get<Take>(value)));
        else
            throw UsageError("a loaded take cannot be given here; where a file is wanted, save it and give its name");
    }
    const std::size_t wanted = words.size();
    if (wanted > 1 && texts.size() == wanted - 1 && option.valueName.ends_with(" OUT"))
        texts.emplace_back();
    else if (texts.size() != wanted && (option.use != Option::Use::Settings || texts.size() > 1))
        throw UsageError(wanted == 0 ? "it takes no value" : "expected " + option.valueName);
    texts.resize(std::max<std::size_t>(wanted, 1));
    return texts;
}

} // namespace

std::vector<OptionGroup> optionsOf(Operation operation, options::ExportJob& job) {
    using namespace options;
    switch (operation) {
    case Operation::Load:
        return {sourceOptions(job), generalOptions(job)};
    case Operation::Edit:
        return {editOptions(job), generalOptions(job)};
    case Operation::Retarget:
        return {{"Options", {overlayOption(job), hideMeshOption(job)}},
                retargetOptions(job),
                companyOptions(job.company),
                sourceOptions(job),
                targetOptions(job),
                editOptions(job),
                generalOptions(job)};
    case Operation::Save:
        return {job.ownOptions({job.reportOption()}), exportOptions(job), setOptions(job), generalOptions(job)};
    case Operation::Live:
        return {liveRetargetOptions(job)};
    case Operation::ConvertFile:
        return {job.ownOptions({job.outputOption()}),
                editOptions(job),
                exportOptions(job),
                setOptions(job),
                sourceOptions(job),
                generalOptions(job)};
    case Operation::RetargetFiles:
        return {job.ownOptions({job.outputOption(), job.reportOption(), overlayOption(job)}),
                retargetOptions(job),
                companyOptions(job.company),
                sourceOptions(job),
                targetOptions(job),
                setOptions(job),
                exportOptions(job),
                editOptions(job),
                generalOptions(job)};
    }
    return {};
}

void applySettings(Operation operation, const Settings& settings, options::ExportJob& job,
                   const std::function<std::string(const Take&)>& nameOf) {
    const std::vector<OptionGroup> groups = optionsOf(operation, job);
    for (const Setting& setting : settings) {
        const Option* option = findOption(groups, operation, setting.name);
        if (option == nullptr)
            refuseUnknown(groups, setting.name);
        options::inNameOf({.name = setting.name}, [&] {
            for (const std::string& text : textsOf(setting, *option, nameOf))
                option->set(text);
        });
    }
}

std::vector<SettingGroup> settingsOf(Operation operation) {
    options::ExportJob job;
    std::vector<SettingGroup> groups;
    for (OptionGroup& group : optionsOf(operation, job)) {
        groups.push_back({std::move(group.title)});
        for (Option& option : group.options)
            groups.back().settings.push_back({std::move(option.name), std::move(option.valueName),
                                              std::move(option.help), option.use == Option::Use::Required,
                                              option.use == Option::Use::Settings, option.letter});
    }
    return groups;
}

} // namespace understudy::api
