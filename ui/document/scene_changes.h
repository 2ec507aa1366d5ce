#pragma once

#include "core/project/project.h"
#include "ui/document/item_id.h"

// Changes to which takes, characters and clips a project has, for Document::change.
namespace understudy::ui {

/// What the first launch plays: the built-in touches, on the body that is least like their performer's.
Project welcomeProject();

/// Adds the item and makes it the active one of its kind. A take gets a clip. With a `performer` other
/// than the lead, a character goes to that performer instead.
ItemId addItem(Project& project, ItemKind kind, SceneItem item, int performer = 0);
/// A take's clips go with it. A character's pass to the last character.
void removeItem(Project& project, ItemId id);
/// Shows a take's first clip, or gives every clip that character. An index of noItem gives them none.
void activate(Project& project, ItemId id);
/// Makes a take a character, or a character a take.
ItemId switchKind(Project& project, ItemId id);

/// Adds a clip with the active one's character and settings but none of its edits, and makes it the active one.
void addClip(Project& project, int take, const std::string& animation = {});
/// Adds a clip in which the active character walks `metres` straight ahead, and makes it the active one.
void addAutowalk(Project& project, double metres);
/// Adds a clip for each of these animations of a take that has none for it yet. A clip that stands for the take's
/// unchosen animation, `current`, becomes that animation's.
void addAnimations(Project& project, int take, const std::vector<std::string>& animations, const std::string& current);
/// Has the active clip play another of its take's animations. Its name follows, unless the user gave it.
void chooseAnimation(Project& project, const std::string& animation);
/// Its take takes the place of the last clip's in the viewport.
void activateClip(Project& project, int clip);
/// The copy follows it, and becomes the active one.
void duplicateClip(Project& project, int clip);
/// Its take goes too, unless another clip has it.
void removeClip(Project& project, int clip);
/// Takes an entry out of the active clip's Casting::parts. Its take goes too, unless another clip has it.
void removePartTake(Project& project, int part);
void moveClip(Project& project, int from, int to);
/// `wanted`, or that with a number when a clip other than `except` has the name.
std::string freeClipName(const Project& project, const std::string& wanted, int except = noItem);

} // namespace understudy::ui
