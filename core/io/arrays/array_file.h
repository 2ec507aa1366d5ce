#pragma once

#include "core/io/arrays/npy.h"

#include <memory>
#include <optional>

struct zip;

namespace understudy {

/// The arrays of an .npy or an .npz, which are told apart by content. Only the headers are read at first.
/// Every failure is an Error that names the file and the array.
class ArrayFile {
public:
    using Shape = std::vector<std::size_t>;
    using Names = std::initializer_list<std::string_view>;

    /// `bytes` outlive it.
    ArrayFile(std::string_view bytes, std::filesystem::path file);

    const Location& where() const { return where_; }
    const std::vector<ArrayHeader>& arrays() const { return arrays_; }

    /// The first of these names that is there and is not pickled, in any case; else null.
    const ArrayHeader* find(Names names) const;
    const ArrayHeader& require(std::string_view name) const;

    std::vector<float> floats(const ArrayHeader& array) const;
    /// The same for an array that must have this shape, and finite numbers within limits::magnitude.
    std::vector<float> finiteFloats(const ArrayHeader& array, const Shape& shape) const;
    /// Of an array that holds one number, or one text.
    double number(const ArrayHeader& array) const;
    std::string text(const ArrayHeader& array) const;
    /// Of an array that holds `count` names.
    std::vector<std::string> texts(const ArrayHeader& array, std::size_t count) const;

    /// Seconds, from whichever array gives a frame rate or a frame time.
    std::optional<double> frameTime() const;
    /// Throws unless a clip of this size is within the limits, and not empty.
    void checkSize(const ArrayHeader& array, std::size_t frames, std::size_t joints) const;

    [[noreturn]] void refuse(const ArrayHeader& array, std::string_view cause) const;

private:
    /// The first `most` bytes of a member, or all that it has.
    std::string inflate(std::uint64_t member, std::size_t most) const;
    /// `storage` holds them if they had to be unpacked.
    std::string_view elements(const ArrayHeader& array, std::string& storage) const;

    std::string_view bytes_;
    Location where_;
    std::shared_ptr<zip> zip_; ///< Null for an .npy.
    std::vector<ArrayHeader> arrays_;
    std::vector<std::uint64_t> members_; ///< Each array's index in the zip.
};

} // namespace understudy
