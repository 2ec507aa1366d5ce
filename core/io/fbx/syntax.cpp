#include "core/io/fbx/syntax.h"

#include "core/base/text.h"

#include <fmt/format.h>

namespace understudy::fbx {

void ParseBudget::addItem() {
    if (++items_ > mostItems)
        throw Error(fmt::format("it has more than {} records and values, which is the limit", mostItems));
}

void ParseBudget::addRecord(int depth) {
    addItem();
    if (depth > deepestRecord)
        throw Error(fmt::format("its records are nested more than {} deep, which is the limit", deepestRecord));
}

void ParseBudget::addValue(const Value& value) {
    addItem();
    arrayBytes_ += std::uint64_t{value.count} * sizeOfElement(value.type);
    if (arrayBytes_ > mostArrayBytes)
        throw Error(fmt::format("its arrays hold more than {} MiB, which is the limit; export a part of the scene",
                                mostArrayBytes / limits::mebibyte));
}

void checkVersion(std::int64_t version) {
    constexpr int newestVersion = 9999;
    if (version < oldestVersion || version > newestVersion)
        throw Error(fmt::format("it is FBX version {}, and only {} and later (FBX 2011 on) are read; export it as FBX "
                                "2014 or later, or convert it with Autodesk's FBX Converter",
                                version, oldestVersion));
}

Document parseDocument(std::string_view bytes, const std::filesystem::path& file) {
    try {
        const bool binary = bytes.starts_with(binaryMagic.substr(0, binaryMagic.find('\0') - 2));
        Document document = binary ? parseBinary(bytes) : parseText(decodeText(std::string(bytes), file));
        if (document.root.find("Objects") == nullptr)
            throw Error("it has no Objects, so it is damaged or cut short; copy or export it again");
        document.file = file;
        return document;
    } catch (const Error& error) {
        throw Error({file, error.where().line}, error.cause());
    }
}

} // namespace understudy::fbx
