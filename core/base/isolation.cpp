#include "core/base/isolation.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/reader_process.h"

#include <cstdlib>
#include <fmt/format.h>
#include <map>
#include <optional>
#include <system_error>

namespace understudy {
namespace {

constexpr std::string_view readerFlag = "--isolated-reader";

/// A child's command line.
enum Word { ProgramWord, FlagWord, ReaderWord, SecondsWord, BytesWord, FileWord, OptionWord, WordCount };

auto& readersByName() {
    static std::map<std::string, IsolatedReader::Read> readers;
    return readers;
}

/// Empty in a program that serves no readers.
std::string& ownProgram() {
    static std::string path;
    return path;
}

[[noreturn]] void serve(const isolation::Words& words) {
    try {
        std::FILE* const parent =
            isolation::confine({std::chrono::seconds(std::stoll(words[SecondsWord])), std::stoull(words[BytesWord])});
        const std::string reply =
            readersByName().at(words[ReaderWord])(pathFromUtf8(words[FileWord]), words[OptionWord]);
        const std::uint64_t size = reply.size();
        std::fwrite(&size, sizeof size, 1, parent);
        std::fwrite(reply.data(), 1, reply.size(), parent);
        std::fflush(parent);
    } catch (...) {
        std::_Exit(1);
    }
    std::_Exit(0);
}

} // namespace

Allowance allowanceFor(const std::filesystem::path& file) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(file, error);
    const std::uint64_t bytes = error ? 0 : size;
    return {std::chrono::seconds(10 + bytes / limits::mebibyte), 2048 * limits::mebibyte + 40 * bytes};
}

IsolatedReader::IsolatedReader(std::string_view name, Read read) : name_(name), read_(read) {
    readersByName().emplace(name_, read_);
}

std::string IsolatedReader::run(const std::filesystem::path& file, std::string_view option,
                                const Allowance& allowance) const {
    if (ownProgram().empty())
        return read_(file, option);
    std::optional<isolation::Child> child;
    try {
        child.emplace(isolation::Words{ownProgram(), std::string(readerFlag), name_,
                                       std::to_string(allowance.processorTime.count()),
                                       std::to_string(allowance.memoryBytes), toUtf8(file), std::string(option)},
                      allowance);
    } catch (const std::system_error& failure) {
        throw Error({file}, fmt::format("cannot start the importer, {}: {}", ownProgram(), failure.code().message()));
    }
    std::uint64_t size = 0;
    if (child->receive(reinterpret_cast<char*>(&size), sizeof size)) {
        std::string reply(size, '\0');
        if (child->receive(reply.data(), reply.size()))
            return reply;
    }
    if (child->ranOutOfTime())
        throw Error({file}, fmt::format("the importer was stopped after {} s on it, so the file is probably damaged; "
                                        "export it again",
                                        allowance.processorTime.count()));
    throw Error({file}, "the importer crashed on it, so the file is probably damaged; export it again");
}

void isolateReadersIn(const std::filesystem::path& program) {
    ownProgram() = toUtf8(program);
}

void serveIsolatedReader(int argc, char** argv) {
    const isolation::Words words = isolation::ownWords(argc, argv);
    if (words.size() == WordCount && words[FlagWord] == readerFlag)
        serve(words);
    if (!words.empty())
        ownProgram() = words[ProgramWord];
}

} // namespace understudy
