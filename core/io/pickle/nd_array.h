#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// An array of NumPy or PyTorch: a strided view of bytes. Every failure is an Error that names the file and the array.
namespace understudy {

class DataStore;

/// The most that one array, or a file of them, may take in memory.
inline constexpr std::uint64_t arrayBytesLimit = std::uint64_t{4} << 30U;
inline constexpr std::size_t mostArrayAxes = 32;

enum class ElementKind : std::uint8_t {
    Float,
    BrainFloat, ///< PyTorch's bfloat16: the upper half of a float.
    Signed,
    Unsigned, ///< Booleans too.
    Bytes,
    Unicode,
    Object, ///< Python objects.
    Other,  ///< Records, complex numbers and dates.
};

struct ElementType {
    ElementKind kind = ElementKind::Other;
    std::size_t bytes = 0;
    bool bigEndian = false;
};

/// From NumPy's code for it, such as "f4" or "U12", and its byte order: '<', '>', '=' or '|'.
ElementType elementTypeOf(std::string_view code, char order);

using ArrayShape = std::vector<std::size_t>;
/// Gives an array's bytes, which may be unpacked only then. They last until another array's are asked for.
using ByteSource = std::function<std::string_view()>;

struct NdArray {
    DataStore* store = nullptr;
    std::string name; ///< Its key; empty for a file's only array.
    ElementType type;
    ArrayShape shape;
    ArrayShape strides; ///< In bytes, as is the offset.
    std::size_t offset = 0;
    ByteSource bytes;
    std::string_view className; ///< For an object that was skipped, in whose place this stands.

    std::size_t count() const;
    bool isNumbers() const { return type.kind <= ElementKind::Unsigned; }
    bool isText() const { return type.kind == ElementKind::Bytes || type.kind == ElementKind::Unicode; }
    bool isSkipped() const { return type.kind == ElementKind::Object; }
    /// For messages: "the array 'poses'", and "(601, 156)".
    std::string label() const;
    std::string shapeText() const;
};

/// With no gaps between its elements. In Fortran's order the first index runs fastest. Throws past the limit.
NdArray denseArray(DataStore& store, ElementType type, ArrayShape shape, bool fortranOrder, ByteSource bytes);

/// Views, as array[index] and array[begin:end] on one axis, and as numpy.moveaxis.
NdArray indexed(NdArray array, std::size_t axis, std::size_t index);
NdArray sliced(NdArray array, std::size_t axis, std::size_t begin, std::size_t end);
NdArray withAxisMoved(NdArray array, std::size_t from, std::size_t to);
/// Without the axes of length 1, but for the last `kept`.
NdArray squeezed(NdArray array, std::size_t kept = 0);
/// As numpy.stack. There is at least one.
NdArray stacked(std::vector<NdArray> arrays);

/// These give the elements with the last index running fastest.
std::vector<float> floatsOf(const NdArray& array);
std::vector<double> doublesOf(const NdArray& array);
/// For an array that must have this shape, and finite numbers within limits::magnitude.
std::vector<float> finiteFloats(const NdArray& array, const ArrayShape& shape);
/// Of an array that holds one number, one text, or `count` names.
double numberOf(const NdArray& array);
std::string textOf(const NdArray& array);
std::vector<std::string> textsOf(const NdArray& array, std::size_t count);

/// What to tell the user about an array that holds no numbers, to follow its label.
std::string whyNoNumbers(const NdArray& array);
[[noreturn]] void refuseArray(const NdArray& array, std::string_view cause);

} // namespace understudy
