#pragma once

#include "core/io/fbx/record.h"
#include "core/math/affine.h"

#include <optional>

// An FBX file's meaning: objects with properties, and connections from a source to a destination.
namespace understudy::fbx {

using ObjectId = std::int64_t;
/// The destination of the topmost nodes. No record stands for it.
inline constexpr ObjectId sceneRootId = 0;

/// A property's record holds its name, its type, a label and flags, and from here on its value.
inline constexpr std::size_t propertyValueIndex = 4;

/// The properties of a record, over those of its type's template.
class Properties {
public:
    Properties() = default;
    explicit Properties(const Record& owner, const Record* defaults = nullptr);

    /// Null when there is none.
    const Record* find(std::string_view name) const;
    double number(std::string_view name, double otherwise) const;
    std::int64_t integer(std::string_view name, std::int64_t otherwise) const;
    Vec3 vector(std::string_view name, const Vec3& otherwise) const;

private:
    std::array<const Record*, 2> lists_{};
};

/// True for the property of one real number that a user added.
bool isCustomNumber(const Record& property);

struct Object;

struct Link {
    const Object* object = nullptr;
    std::string_view property; ///< Of the destination; empty when the link is to the object itself.
};

struct Object {
    ObjectId id = 0;
    const Record* record = nullptr;
    std::string name;         ///< UTF-8, without its class.
    std::string_view subtype; ///< "LimbNode", "Cluster".
    Properties properties;
    std::vector<Link> sources; ///< In the order of the file's connections.
    std::vector<Link> destinations;

    bool is(std::string_view type, std::string_view ofSubtype = {}) const {
        return record->name == type && (ofSubtype.empty() || subtype == ofSubtype);
    }
    /// The sources of this type, and of this subtype if one is given.
    std::vector<const Object*> sourcesOf(std::string_view type, std::string_view ofSubtype = {}) const;
};

/// An index of a document, which outlives it and does not change meanwhile.
class ObjectGraph {
public:
    explicit ObjectGraph(const Document& document);
    ObjectGraph(const ObjectGraph&) = delete;
    ObjectGraph& operator=(const ObjectGraph&) = delete;

    const Document& document() const { return document_; }
    const Object& root() const { return objects_.front(); }
    /// In the file's order.
    std::vector<const Object*> all(std::string_view type, std::string_view ofSubtype = {}) const;
    Properties settings() const { return Properties(document_.root["GlobalSettings"]); }
    /// The start of the longest run of ids that are not in use.
    ObjectId firstFreeId() const;

    double ticksPerSecond() const;
    /// From the file's units and axes.
    Affine toCore() const;

private:
    const Document& document_;
    std::vector<Object> objects_;
};

/// An array of 16 numbers, column by column. Empty for any other.
std::optional<Affine> matrixOf(const Record& record);

} // namespace understudy::fbx
