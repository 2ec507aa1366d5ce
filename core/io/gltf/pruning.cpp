#include "core/io/gltf/pruning.h"

#include "core/io/gltf/buffers.h"

namespace understudy::gltf {
namespace {

/// The extensions that name no accessor, and no view but under the key "bufferView".
bool isUnderstood(const std::string& extension) {
    constexpr std::array<std::string_view, 9> starts{
        "KHR_materials_",        "KHR_texture_",          "EXT_texture_", "KHR_lights_", "KHR_xmp", "VRM",
        "KHR_mesh_quantization", "KHR_animation_pointer", "KHR_draco_"};
    return std::ranges::any_of(starts, [&](std::string_view start) { return extension.starts_with(start); });
}

void collectMember(Json& object, const char* key, std::vector<Json*>& uses) {
    if (const auto found = object.find(key); found != object.end())
        uses.push_back(&*found);
}

/// The items of a member that is a list or an object; none when there is no such member.
std::vector<Json*> itemsOfMember(Json& object, const char* key) {
    std::vector<Json*> items;
    if (const auto found = object.find(key); found != object.end())
        for (Json& item : *found)
            items.push_back(&item);
    return items;
}

std::vector<Json*> usesOfAccessors(Json& root) {
    std::vector<Json*> uses;
    for (Json* mesh : itemsOfMember(root, "meshes"))
        for (Json* primitive : itemsOfMember(*mesh, "primitives")) {
            collectMember(*primitive, "indices", uses);
            std::ranges::copy(itemsOfMember(*primitive, "attributes"), std::back_inserter(uses));
            for (Json* target : itemsOfMember(*primitive, "targets"))
                for (Json& attribute : *target)
                    if (attribute.is_number_unsigned()) // Old VRM files have names and -1 among them.
                        uses.push_back(&attribute);
        }
    for (Json* skin : itemsOfMember(root, "skins"))
        collectMember(*skin, "inverseBindMatrices", uses);
    for (Json* animation : itemsOfMember(root, "animations"))
        for (Json* sampler : itemsOfMember(*animation, "samplers")) {
            collectMember(*sampler, "input", uses);
            collectMember(*sampler, "output", uses);
        }
    return uses;
}

std::vector<Json*> usesOfViews(Json& root) {
    std::vector<Json*> uses;
    for (std::vector<Json*> pending{&root}; !pending.empty();) {
        Json& json = *pending.back();
        pending.pop_back();
        for (auto item = json.begin(); item != json.end(); ++item) {
            if (json.is_object() && item.key() == "bufferView" && item->is_number_unsigned())
                uses.push_back(&*item);
            else if (item->is_structured() && !(json.is_object() && item.key() == "extras"))
                pending.push_back(&*item);
        }
    }
    return uses;
}

/// Removes the candidates that none of `uses` names from a list, renumbers the uses, and returns what it removed.
Json removeUnused(Json& list, std::set<std::size_t> candidates, const std::vector<Json*>& uses) {
    for (const Json* use : uses)
        candidates.erase(use->get<std::size_t>());
    const std::vector<std::size_t> gone(candidates.begin(), candidates.end());
    for (Json* use : uses)
        *use = use->get<std::size_t>() - (std::ranges::lower_bound(gone, use->get<std::size_t>()) - gone.begin());
    Json kept = Json::array();
    Json removed = Json::array();
    for (std::size_t i = 0; i < list.size(); ++i)
        (candidates.contains(i) ? removed : kept).push_back(std::move(list[i]));
    list = std::move(kept);
    return removed;
}

void packViews(Document& document) {
    std::string packed;
    for (Json& view : document.json["bufferViews"]) {
        const std::size_t start = view.value("byteOffset", std::size_t{0});
        if (start > document.binary.size())
            throw Error({document.file}, "a view starts past its buffer; export the file again");
        packed.resize((packed.size() + 3) / 4 * 4 + start % 4); // Its accessors stay as aligned as they were.
        view["byteOffset"] = packed.size();
        packed.append(document.binary, start, view.at("byteLength").get<std::size_t>());
    }
    document.binary = std::move(packed);
    document.json["buffers"][0]["byteLength"] = document.binary.size();
}

} // namespace

void pruneAccessors(Document& document, std::set<std::size_t> candidates) {
    Json& root = document.json;
    for (const Json& extension : member(root, "extensionsUsed"))
        if (!isUnderstood(extension))
            return;
    if (!root.contains("accessors") || !root.contains("bufferViews"))
        return;
    Json removed = removeUnused(root["accessors"], std::move(candidates), usesOfAccessors(root));
    std::set<std::size_t> views;
    for (const Json* use : usesOfViews(removed))
        views.insert(use->get<std::size_t>());
    removeUnused(root["bufferViews"], std::move(views), usesOfViews(root));
    packViews(document);
    if (root["bufferViews"].empty()) // glTF allows no empty list.
        for (const char* list : {"bufferViews", "buffers"})
            root.erase(list);
    if (root["accessors"].empty())
        root.erase("accessors");
}

} // namespace understudy::gltf
