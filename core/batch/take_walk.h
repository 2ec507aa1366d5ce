#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace understudy {

/// Those that make a file in a folder a take, in the order in which they claim a shared stem.
const std::vector<std::string_view>& takeEndings();

/// One take of a batch.
struct FoundTake {
    std::filesystem::path file;     ///< As the user would name it.
    std::filesystem::path relative; ///< Below the deepest folder that holds every input.
    std::string problem;            ///< Why a folder could not be listed; empty for a file.
};

/// Lists the takes in files and folders one at a time, in no order, and keeps none of them. It follows links, and
/// passes over hidden names and one folder, which receives the results.
class TakeWalk {
public:
    TakeWalk(const std::vector<std::filesystem::path>& inputs, std::filesystem::path skipped, std::string resultEnding);

    std::optional<FoundTake> next();

    /// True when a walk would list this file, if it were there.
    bool covers(const std::filesystem::path& file) const;

private:
    struct Input {
        std::filesystem::path given;
        std::filesystem::path absolute;
        std::filesystem::path resolved; ///< Without links.
        bool isFolder = false;
    };
    struct OpenFolder {
        FoundTake place;
        std::filesystem::directory_iterator entries;
    };

    /// Returns the folder with its problem, if it has one.
    std::optional<FoundTake> enter(FoundTake folder);
    std::optional<FoundTake> step();
    bool isTake(const std::filesystem::path& file) const;

    std::vector<Input> inputs_;
    std::vector<std::filesystem::path> resolvedFiles_; ///< Sorted.
    std::vector<std::filesystem::path> resolvedFolders_;
    std::filesystem::path skipped_;
    std::string resultEnding_; ///< With its dot.
    std::filesystem::path root_;
    std::size_t nextInput_ = 0;
    std::vector<OpenFolder> open_;
};

/// The take's relative path with `ending` in place of its own. Where takes side by side differ only in their endings,
/// all but one keep theirs too: walk.bvh gives walk.glb, and walk.fbx gives walk.fbx.glb.
std::filesystem::path resultPath(const FoundTake& take, std::string_view ending);

} // namespace understudy
