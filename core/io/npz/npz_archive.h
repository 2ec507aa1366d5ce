#pragma once

#include "core/base/atomic_file.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct zip_source;

namespace understudy {

/// NumPy arrays in an uncompressed zip of any size, as numpy.savez writes them. The same arrays give the same bytes.
class NpzArchive {
public:
    using Shape = std::vector<std::size_t>;

    explicit NpzArchive(const std::filesystem::path& file);

    void add(std::string_view name, std::span<const float> values, const Shape& shape);
    void add(std::string_view name, std::span<const std::int32_t> values);
    void add(std::string_view name, double value);
    void add(std::string_view name, std::int32_t value);
    void addFlags(std::string_view name, std::span<const std::uint8_t> values, const Shape& shape);
    /// As fixed-width Unicode, which needs no pickle.
    void addText(std::string_view name, const std::vector<std::string>& texts, const Shape& shape);

    void commit();

private:
    void addArray(std::string_view name, std::string_view type, const Shape& shape, std::span<const std::byte> data);

    AtomicFile file_;
    std::shared_ptr<zip_source> zip_; ///< In memory, since a zip is written with seeks and `file_` may be a pipe.
};

} // namespace understudy
