#include "core/io/fbx/binary_writer.h"

#include "core/base/error.h"
#include "core/base/pipeline.h"
#include "core/io/fbx/syntax.h"

#include <cassert>
#include <utility>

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

using Sink = std::function<void(std::string_view)>;

bool hasLength(const Value& value) {
    return isArray(value.type) || sizeOfElement(value.type) == 0;
}

bool listsChildren(const Record& one) {
    return one.braced || !one.children.empty() || one.values.empty();
}

std::uint64_t bytesOfValues(const Record& one) {
    std::uint64_t bytes = 0;
    for (const Value& value : one.values)
        bytes +=
            1 + (isArray(value.type) ? 8 : 0) + (hasLength(value) ? 4 + value.bytes.size() : sizeOfElement(value.type));
    return bytes;
}

/// A record's header is three sizes: where it ends, the number of its values, and their bytes; and then the length of
/// its name. One of zeros ends a list.
std::size_t headerBytes(int version) {
    return 3 * sizeWordBytes(version) + 1;
}

std::uint64_t bytesOf(std::span<const Record> records, int version) {
    std::uint64_t bytes = 0;
    for (const Record& one : records)
        bytes += headerBytes(version) * (listsChildren(one) ? 2 : 1) + one.name.size() + bytesOfValues(one) +
                 bytesOf(one.children, version);
    return bytes;
}

/// Writes records from some place in a file on.
class RecordWriter {
public:
    RecordWriter(int version, std::uint64_t place, Sink sink)
        : version_(version), place_(place), sink_(std::move(sink)) {}

    std::uint64_t place() const { return place_; }

    void append(std::string_view bytes) {
        constexpr std::size_t mostPending = 1U << 16U;
        place_ += bytes.size();
        if (pending_.size() + bytes.size() <= mostPending) {
            pending_ += bytes;
            return;
        }
        flush();
        sink_(bytes);
    }
    void appendZeros(std::size_t count) { append(std::string(count, '\0')); }

    template <class Number>
    void appendNumber(Number number, std::size_t bytes = sizeof(Number)) {
        append({reinterpret_cast<const char*>(&number), bytes});
    }

    void appendRecords(std::span<const Record> records) {
        for (const Record& one : records) {
            open(one);
            close(one);
        }
    }

    /// Up to its last child. `moreBytes` of further children are to follow.
    void open(const Record& one, std::uint64_t moreBytes = 0) {
        for (const std::uint64_t size :
             {place_ + bytesOf({&one, 1}, version_) + moreBytes, std::uint64_t{one.values.size()}, bytesOfValues(one)})
            appendNumber(size, sizeWordBytes(version_));
        appendNumber(static_cast<std::uint8_t>(one.name.size()));
        append(one.name);
        for (const Value& value : one.values)
            appendValue(value);
        appendRecords(one.children);
    }
    void close(const Record& one) {
        if (listsChildren(one))
            appendZeros(headerBytes(version_));
    }

    void flush() {
        sink_(pending_);
        pending_.clear();
    }

private:
    void appendValue(const Value& value) {
        appendNumber(value.type);
        if (isArray(value.type)) {
            appendNumber(value.count);
            appendNumber(std::uint32_t{value.deflated ? 1U : 0U});
        }
        if (value.type == Type::Double) {
            appendNumber(value.real);
        } else if (value.type == Type::Float) {
            appendNumber(static_cast<float>(value.real));
        } else if (hasLength(value)) {
            appendNumber(static_cast<std::uint32_t>(value.bytes.size()));
            append(value.bytes);
        } else {
            appendNumber(value.integer, sizeOfElement(value.type));
        }
    }

    int version_;
    std::uint64_t place_;
    Sink sink_;
    std::string pending_;
};

std::string bytesAt(std::uint64_t place, const Record& section, int version) {
    std::string bytes;
    bytes.reserve(bytesOf(section.children, version));
    RecordWriter writer(version, place, [&](std::string_view more) { bytes += more; });
    writer.appendRecords(section.children);
    writer.flush();
    return bytes;
}

/// Writes the parts' objects, and returns their connections, which are to begin at `connectionsPlace`.
std::vector<std::string> appendParts(RecordWriter& writer, const DocumentParts& parts, std::uint64_t connectionsPlace,
                                     const Progress& progress) {
    std::vector<SectionBytes> places{{writer.place(), connectionsPlace}};
    for (const SectionBytes& size : parts.sizes)
        places.push_back({places.back().objects + size.objects, places.back().connections + size.connections});
    std::vector<std::string> objects(pipelineSlots());
    std::vector<std::string> connections(parts.sizes.size());
    const auto make = [&](std::size_t i, std::size_t slot) {
        const Document part = parts.make(i);
        objects[slot] = bytesAt(places[i].objects, part.root["Objects"], part.version);
        connections[i] = bytesAt(places[i].connections, part.root["Connections"], part.version);
        assert(objects[slot].size() == parts.sizes[i].objects && connections[i].size() == parts.sizes[i].connections);
    };
    const auto append = [&](std::size_t /*part*/, std::size_t slot) {
        writer.append(std::exchange(objects[slot], {}));
    };
    using enum PipelineStage::Mode;
    runPipeline(parts.sizes.size(), {{Parallel, make}, {InOrder, append}}, progress);
    return connections;
}

void appendSections(RecordWriter& writer, const Document& document, const DocumentParts& parts,
                    const SectionBytes& more, const Progress& progress) {
    const std::span sections(document.root.children);
    std::vector<std::string> connections;
    for (const Record& section : sections) {
        const bool isObjects = section.name == "Objects" && !parts.sizes.empty();
        const bool isConnections = section.name == "Connections";
        const std::uint64_t start = writer.place();
        writer.open(section, isObjects ? more.objects : isConnections ? more.connections : 0);
        if (isObjects) {
            const std::span both(&section, &document.root["Connections"] + 1);
            const std::uint64_t end = start + bytesOf(both, document.version) + more.objects;
            connections = appendParts(writer, parts, end - headerBytes(document.version), progress);
        }
        for (std::size_t i = 0; isConnections && i < connections.size(); ++i)
            writer.append(connections[i]);
        writer.close(section);
    }
    writer.appendZeros(headerBytes(document.version));
}

} // namespace

SectionBytes sectionBytesOf(const Document& document) {
    return {bytesOf(document.root["Objects"].children, document.version),
            bytesOf(document.root["Connections"].children, document.version)};
}

void writeBinary(Document document, const Sink& sink, const DocumentParts& parts, const Progress& progress) {
    if (document.seal.empty())
        sealAnew(document);
    SectionBytes more;
    for (const SectionBytes& size : parts.sizes)
        more = {more.objects + size.objects, more.connections + size.connections};
    constexpr std::uint64_t headAndFoot = 256; // No less than they take.
    if (sizeWordBytes(document.version) == 4 &&
        bytesOf(document.root.children, document.version) + more.objects + more.connections > UINT32_MAX - headAndFoot)
        throw Error("an FBX file of this version cannot hold more than 4 GB; export fewer or shorter clips");
    RecordWriter writer(document.version, 0, sink);
    writer.append(binaryMagic);
    writer.appendZeros(1);
    writer.appendNumber(std::int32_t{document.version});
    appendSections(writer, document, parts, more, progress);
    writer.append(document.seal);
    writer.appendZeros(4);
    writer.appendZeros(16 - writer.place() % 16);
    writer.appendNumber(std::int32_t{document.version});
    writer.appendZeros(120);
    writer.append(closingMagic);
    writer.flush();
}

std::string toBinary(Document document) {
    std::string bytes;
    writeBinary(std::move(document), [&](std::string_view more) { bytes += more; });
    return bytes;
}

} // namespace understudy::fbx
