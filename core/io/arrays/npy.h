#pragma once

#include "core/base/error.h"

#include <cstdint>
#include <vector>

// NumPy's .npy format, versions 1 to 3: a header that is a Python literal, then the elements.
namespace understudy {

enum class ElementKind : std::uint8_t {
    Float,
    Signed,
    Unsigned, ///< Booleans too.
    Bytes,
    Unicode,
    Pickled, ///< Python objects. Reading them would run whatever code the file names, so they are never read.
    Other,   ///< Records, complex numbers and dates.
};

struct ArrayHeader {
    std::string name; ///< Its key in an .npz; empty for the array of an .npy.
    ElementKind kind = ElementKind::Other;
    std::size_t elementBytes = 0;
    bool bigEndian = false;
    bool fortranOrder = false; ///< The first index runs fastest, in place of the last.
    std::vector<std::size_t> shape;
    std::size_t headerBytes = 0;

    std::size_t count() const;
    bool isNumbers() const { return kind <= ElementKind::Unsigned; }
    bool isText() const { return kind == ElementKind::Bytes || kind == ElementKind::Unicode; }
    /// For messages: "the array 'poses'", and "(601, 156)".
    std::string label() const;
    std::string shapeText() const;
};

/// The most that one array, or a file of them, may take in memory.
inline constexpr std::uint64_t arrayBytesLimit = std::uint64_t{4} << 30U;
/// NumPy itself refuses longer headers than 10,000 bytes.
inline constexpr std::size_t npyHeaderLimit = 16384;

bool isNpy(std::string_view bytes);

/// From the first npyHeaderLimit bytes or more. Throws Error for a broken header, or an array past the limit.
ArrayHeader parseNpyHeader(std::string_view start, std::string name, const Location& where);

/// These take all of the elements' bytes, and give the elements with the last index running fastest.
std::vector<float> decodeFloats(const ArrayHeader& header, std::string_view data);
std::vector<std::string> decodeTexts(const ArrayHeader& header, std::string_view data);
double decodeFirstNumber(const ArrayHeader& header, std::string_view data);

} // namespace understudy
