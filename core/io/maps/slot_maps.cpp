// bvhsdk's maps and HumanIK's definitions fill the same slots, which are MotionBuilder's.

#include "core/base/text.h"
#include "core/io/maps/map_formats.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <pugixml.hpp>

namespace understudy::maps {
namespace {

struct Slot {
    std::string key; ///< A plainKey.
    std::string joint;
    std::size_t line = 0;
};

const std::map<std::string, Role, std::less<>>& slotRoles() {
    static const auto roles = [] {
        using enum Role;
        std::map<std::string, Role, std::less<>> all{{"hips", Hips}, {"neck", Neck}, {"head", Head}};
        const std::map<std::string, Role> limbs{
            {"upleg", LeftUpperLeg},    {"leg", LeftLowerLeg}, {"foot", LeftFoot},        {"toebase", LeftToes},
            {"shoulder", LeftShoulder}, {"arm", LeftUpperArm}, {"forearm", LeftLowerArm}, {"hand", LeftHand}};
        const std::map<std::string, Role> fingers{{"handthumb", LeftThumbMetacarpal},
                                                  {"handindex", LeftIndexProximal},
                                                  {"handmiddle", LeftMiddleProximal},
                                                  {"handring", LeftRingProximal},
                                                  {"handpinky", LeftLittleProximal}};
        for (const Side side : allOf<Side>()) {
            const std::string prefix = side == Side::Left ? "left" : "right";
            for (const auto& [name, role] : limbs)
                all[prefix + name] = onSide(role, side);
            for (const auto& [name, base] : fingers) {
                all[prefix + name] = onSide(base, side);
                for (int i = 0; i < 3; ++i)
                    all[prefix + name + std::to_string(i + 1)] = onSide(Role(static_cast<int>(base) + i), side);
            }
        }
        return all;
    }();
    return roles;
}

/// 0 for "spine", 3 for "spine3".
std::optional<std::int64_t> spineNumber(std::string_view key) {
    if (!key.starts_with("spine"))
        return std::nullopt;
    return key == "spine" ? 0 : parseInteger(key.substr(5));
}

/// bvhsdk's slots that no role stands for. Their joints follow the hierarchy.
bool isSlotWithoutRole(std::string_view key) {
    return key == "root" || key == "neck1" || key == "neckup" || key == "leftforefoot" || key == "rightforefoot";
}

/// Up to ten spine slots, some naming the same joint, share three roles: the lowest, the middle and the highest.
void addSpine(MappingTable& table, std::vector<Slot> slots, const Reading& reading) {
    std::ranges::stable_sort(slots, {}, [](const Slot& slot) { return spineNumber(slot.key).value_or(0); });
    std::erase_if(slots,
                  [&](const Slot& slot) { return std::ranges::count(table.rows, slot.joint, &MappingRow::joint); });
    slots.erase(
        std::unique(slots.begin(), slots.end(), [](const Slot& a, const Slot& b) { return a.joint == b.joint; }),
        slots.end());
    if (slots.empty())
        return;
    const std::size_t count = slots.size();
    const Slot none{.line = slots.back().line};
    const auto add = [&](Role role, const Slot& slot) { addRow(table, {role, slot.joint, {}, slot.line}, reading); };
    add(Role::Spine, slots.front());
    if (!std::ranges::count(table.rows, Role::Chest, &MappingRow::role))
        add(Role::Chest, count > 1 ? slots[count / 2] : none);
    if (!std::ranges::count(table.rows, Role::UpperChest, &MappingRow::role))
        add(Role::UpperChest, count > 2 ? slots.back() : none);
}

/// Returns the slots that it does not know.
std::vector<Slot> addSlots(MappingTable& table, const std::vector<Slot>& slots, const Reading& reading) {
    std::vector<Slot> spine;
    std::vector<Slot> unknown;
    for (const Slot& slot : slots) {
        const auto known = slotRoles().find(slot.key);
        const std::optional<Role> role = known != slotRoles().end() ? known->second : roleSpelled(slot.key);
        if (spineNumber(slot.key) && !slot.joint.empty())
            spine.push_back(slot);
        else if (role && role != Role::Spine)
            addRow(table, {*role, slot.joint, {}, slot.line}, reading);
        else if (!slot.joint.empty() && !isSlotWithoutRole(slot.key))
            unknown.push_back(slot);
    }
    addSpine(table, std::move(spine), reading);
    std::ranges::stable_sort(table.rows, {}, &MappingRow::line);
    return unknown;
}

/// Turns offsets into line numbers, for offsets that only grow.
class LineCounter {
public:
    explicit LineCounter(std::string_view text) : text_(text), lines_(text) {}

    std::size_t lineAt(std::ptrdiff_t offset) {
        while (lines_.rest().data() - text_.data() <= offset && lines_.next())
            ++line_;
        return line_;
    }

private:
    std::string_view text_;
    LineReader lines_;
    std::size_t line_ = 0;
};

} // namespace

bool isSlotList(const std::vector<CsvRow>& rows) {
    int slots = 0;
    int roles = 0;
    for (const CsvRow& row : rows) {
        if (std::ranges::count(row.cells, "bodyparts", plainKey) +
            std::ranges::count(row.cells, "bodypartintern", plainKey))
            return false;
        const std::string key = plainKey(row.cell(0));
        if (key == "chains" && row.cells.size() == 1)
            return false;
        // "LeftArm" is more often a joint's name; bvhsdk spells the slot "left arm".
        const bool spaced = row.cell(0).find(' ') != std::string_view::npos;
        const bool slot = roleSpelled(key) || (spaced && slotRoles().contains(key));
        slots += slot ? 1 : 0;
        roles += roleSpelled(row.cell(1)) ? 1 : 0;
    }
    return slots > 0 && slots >= roles;
}

MappingTable parseSlotList(const std::vector<CsvRow>& rows, const Reading& reading) {
    std::vector<Slot> slots;
    for (const CsvRow& row : rows) {
        if (row.cell(0).find_first_of(",;\t") != std::string_view::npos && row.cells.size() == 1 && !slots.empty())
            throw Error({reading.file, row.line}, "this row has another separator than the rest; use one throughout");
        // bvhsdk has no way to say that a role has no joint, so an empty slot is left to be found.
        if (!row.cell(1).empty())
            slots.push_back({plainKey(row.cell(0)), row.cells[1], row.line});
    }
    MappingTable table;
    for (const Slot& slot : addSlots(table, slots, reading))
        reading.diagnostics.warn({reading.file, slot.line},
                                 fmt::format("{} is not a slot, so the row is ignored", excerpt(slot.key)));
    if (table.rows.empty())
        throw Error({reading.file}, "no slot of this map names a joint; expected rows such as 'left arm,LeftArm'");
    return table;
}

MappingTable parseHumanIk(std::string_view text, const Reading& reading) {
    LineCounter lines(text);
    pugi::xml_document document;
    const auto result = document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result)
        throw Error({reading.file, lines.lineAt(result.offset)}, fmt::format("damaged XML: {}", result.description()));
    std::vector<Slot> slots;
    for (const pugi::xml_node item : document.child("config_root").child("match_list").children("item"))
        slots.push_back({plainKey(item.attribute("key").value()),
                         validUtf8(std::string(trimmed(item.attribute("value").value()))),
                         lines.lineAt(item.offset_debug())});
    MappingTable table;
    addSlots(table, slots, reading); // Its other slots, for rolls, props and toes, have no role.
    if (std::ranges::all_of(table.rows, &std::string::empty, &MappingRow::joint))
        throw Error({reading.file}, "this XML names no joint: expected a HumanIK definition, with config_root, "
                                    "match_list and items that have a key and a value");
    return table;
}

} // namespace understudy::maps
