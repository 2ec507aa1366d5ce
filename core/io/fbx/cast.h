#pragma once

#include "core/io/fbx/binary_writer.h"
#include "core/io/fbx/fbx_writer.h"
#include "core/io/fbx/model_writer.h"

namespace understudy::fbx {

/// Several performers, each a part of one file. A binary file states sizes before what they measure, so a part is made
/// once to be measured, and again to be written. A character's meshes are converted once for all who play it.
class Cast {
public:
    /// It refers to the performers. With `animationOnly` they have no meshes.
    Cast(std::span<const FbxPerformer> performers, bool animationOnly, Losses& losses, Diagnostics& diagnostics,
         const Progress& progress);

    const ObjectCounts& objectCounts() const { return counts_; }
    /// Says which layer holds a take, and returns the time of its last key.
    std::int64_t performOn(std::size_t take, ObjectId layer);
    /// They refer to the cast, and each can be made once.
    DocumentParts parts();

private:
    /// A character alone in a document, below a group.
    struct Model {
        const Character* character = nullptr;
        Document document;
        std::vector<ObjectId> nodeOfJoint;
    };

    struct Member {
        std::string name;
        std::size_t model = 0;
        SectionBytes size;
        std::vector<std::int64_t> stopTicks; ///< For each take.
        std::optional<Document> kept;
    };

    std::size_t modelOf(const Character& character, bool animationOnly, Losses& losses);
    Document make(std::size_t index, Diagnostics& diagnostics);
    void renumber(Document& part, std::size_t index) const;

    std::span<const FbxPerformer> performers_;
    std::vector<Model> models_;
    std::vector<Member> members_;
    std::vector<ObjectId> layers_; ///< For each take.
    ObjectCounts counts_;
};

} // namespace understudy::fbx
