#include "core/base/error.h"
#include "core/io/fbx/syntax.h"

#include <cstring>

namespace understudy::fbx {
namespace {

using namespace std::string_view_literals;

// Autodesk's reader refuses a file unless its id and its seal are the cipher of its creation time. These three agree,
// and being fixed they also let one input give the same bytes every time.
constexpr std::string_view fixedCreationTime = "1970-01-01 10:00:00:000";
constexpr auto fixedFileId = "\x28\xB3\x2A\xEB\xB6\x24\xCC\xC2\xBF\xC8\xB0\x2A\xA9\x2B\xFC\xF1"sv;
constexpr auto fixedSeal = "\xFA\xBC\xAB\x09\xD0\xC8\xD4\x66\xB1\x76\xFB\x83\x1C\xF7\x26\x7E"sv;
constexpr auto closingMagic = "\xF8\x5A\x8C\x6A\xDE\xF5\xD9\x7E\xEC\xE9\x0C\xE3\x75\x8F\x29\x0B"sv;

void sealAnew(Document& document) {
    std::vector<Record>& records = document.root.children;
    std::erase_if(records, [](const Record& one) { return one.name == "FileId" || one.name == "CreationTime"; });
    const bool headed = !records.empty() && records[0].name == "FBXHeaderExtension";
    records.insert(records.begin() + (headed ? 1 : 0),
                   {record("FileId", Value(fixedFileId).as(Type::Raw)), record("CreationTime", fixedCreationTime)});
    document.seal = fixedSeal;
}

class BinaryWriter {
public:
    std::string write(const Document& document) {
        wordBytes_ = sizeWordBytes(document.version);
        bytes_.append(binaryMagic).push_back('\0');
        append(std::int32_t{document.version});
        appendChildren(document.root);
        bytes_.append(document.seal).append(4, '\0');
        bytes_.append(16 - bytes_.size() % 16, '\0');
        append(std::int32_t{document.version});
        bytes_.append(120, '\0').append(closingMagic);
        if (wordBytes_ == 4 && bytes_.size() > UINT32_MAX)
            throw Error("an FBX file of this version cannot hold more than 4 GB; export fewer or shorter clips");
        return std::move(bytes_);
    }

private:
    template <class Number>
    void append(Number number) {
        bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
    }

    void appendValue(const Value& value) {
        append(value.type);
        if (isArray(value.type)) {
            append(value.count);
            append(std::uint32_t{value.deflated ? 1U : 0U});
        }
        if (value.type == Type::Double) {
            append(value.real);
        } else if (value.type == Type::Float) {
            append(static_cast<float>(value.real));
        } else if (isArray(value.type) || sizeOfElement(value.type) == 0) {
            append(static_cast<std::uint32_t>(value.bytes.size()));
            bytes_ += value.bytes;
        } else {
            bytes_.append(reinterpret_cast<const char*>(&value.integer), sizeOfElement(value.type));
        }
    }

    /// A record's header is three sizes: where it ends, the number of its values, and their bytes.
    void appendRecord(const Record& one) {
        const std::size_t header = bytes_.size();
        bytes_.append(3 * wordBytes_, '\0');
        append(static_cast<std::uint8_t>(one.name.size()));
        bytes_ += one.name;
        const std::size_t valuesStart = bytes_.size();
        for (const Value& value : one.values)
            appendValue(value);
        const std::uint64_t valueBytes = bytes_.size() - valuesStart;
        if (one.braced || !one.children.empty() || one.values.empty())
            appendChildren(one);
        const std::array<std::uint64_t, 3> sizes{bytes_.size(), one.values.size(), valueBytes};
        for (std::size_t i = 0; i < sizes.size(); ++i)
            std::memcpy(&bytes_[header + i * wordBytes_], &sizes[i], wordBytes_);
    }

    void appendChildren(const Record& parent) {
        for (const Record& child : parent.children)
            appendRecord(child);
        bytes_.append(3 * wordBytes_ + 1, '\0');
    }

    std::string bytes_;
    std::size_t wordBytes_ = 4;
};

} // namespace

std::string toBinary(Document document) {
    if (document.seal.empty())
        sealAnew(document);
    return BinaryWriter().write(document);
}

} // namespace understudy::fbx
