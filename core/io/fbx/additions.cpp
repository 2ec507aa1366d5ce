#include "core/io/fbx/additions.h"

#include "core/base/text.h"

namespace understudy::fbx {

void countObjects(const Document& document, ObjectCounts& counts) {
    for (const Record& object : document.root["Objects"].children)
        ++counts[object.name];
}

void recountDefinitions(Document& document, ObjectCounts counts) {
    ++counts["GlobalSettings"];
    countObjects(document, counts);
    int total = 0;
    for (const auto& [type, count] : counts)
        total += count;

    std::vector<Record>& sections = document.root.children;
    if (document.root.find("Definitions") == nullptr)
        sections.insert(std::ranges::find(sections, "Objects", &Record::name),
                        withChildren(record("Definitions"), record("Version", 100)));
    Record& definitions = document.root.findOrAdd("Definitions");
    definitions.findOrAdd("Count").values = {total};
    std::erase_if(definitions.children,
                  [&](const Record& one) { return one.name == "ObjectType" && !counts.contains(one.value().bytes); });
    for (const auto& [type, count] : counts) {
        const auto isOfType = [&name = type](const Record& one) { return one.value().bytes == name; };
        auto entry = std::ranges::find_if(definitions.children, isOfType);
        if (entry == definitions.children.end())
            entry = definitions.children.insert(entry, record("ObjectType", type));
        entry->findOrAdd("Count").values = {count};
    }
}

Record intProperty(std::string_view name, int value) {
    return record("P", name, "int", "Integer", "", value);
}

Record enumProperty(std::string_view name, int value) {
    return record("P", name, "enum", "", "", value);
}

Record boolProperty(std::string_view name, bool value, std::string_view flags) {
    return record("P", name, "bool", "", flags, value ? 1 : 0);
}

Record doubleProperty(std::string_view name, double value) {
    return record("P", name, "double", "Number", "", value);
}

Record timeProperty(std::string_view name, std::int64_t ticks) {
    return record("P", name, "KTime", "Time", "", ticks);
}

Record textProperty(std::string_view name, std::string_view text) {
    return record("P", name, "KString", "", "", text);
}

Record userText(std::string_view name, std::string_view text) {
    return record("P", name, "KString", "", "U", text);
}

Record numberProperty(std::string_view name, double value, std::string_view flags) {
    return record("P", name, "Number", "", flags, value);
}

Record vectorProperty(std::string_view name, std::string_view type, const Vec3& value) {
    return record("P", name, type, "", "A", double{value.x()}, double{value.y()}, double{value.z()});
}

void setProperty(Record& owner, Record property) {
    std::vector<Record>& list = owner.findOrAdd("Properties70").children;
    const auto same =
        std::ranges::find_if(list, [&](const Record& one) { return one.value().bytes == property.value().bytes; });
    if (same == list.end())
        list.push_back(std::move(property));
    else
        *same = std::move(property);
}

std::string writableName(const std::string& name) {
    std::string text = validUtf8(name);
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' '; }, '_');
    return text;
}

ObjectId Additions::addRecord(const ObjectKind& kind, const std::string& name, Record body) {
    Record& object = objects_.emplace_back(
        record(kind.type, nextId_, writableName(name).append(classSeparator).append(kind.className), kind.subtype));
    object.children = std::move(body.children);
    object.braced = true;
    return nextId_++;
}

void Additions::connect(ObjectId source, ObjectId destination) {
    connections_.push_back(record("C", "OO", source, destination));
}

void Additions::connect(ObjectId source, ObjectId destination, std::string_view property) {
    connections_.push_back(record("C", "OP", source, destination, property));
}

void Additions::addProperty(ObjectId owner, Record property) {
    properties_.emplace_back(owner, std::move(property));
}

void Additions::moveInto(Document& document) && {
    std::ranges::move(connections_, std::back_inserter(document.root.findOrAdd("Connections").children));
    std::vector<Record>& objects = document.root.findOrAdd("Objects").children;
    for (auto& [owner, property] : properties_) {
        const auto found = std::ranges::find(objects, owner, [](const Record& one) { return one.value().integer; });
        assert(found != objects.end());
        setProperty(*found, std::move(property));
    }
    std::ranges::move(objects_, std::back_inserter(objects));
    recountDefinitions(document);
}

void removeObjects(Document& document, std::vector<ObjectId> ids) {
    std::ranges::sort(ids);
    const auto goes = [&](const Value& id) {
        return id.type != Type::Text && std::ranges::binary_search(ids, id.integer);
    };
    std::erase_if(document.root.findOrAdd("Objects").children, [&](const Record& one) { return goes(one.value()); });
    std::erase_if(document.root.findOrAdd("Connections").children,
                  [&](const Record& one) { return std::ranges::any_of(one.values, goes); });
}

} // namespace understudy::fbx
