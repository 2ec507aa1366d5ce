#include "core/project/stored_clips.h"

#include "core/base/text.h"
#include "core/edit/edit_table.h"
#include "core/project/names.h"
#include "core/project/stored_items.h"

// Argument-dependent lookup finds these overloads through Node, which it would not in an unnamed namespace.
namespace understudy::stored {

static void transfer(const Node& node, Method& method) {
    transferEnum(node, method, methodNames);
}

void transfer(const Node& node, FrameRange& range) {
    node.expect(node.list(2) == 2, "a list of the first frame and the one after the last");
    transfer(node.at(0), range.begin);
    transfer(node.at(1), range.end);
}

static void transfer(const Node& node, JointPair& pair) {
    Members members(node);
    members.required("source", pair.source);
    members.required("target", pair.target);
    members.finish();
}

static void transfer(const Node& node, StageSetting& stage) {
    Members members(node);
    members.always("enabled", stage.enabled);
    members.always("strength", within(stage.strength, 0, 1));
    members.finish();
}

static void transfer(const Node& node, ContactKind& kind) {
    transferEnum(node, kind, namesOf<ContactKind>(contactKindName));
}

/// The first four limbs have a humanoid's names on any body, and further ones are numbered from 5.
static void transfer(const Node& node, Site& site) {
    constexpr int mostLimbs = 64;
    const auto nameOf = [](Site one) {
        if (!one.onLimb())
            return std::string(one == Site::trunk() ? "trunk" : "bothHands");
        for (const Limb limb : allOf<Limb>())
            if (one == limb)
                return std::string(limbRoles[limb].name);
        return fmt::format("limb{}", one.limb + 1);
    };
    std::string name = nameOf(site);
    transfer(node, name);
    site = name == nameOf(Site::trunk()) ? Site::trunk() : Site::bothHands();
    for (int limb = 0; limb < mostLimbs && nameOf(site) != name; ++limb)
        site = Site::endOf(limb);
    node.expect(nameOf(site) == name, "one of leftArm, rightArm, leftLeg, rightLeg, bothHands, trunk, or limb5 and up");
}

static void transfer(const Node& node, SkinPlace& place) {
    Members members(node);
    members.required("joint", place.joint);
    members.required("point", place.point);
    members.required("normal", place.normal);
    members.finish();
}

static void transfer(const Node& node, ContactCorrection& correction) {
    Members members(node);
    members.required("kind", correction.kind);
    members.required("limb", correction.site);
    if (correction.kind == ContactKind::Rest) // Only a trunk rests, whatever limb a file gives.
        correction.site = Site::trunk();
    members.required("frames", correction.frames);
    members.always("weight", within(correction.weight, 0, 1));
    members.ifAny("place", correction.place);
    members.finish();
}

void transfer(const Node& node, RetargetSettings& settings) {
    Members members(node);
    members.always("method", settings.method);
    members.always("start_facing_forward", settings.startFacingForward);
    members.ifAny("pairs", settings.pairs);
    members.ifAny("corrections", settings.corrections);
    for (const Stage stage : allOf<Stage>())
        members.ifAny(stageName(stage), settings.stages[stage]);
    for (const Limb limb : allOf<Limb>())
        members.always(limbRoles[limb].name, settings.limbs[limb]);
    members.finish();
}

static void transferFields(Members& members, const std::vector<EditField>& fields);

template <class T>
static void transferField(const Node& node, T* value) {
    transfer(node, *value);
}

/// An edit's file may be a built-in, whose name is relative to no folder.
static void transferField(const Node& node, std::filesystem::path* file) {
    std::string builtin = node.reading() ? "" : assetNamed(toUtf8(*file)).builtin;
    if (node.reading() ? !node.json.is_object() : builtin.empty()) {
        transfer(node, *file);
        return;
    }
    Members members(node);
    members.required("builtin", builtin);
    members.finish();
    *file = pathFromUtf8(builtin);
}

static void transferField(const Node& node, const ChoiceField& choice) {
    choice.set(transferChoice(node, choice.get(), choice.names));
}

static void transferField(const Node& node, const RowsField& rows) {
    rows.resize(node.list(rows.size()));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        Members members(node.at(i));
        transferFields(members, rows.row(i));
        members.finish();
    }
}

static void transferFields(Members& members, const std::vector<EditField>& fields) {
    for (const EditField& field : fields)
        if (const std::optional<Node> node = members.find(field.name))
            std::visit([&](const auto& value) { transferField(*node, value); }, field.value);
}

/// Values that suit no clip are kept, as the window may save an edit that is half filled in. Applying it says so.
void transfer(const Node& node, EditEntry& entry) {
    Members members(node);
    std::string name(kindOf(entry.edit).name);
    members.required("edit", name);
    const EditKind* kind = findEditKind(name);
    node.expect(kind != nullptr, fmt::format("a known edit, which \"{}\" is not", name));
    if (node.reading())
        entry.edit = kind->defaults;
    members.always("enabled", entry.enabled);
    transferFields(members, fieldsOf(entry.edit));
    members.finish();
}

static void transfer(const Node& node, BodyRegions& regions) {
    std::string text = regionsText(regions);
    transfer(node, text);
    try {
        regions = parseRegions(text);
    } catch (const UsageError& error) {
        throw Error({node.archive.file}, fmt::format("{}: {}", node.place, error.cause()));
    }
}

static void transfer(const Node& node, PartTake& part) {
    Members members(node);
    members.required("take", part.take);
    members.required("drive", part.drive);
    members.finish();
}

static void transfer(const Node& node, Offset& offset) {
    Members members(node);
    members.always("seconds", offset.seconds);
    members.always("place", offset.place);
    members.always("turn", within(offset.turn, -360, 360));
    members.finish();
}

static void transfer(const Node& node, MeshRef& mesh) {
    Members members(node);
    members.required("asset", mesh.asset);
    node.expect(!mesh.asset.empty(), "of an asset with a file");
    transferPositive(members, "metres_per_unit", mesh.metresPerUnit, node.reading());
    members.ifAny("up", mesh.up);
    members.finish();
}

static void transfer(const Node& node, PropRecipe& prop) {
    Members members(node);
    members.required("track", prop.track);
    members.required("mesh", prop.mesh);
    members.ifAny("offset", prop.offset);
    members.ifAny("output", prop.output);
    members.finish();
}

static void transfer(const Node& node, Casting& casting) {
    Members members(node);
    members.required("take", casting.take);
    members.ifAny("animation", casting.animation);
    members.always("character", casting.character);
    members.ifAny("drive", casting.drive);
    members.ifAny("parts", casting.parts);
    members.ifAny("offset", casting.offset);
    members.ifAny("pairs", casting.own.pairs);
    members.ifAny("corrections", casting.own.corrections);
    members.ifAny("source_edits", casting.own.sourceEdits);
    members.ifAny("edits", casting.own.edits);
    members.ifAny("output", casting.output);
    members.finish();
}

void transfer(const Node& node, ClipRecipe& clip) {
    Members members(node);
    members.ifAny("name", clip.name);
    members.always("exported", clip.exported);
    members.required("performers", clip.performers);
    node.expect(!clip.performers.empty(), "a clip with a performer");
    members.ifAny("props", clip.props);
    members.ifAny("scene", clip.scene);
    members.ifAny("source_edits", clip.sourceEdits);
    members.ifAny("retarget", clip.retarget);
    members.ifAny("edits", clip.edits);
    members.ifAny("corrects_edited_take", clip.correctsEditedTake);
    members.ifAny("ignored_problems", clip.ignoredProblems);
    members.finish();
}

} // namespace understudy::stored
