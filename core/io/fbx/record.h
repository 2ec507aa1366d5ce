#pragma once

#include "core/base/limits.h"

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// An FBX file's syntax: a tree of named records, each with a list of typed values.
namespace understudy::fbx {

/// docs/reference/limits.md lists these for users.
inline constexpr int deepestRecord = 64;
/// Records and their values together, an array counting as one.
inline constexpr std::size_t mostItems = 30'000'000;
/// All of a file's arrays, once inflated.
inline constexpr std::uint64_t mostArrayBytes = 8192 * limits::mebibyte;
inline constexpr int oldestVersion = 6000;

/// The letters are those of the binary form.
enum class Type : char {
    Byte = 'C',
    Short = 'Y',
    Int = 'I',
    Long = 'L',
    Float = 'F',
    Double = 'D',
    Text = 'S',
    Raw = 'R',
    Bools = 'b',
    Bytes = 'c',
    Ints = 'i',
    Longs = 'l',
    Floats = 'f',
    Doubles = 'd'
};

/// The bytes of a number or of an array's element; 0 for text, raw data and a letter that is no type.
std::size_t sizeOfElement(Type type);

constexpr bool isArray(Type type) {
    return static_cast<char>(type) >= 'a';
}

struct Value {
    Type type = Type::Int;
    bool deflated = false;    ///< An array's bytes are a zlib stream.
    std::uint32_t count = 0;  ///< Of an array's elements.
    std::int64_t integer = 0; ///< Any number has both forms.
    double real = 0;
    std::string bytes; ///< Text, raw data or an array's elements.

    Value() = default;
    Value(int number) : integer(number), real(number) {}
    Value(std::int64_t number) : type(Type::Long), integer(number), real(static_cast<double>(number)) {}
    Value(double number);
    Value(std::string_view text) : type(Type::Text), bytes(text) {}
    Value(const std::string& text) : type(Type::Text), bytes(text) {}
    Value(const char* text) : type(Type::Text), bytes(text) {}

    /// The same value under another letter.
    Value as(Type other) &&;
};

/// An array, deflated when it is long. `Number` is int32, int64, float or double.
template <class Number>
Value arrayValue(const std::vector<Number>& numbers);

/// An array's elements, of whatever type they are stored as; none for any other value. Throws Error.
template <class Number>
std::vector<Number> numbersOf(const Value& array);

struct Record {
    std::string name;
    std::vector<Value> values;
    std::vector<Record> children;
    bool braced = false; ///< It has a list of children, even if that is empty.

    /// The first child of that name; null when there is none.
    Record* find(std::string_view child);
    /// The same, but an empty record when there is none.
    const Record& operator[](std::string_view child) const;
    /// The same, but added when there is none.
    Record& findOrAdd(std::string_view child);
    /// Zero or empty text past the end.
    const Value& value(std::size_t index = 0) const;
};

/// A record of these values. Unlike a braced list, this moves them.
template <class... Values>
Record record(std::string_view name, Values&&... values) {
    Record made{std::string(name)};
    (made.values.emplace_back(std::forward<Values>(values)), ...);
    return made;
}

/// `head` with these children after those that it has.
template <class... Records>
Record withChildren(Record head, Records&&... children) {
    head.braced = true;
    (head.children.push_back(std::forward<Records>(children)), ...);
    return head;
}

struct Document {
    std::filesystem::path file;
    int version = 7400;
    Record root;
    /// Of a binary file: the bytes that follow its records, which Autodesk's reader checks against CreationTime.
    std::string seal;
};

/// Reads the binary form or the text form, which gets the types and names that the binary form would have. A file of
/// version 6 comes back as one of version 7. Throws Error, naming `file`.
Document parseDocument(std::string_view bytes, const std::filesystem::path& file);

/// The binary form. Throws Error when it would be too large for its version.
std::string toBinary(Document document);

/// In the binary form an object's name comes before its class, with this between them.
inline constexpr std::string_view classSeparator{"\0\1", 2};

} // namespace understudy::fbx
