#pragma once

#include "core/io/fbx/objects.h"

#include <map>

// Making objects, and putting them into a document or taking them out.
namespace understudy::fbx {

/// Each makes the record of one property, with the type that Autodesk's writer gives it.
Record intProperty(std::string_view name, int value);
Record enumProperty(std::string_view name, int value);
Record boolProperty(std::string_view name, bool value, std::string_view flags = "");
Record doubleProperty(std::string_view name, double value);
Record timeProperty(std::string_view name, std::int64_t ticks);
Record textProperty(std::string_view name, std::string_view text);
/// Text that a user added.
Record userText(std::string_view name, std::string_view text);
/// A number that can be animated. The flag U marks one that a user added.
Record numberProperty(std::string_view name, double value, std::string_view flags = "A");
Record vectorProperty(std::string_view name, std::string_view type, const Vec3& value);

template <class... Records>
Record propertyList(Records&&... properties) {
    return withChildren(record("Properties70"), std::forward<Records>(properties)...);
}

/// Replaces the owner's property of that name, or adds it.
void setProperty(Record& owner, Record property);

/// `name` as UTF-8 and without control characters, which would cut it short.
std::string writableName(const std::string& name);

struct ObjectKind {
    std::string_view type;      ///< The name of its record.
    std::string_view className; ///< What follows its own name.
    std::string_view subtype;
};

/// New objects and their connections.
class Additions {
public:
    explicit Additions(ObjectId firstId) : nextId_(firstId) {}

    template <class... Records>
    ObjectId add(const ObjectKind& kind, const std::string& name, Records&&... children) {
        return addRecord(kind, name, withChildren({}, std::forward<Records>(children)...));
    }
    /// The same, with the children of `body`.
    ObjectId addRecord(const ObjectKind& kind, const std::string& name, Record body);

    void connect(ObjectId source, ObjectId destination);
    void connect(ObjectId source, ObjectId destination, std::string_view property);
    /// Gives a property to an object that the document has already.
    void addProperty(ObjectId owner, Record property);

    /// No graph of the document may be used afterwards.
    void moveInto(Document& document) &&;

private:
    ObjectId nextId_;
    std::vector<Record> objects_;
    std::vector<Record> connections_;
    std::vector<std::pair<ObjectId, Record>> properties_;
};

/// By type.
using ObjectCounts = std::map<std::string, int>;
void countObjects(const Document& document, ObjectCounts& counts);
/// Counts the document's objects, with `counts` more. Autodesk's reader passes over those of a type that is not
/// counted.
void recountDefinitions(Document& document, ObjectCounts counts = {});

/// Takes objects out, with their connections. No graph of the document may be used afterwards.
void removeObjects(Document& document, std::vector<ObjectId> ids);

} // namespace understudy::fbx
