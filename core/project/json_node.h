#pragma once

#include "core/base/diagnostics.h"
#include "core/math/transform.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

// Moves values between structs and JSON in either direction, so that a file's layout is described once.
namespace understudy::stored {

using Json = nlohmann::ordered_json;

struct Archive {
    std::filesystem::path file;
    std::filesystem::path folder;       ///< Absolute; what paths are relative to.
    Diagnostics* diagnostics = nullptr; ///< Given when reading, and null when writing.
};

/// One place in the JSON. Overload `transfer(Node, T&)` in this namespace for each type that is stored.
struct Node {
    Json& json;
    const Archive& archive;
    std::string place; ///< "takes[0].overrides", for messages.

    bool reading() const { return archive.diagnostics != nullptr; }

    void expect(bool holds, std::string_view what) const {
        if (!holds)
            throw Error({archive.file}, fmt::format("{} should be {}", place.empty() ? "a project" : place, what));
    }

    /// Reads the length of a list, or writes a list of `size`.
    std::size_t list(std::size_t size) const {
        if (!reading())
            json = Json::array_t(size);
        expect(json.is_array(), "a list");
        return json.size();
    }

    Node at(std::size_t index) const { return {json[index], archive, fmt::format("{}[{}]", place, index)}; }
};

/// The members of one JSON object. One that a file lacks keeps the value that it has.
class Members {
public:
    explicit Members(Node node) : node_(std::move(node)) {
        if (!node_.reading())
            node_.json = Json::object();
        node_.expect(node_.json.is_object(), "an object");
    }

    /// The member's node, which lasts until the next is asked for. Empty when a file that is read lacks it.
    std::optional<Node> find(std::string_view name) {
        const std::string key(name);
        known_.insert(key);
        if (node_.reading() && (!node_.json.contains(key) || node_.json[key].is_null()))
            return std::nullopt;
        return Node{node_.json[key], node_.archive, node_.place.empty() ? key : node_.place + "." + key};
    }

    template <class T>
    void always(std::string_view name, T&& value) {
        if (const std::optional<Node> member = find(name))
            transfer(*member, value);
    }

    template <class T>
    void required(std::string_view name, T&& value) {
        const std::optional<Node> member = find(name);
        node_.expect(member.has_value(), fmt::format("an object with \"{}\"", name));
        transfer(*member, value);
    }

    /// Left out of the file when it is a default `T`.
    template <class T>
    void ifAny(std::string_view name, T& value) {
        if (node_.reading() || !(value == T{}))
            always(name, value);
    }

    /// Warns of members that nobody asked for: a misspelt setting would otherwise be lost in silence.
    void finish() const {
        if (!node_.reading())
            return;
        for (const auto& member : node_.json.items())
            if (!known_.contains(member.key()))
                node_.archive.diagnostics->warn({node_.archive.file},
                                                fmt::format("unknown setting \"{}\" in {} is ignored", member.key(),
                                                            node_.place.empty() ? "the project" : node_.place));
    }

private:
    Node node_;
    std::set<std::string> known_;
};

inline void transfer(const Node& node, bool& value) {
    if (!node.reading())
        node.json = value;
    node.expect(node.json.is_boolean(), "true or false");
    value = node.json.get<bool>();
}

inline void transfer(const Node& node, std::string& value) {
    if (!node.reading())
        node.json = value;
    node.expect(node.json.is_string(), "text");
    value = node.json.get<std::string>();
}

template <class Number>
struct Bounded {
    Number& value;
    double least = 0;
    double most = 0;
};

template <class Number>
Bounded<Number> within(Number& value, double least, double most) {
    return {value, least, most};
}

template <class Number>
void transfer(const Node& node, const Bounded<Number>& number) {
    if (!node.reading()) {
        node.json = number.value;
        return;
    }
    node.expect(node.json.is_number(), "a number, without quotes");
    const auto value = node.json.get<double>();
    node.expect(!std::is_integral_v<Number> || value == std::floor(value), "a whole number");
    node.expect(value >= number.least && value <= number.most, fmt::format("from {} to {}", number.least, number.most));
    number.value = static_cast<Number>(value);
}

template <class Number>
requires std::is_arithmetic_v<Number>
void transfer(const Node& node, Number& value) {
    using Range = std::numeric_limits<std::conditional_t<std::is_same_v<Number, std::size_t>, std::uint32_t, Number>>;
    transfer(node, within(value, Range::lowest(), Range::max()));
}

template <class T>
void transfer(const Node& node, std::optional<T>& value) {
    if (!value)
        value.emplace();
    transfer(node, *value);
}

template <class T>
void transfer(const Node& node, std::vector<T>& values) {
    values.resize(node.list(values.size()));
    for (std::size_t i = 0; i < values.size(); ++i)
        transfer(node.at(i), values[i]);
}

inline void transferFloats(const Node& node, std::span<float> values) {
    node.expect(node.list(values.size()) == values.size(), fmt::format("a list of {} numbers", values.size()));
    for (std::size_t i = 0; i < values.size(); ++i)
        transfer(node.at(i), within(values[i], -1e9, 1e9));
}

inline void transfer(const Node& node, Vec2& value) {
    transferFloats(node, {value.data(), 2});
}

inline void transfer(const Node& node, Vec3& value) {
    transferFloats(node, {value.data(), 3});
}

/// Column by column.
inline void transfer(const Node& node, Mat4& value) {
    transferFloats(node, {value.data(), 16});
}

/// x, y, z, w.
inline void transfer(const Node& node, Quat& value) {
    transferFloats(node, {value.coeffs().data(), 4});
    node.expect(!node.reading() || std::abs(value.norm() - 1) < 0.01F, "a quaternion of length 1");
}

/// Returns the index among `names`, which it stores as that name.
template <class Names>
std::size_t transferChoice(const Node& node, std::size_t index, const Names& names) {
    std::string name(names[index]);
    transfer(node, name);
    const auto found = std::ranges::find(names, name);
    if (found == std::ranges::end(names))
        node.expect(false, fmt::format("one of {}", fmt::join(names, ", ")));
    return found - std::ranges::begin(names);
}

template <class Enum, class Names>
void transferEnum(const Node& node, Enum& value, const Names& names) {
    value = static_cast<Enum>(transferChoice(node, static_cast<std::size_t>(value), names));
}

} // namespace understudy::stored
