#include "core/io/arrays/array_file.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <zip.h>

namespace understudy {
namespace {

constexpr zip_int64_t mostArrays = 10'000;

std::shared_ptr<zip_t> openZip(std::string_view bytes, const Location& where) {
    if (bytes.starts_with('\x80'))
        throw Error(where, "this is a Python pickle, which is never read, as that can run code; load it in Python if "
                           "you trust it, and save its numbers with numpy.save");
    if (!bytes.starts_with("PK"))
        throw Error(where, "this is no NumPy file: it starts neither as an .npy nor as the zip of an .npz");
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
    zip_t* const archive = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (archive != nullptr)
        return {archive, zip_discard};
    zip_source_free(source);
    throw Error(where, fmt::format("the .npz is damaged or cut short ({})", cause));
}

} // namespace

ArrayFile::ArrayFile(std::string_view bytes, std::filesystem::path file) : bytes_(bytes), where_{std::move(file)} {
    if (isNpy(bytes)) {
        arrays_.push_back(parseNpyHeader(bytes, "", where_));
        return;
    }
    zip_ = openZip(bytes, where_);
    const zip_int64_t count = zip_get_num_entries(zip_.get(), 0);
    if (count > mostArrays)
        throw Error(where_, fmt::format("it has {} members, and the limit is {}", count, mostArrays));
    for (std::uint64_t member = 0; member < static_cast<std::uint64_t>(count); ++member) {
        const char* const path = zip_get_name(zip_.get(), member, ZIP_FL_ENC_GUESS);
        const std::string_view name = path == nullptr ? "" : path;
        if (!name.ends_with(".npy") || name.starts_with("__MACOSX/"))
            continue;
        arrays_.push_back(
            parseNpyHeader(inflate(member, npyHeaderLimit), std::string(name.substr(0, name.size() - 4)), where_));
        members_.push_back(member);
    }
}

std::string ArrayFile::inflate(std::uint64_t member, std::size_t most) const {
    const auto damaged = [&](const char* cause) {
        const char* const name = zip_get_name(zip_.get(), member, ZIP_FL_ENC_GUESS);
        return Error(where_, fmt::format("{} cannot be unpacked ({})", excerpt(name == nullptr ? "" : name), cause));
    };
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> stream(zip_fopen_index(zip_.get(), member, 0), zip_fclose);
    if (!stream)
        throw damaged(zip_strerror(zip_.get()));
    // Memory follows the bytes that come, never a size that the file claims.
    std::string bytes;
    bytes.reserve(std::min(most, bytes_.size()));
    while (bytes.size() < most) {
        const std::size_t had = bytes.size();
        bytes.resize(had + std::min<std::size_t>(most - had, limits::mebibyte));
        const zip_int64_t got = zip_fread(stream.get(), &bytes[had], bytes.size() - had);
        if (got < 0)
            throw damaged(zip_file_strerror(stream.get()));
        bytes.resize(had + static_cast<std::size_t>(got));
        if (got == 0)
            break;
    }
    return bytes;
}

std::string_view ArrayFile::elements(const ArrayHeader& array, std::string& storage) const {
    const std::size_t size = array.count() * array.elementBytes;
    if (zip_) // Asking for a byte more takes libzip to the end, where it checks the checksum.
        storage = inflate(members_[&array - arrays_.data()], array.headerBytes + size + 1);
    const std::string_view all = zip_ ? std::string_view(storage) : bytes_;
    const std::size_t present = all.size() - std::min(all.size(), array.headerBytes);
    if (present < size)
        refuse(array, fmt::format("is cut short: the shape {} needs {} bytes, and there are {}", array.shapeText(),
                                  size, present));
    return all.substr(all.size() - present, size);
}

const ArrayHeader* ArrayFile::find(Names names) const {
    for (const std::string_view name : names)
        for (const ArrayHeader& array : arrays_)
            if (array.kind != ElementKind::Pickled && equalsIgnoringCase(array.name, name))
                return &array;
    return nullptr;
}

const ArrayHeader& ArrayFile::require(std::string_view name) const {
    if (const ArrayHeader* array = find({name}))
        return *array;
    throw Error(where_, fmt::format("it lacks the array {}, or has it only as a pickle", excerpt(name)));
}

std::vector<float> ArrayFile::floats(const ArrayHeader& array) const {
    if (!array.isNumbers())
        refuse(array, "should hold plain numbers");
    std::string storage;
    return decodeFloats(array, elements(array, storage));
}

std::vector<float> ArrayFile::finiteFloats(const ArrayHeader& array, const Shape& shape) const {
    if (array.shape != shape)
        refuse(array, fmt::format("has the shape {}, where {} was expected", array.shapeText(),
                                  ArrayHeader{.shape = shape}.shapeText()));
    std::vector<float> values = floats(array);
    const auto bad = std::ranges::find_if(values, [](float value) { return !(std::abs(value) <= limits::magnitude); });
    if (bad != values.end())
        refuse(array, fmt::format("has {} in row {}, counted from 0, where a finite number was expected", *bad,
                                  (bad - values.begin()) / (shape.empty() ? 1 : values.size() / shape.front())));
    return values;
}

double ArrayFile::number(const ArrayHeader& array) const {
    if (!array.isNumbers() || array.count() != 1)
        refuse(array, "should be one number");
    std::string storage;
    return decodeFirstNumber(array, elements(array, storage));
}

std::string ArrayFile::text(const ArrayHeader& array) const {
    return texts(array, 1).front();
}

std::vector<std::string> ArrayFile::texts(const ArrayHeader& array, std::size_t count) const {
    if (!array.isText() || array.count() != count)
        refuse(array, fmt::format("should be {} of text, and has the shape {}",
                                  count == 1 ? "one piece" : fmt::format("{} pieces", count), array.shapeText()));
    std::string storage;
    std::vector<std::string> texts = decodeTexts(array, elements(array, storage));
    if (std::ranges::any_of(texts, [](const std::string& one) { return one.size() > limits::nameBytes; }))
        refuse(array, fmt::format("has a text of more than {} bytes", limits::nameBytes));
    return texts;
}

std::optional<double> ArrayFile::frameTime() const {
    const ArrayHeader* const time = find({"frame_time"});
    const ArrayHeader* const given =
        time != nullptr ? time : find({"mocap_framerate", "mocap_frame_rate", "fps", "frame_rate", "framerate"});
    if (given == nullptr)
        return std::nullopt;
    const double value = number(*given);
    const double seconds = time != nullptr || !(value > 0) ? value : 1 / value;
    if (!(seconds >= limits::shortestFrameTime && seconds <= limits::longestFrameTime))
        refuse(*given, fmt::format("is {}, which gives no usable frame rate; give one with --source-fps", value));
    return seconds;
}

void ArrayFile::checkSize(const ArrayHeader& array, std::size_t frames, std::size_t joints) const {
    if (frames == 0 || joints == 0)
        refuse(array, fmt::format("is empty: its shape is {}", array.shapeText()));
    if (frames > limits::frames || joints > limits::joints || frames * joints > limits::transforms)
        refuse(array, fmt::format("has {} frames of {} joints, and the limits are {} frames, {} joints, and {} of "
                                  "frames times joints",
                                  frames, joints, limits::frames, limits::joints, limits::transforms));
}

void ArrayFile::refuse(const ArrayHeader& array, std::string_view cause) const {
    throw Error(where_, fmt::format("{} {}", array.label(), cause));
}

} // namespace understudy
