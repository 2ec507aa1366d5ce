#include "ui/document/scene_changes.h"

#include "core/io/formats/formats.h"
#include "core/project/ensemble.h"
#include "ui/document/cast_changes.h"

#include <fmt/format.h>

namespace understudy::ui {
namespace {

/// A few takes are shown side by side, to be compared. More are a library, of which one is shown at a time.
constexpr std::size_t mostTakesOnShow = 4;

std::vector<SceneItem>& listOf(Project& project, ItemKind kind) {
    return kind == ItemKind::Take ? project.takes : project.characters;
}

bool usesTake(const ClipRecipe& clip, int take) {
    return std::ranges::any_of(clip.performers, [&](const Casting& performer) {
        return performer.take == take || std::ranges::count(performer.parts, take, &PartTake::take) > 0;
    });
}

/// A project always has a clip, which keeps the character and the settings for the next take.
void eraseClip(Project& project, int clip) {
    if (project.clips.size() == 1) {
        ClipRecipe blank{.retarget = project.clip().retarget};
        blank.retarget.corrections.clear();
        blank.lead().character = project.clip().lead().character;
        project.clip() = std::move(blank);
        return;
    }
    project.clips.erase(project.clips.begin() + clip);
    if (project.activeClip > clip || project.activeClip == std::ssize(project.clips))
        --project.activeClip;
}

/// The active clip when it is blank, and otherwise a new one with its character and settings.
ClipRecipe& beginClip(Project& project) {
    if (project.take() || isAutowalk(project.clip())) {
        // The character's own animations are copied as they are, and a new clip must not inherit that setting.
        const SceneItem* take = project.take();
        const bool isOwn = take != nullptr && project.character() && project.character()->asset == take->asset;
        ClipRecipe clip{.retarget = isOwn ? RetargetSettings() : project.clip().retarget};
        clip.retarget.corrections.clear();
        clip.lead().character = project.clip().lead().character;
        project.activeClip = static_cast<int>(project.clips.size());
        project.clips.push_back(std::move(clip));
    }
    return project.clip();
}

void showActiveTake(Project& project) {
    if (project.take())
        project.takes[project.clip().lead().take].visible = true;
}

void removeTake(Project& project, int take) {
    const bool wasActive = project.clip().lead().take == take;
    for (int clip = static_cast<int>(project.clips.size()) - 1; clip >= 0; --clip) {
        const int performer = performerWith(project.clips[clip], {ItemKind::Take, take});
        if (performer != noItem && project.clips[clip].performers.size() > 1)
            removePerformer(project.clips[clip], performer);
        else if (performer != noItem)
            eraseClip(project, clip);
    }
    project.takes.erase(project.takes.begin() + take);
    for (ClipRecipe& clip : project.clips)
        for (Casting& performer : clip.performers) {
            performer.take -= performer.take > take ? 1 : 0;
            std::erase_if(performer.parts, [&](const PartTake& part) { return part.take == take; });
            for (PartTake& part : performer.parts)
                part.take -= part.take > take ? 1 : 0;
        }
    if (wasActive)
        showActiveTake(project);
}

const Format* suggestedFormat(const Project& project) {
    return project.character() ? &ownFormatOf(project.character()->asset) : &defaultFormat();
}

/// Runs a change of character. The export's format follows it, unless the user has chosen a format or a file.
void recast(Project& project, const std::function<void()>& change) {
    const bool follows = project.output.file.empty() && project.output.format == suggestedFormat(project);
    change();
    if (follows)
        project.output.format = suggestedFormat(project);
}

void removeCharacter(Project& project, int character) {
    project.characters.erase(project.characters.begin() + character);
    for (ClipRecipe& clip : project.clips) {
        const int bereft = performerWith(clip, {ItemKind::Character, character});
        for (Casting& performer : clip.performers)
            performer.character = performer.character == character
                                      ? noItem
                                      : performer.character - (performer.character > character ? 1 : 0);
        const ItemId last{ItemKind::Character, static_cast<int>(project.characters.size()) - 1};
        if (bereft != noItem && performerWith(clip, last) == noItem)
            castItem(clip, bereft, last);
    }
}

} // namespace

Project welcomeProject() {
    Project project;
    addItem(project, ItemKind::Take, {.asset = {.builtin = "touches"}});
    addItem(project, ItemKind::Character, {.asset = {.builtin = "heavy"}});
    return project;
}

ItemId addItem(Project& project, ItemKind kind, SceneItem item, int performer) {
    const ItemId id{kind, static_cast<int>(listOf(project, kind).size())};
    listOf(project, kind).push_back(std::move(item));
    if (kind == ItemKind::Take && project.takes.size() > mostTakesOnShow)
        for (SceneItem& take : project.takes)
            take.visible = false;
    // A new character goes to a partner who waits for one, before it takes the lead's place.
    std::vector<Casting>& cast = project.clip().performers;
    const auto waiting = std::ranges::find(cast, noItem, &Casting::character);
    if (kind == ItemKind::Character && performer > 0)
        castItem(project.clip(), performer, id);
    else if (kind == ItemKind::Character && waiting != cast.begin() && waiting != cast.end())
        waiting->character = id.index;
    else
        activate(project, id);
    return id;
}

void removeItem(Project& project, ItemId id) {
    if (id.kind == ItemKind::Take)
        removeTake(project, id.index);
    else
        recast(project, [&] { removeCharacter(project, id.index); });
}

void activate(Project& project, ItemId id) {
    if (const int performer = performerWith(project.clip(), id); performer > 0) {
        if (canChangeLead(project.clip()))
            makeLead(project.clip(), performer);
    } else if (id.kind == ItemKind::Character) {
        recast(project, [&] {
            for (ClipRecipe& clip : project.clips)
                castItem(clip, 0, id);
        });
    } else if (project.clip().lead().take != id.index) {
        const auto first =
            std::ranges::find(project.clips, id.index, [](const ClipRecipe& clip) { return clip.lead().take; });
        if (first == project.clips.end())
            addClip(project, id.index);
        else
            project.activeClip = static_cast<int>(first - project.clips.begin());
    }
    if (id.valid())
        listOf(project, id.kind).at(id.index).visible = true;
}

ItemId switchKind(Project& project, ItemId id) {
    SceneItem item = listOf(project, id.kind).at(id.index);
    removeItem(project, id);
    return addItem(project, id.kind == ItemKind::Take ? ItemKind::Character : ItemKind::Take, std::move(item));
}

void addAutowalk(Project& project, double metres) {
    ClipRecipe& clip = beginClip(project);
    clip.edits = {{edits::Autowalk{{.points = {{0, 0}, {0, metres}}, .curved = true}}}};
    clip.name = freeClipName(project, clipName(project, clip), project.activeClip);
    for (SceneItem& take : project.takes)
        take.visible = false;
}

void addClip(Project& project, int take, const std::string& animation) {
    ClipRecipe& clip = beginClip(project);
    clip.lead().take = take;
    clip.lead().animation = animation;
    clip.name = freeClipName(project, clipName(project, clip), project.activeClip);
}

void addAnimations(Project& project, int take, const std::vector<std::string>& animations, const std::string& current) {
    const int active = project.activeClip;
    for (project.activeClip = 0; project.activeClip < std::ssize(project.clips); ++project.activeClip)
        if (const Casting& lead = project.clip().lead(); lead.take == take && lead.animation.empty())
            chooseAnimation(project, current);
    project.activeClip = active;
    for (const std::string& animation : animations) {
        const auto has = [&](const ClipRecipe& clip) {
            return clip.lead().take == take && clip.lead().animation == animation;
        };
        if (std::ranges::none_of(project.clips, has))
            addClip(project, take, animation);
    }
    project.activeClip = active;
}

void chooseAnimation(Project& project, const std::string& animation) {
    ClipRecipe& clip = project.clip();
    const bool namedByUser = !clip.name.empty() && clip.name != clipName(project, {.performers = clip.performers});
    clip.lead().animation = animation;
    if (!namedByUser)
        clip.name = freeClipName(project, animation, project.activeClip);
}

void activateClip(Project& project, int clip) {
    const int before = project.clip().lead().take;
    project.activeClip = clip;
    if (before != noItem && isAutowalk(project.clip()))
        project.takes[before].visible = false;
    else if (before == noItem)
        showActiveTake(project);
    else if (project.take() && !project.take()->visible) // Takes that are side by side stay so.
        std::swap(project.takes[before].visible, project.takes[project.clip().lead().take].visible);
    for (const Casting& partner : std::span(project.clip().performers).subspan(1))
        project.takes[partner.take].visible = project.take()->visible;
}

void duplicateClip(Project& project, int clip) {
    ClipRecipe copy = project.clips.at(clip);
    copy.name = freeClipName(project, clipName(project, copy));
    project.clips.insert(project.clips.begin() + clip + 1, std::move(copy));
    project.activeClip += project.activeClip > clip ? 1 : 0;
    activateClip(project, clip + 1);
}

void removeClip(Project& project, int clip) {
    std::vector<Casting> cast = project.clips.at(clip).performers;
    std::ranges::sort(cast, std::greater(), &Casting::take); // Removing one moves those after it.
    if (clip == project.activeClip && project.clips.size() > 1)
        activateClip(project, clip + 1 < std::ssize(project.clips) ? clip + 1 : clip - 1);
    eraseClip(project, clip);
    for (const Casting& performer : cast)
        if (performer.take != noItem &&
            std::ranges::none_of(project.clips, [&](const ClipRecipe& one) { return usesTake(one, performer.take); }))
            removeTake(project, performer.take);
}

void removePartTake(Project& project, int part) {
    std::vector<PartTake>& parts = project.clip().lead().parts;
    const int take = parts.at(part).take;
    parts.erase(parts.begin() + part);
    if (std::ranges::none_of(project.clips, [&](const ClipRecipe& clip) { return usesTake(clip, take); }))
        removeTake(project, take);
}

void moveClip(Project& project, int from, int to) {
    ClipRecipe clip = std::move(project.clips.at(from));
    project.clips.erase(project.clips.begin() + from);
    project.clips.insert(project.clips.begin() + to, std::move(clip));
    int& active = project.activeClip;
    if (active == from)
        active = to;
    else if (active >= std::min(from, to) && active <= std::max(from, to))
        active += from < to ? -1 : 1;
}

std::string freeClipName(const Project& project, const std::string& wanted, int except) {
    const auto taken = [&](const std::string& name) {
        for (int i = 0; i < std::ssize(project.clips); ++i)
            if (i != except && hasSource(project, project.clips[i]) && clipName(project, project.clips[i]) == name)
                return true;
        return false;
    };
    std::string name = wanted;
    for (int number = 2; taken(name); ++number)
        name = fmt::format("{}_{}", wanted, number);
    return name;
}

} // namespace understudy::ui
