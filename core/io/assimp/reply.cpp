#include "core/io/assimp/reply.h"

#include <cstring>

namespace understudy::imported {
namespace {

template <class Value>
concept Flat = std::is_trivially_destructible_v<Value>;

/// Packs or unpacks, so that each type's fields are listed once.
class Wire {
public:
    explicit Wire(std::string& output) : output_(&output) {}
    explicit Wire(std::string_view input) : input_(input) {}

    template <class... Values>
    void fields(Values&... values) {
        (pass(values), ...);
    }

private:
    void passBytes(void* bytes, std::size_t size) {
        if (size == 0)
            return;
        if (output_ != nullptr) {
            output_->append(static_cast<const char*>(bytes), size);
            return;
        }
        if (size > input_.size())
            throw Error("the importer's answer is cut short");
        std::memcpy(bytes, input_.data(), size);
        input_.remove_prefix(size);
    }

    void pass(Flat auto& value) { passBytes(&value, sizeof value); }

    template <class List>
    requires requires(List list) { list.resize(0); }
    void pass(List& list) {
        std::size_t size = list.size();
        pass(size);
        list.resize(size);
        if constexpr (Flat<typename List::value_type>)
            passBytes(list.data(), size * sizeof list[0]);
        else
            for (auto& item : list)
                pass(item);
    }

    void pass(Diagnostic& entry) { fields(entry.severity, entry.message); }
    void pass(Joint& joint) { fields(joint.name, joint.parent, joint.rest, joint.endSite); }
    void pass(MorphTarget& morph) { fields(morph.name, morph.offsets); }
    void pass(ScalarCurve& curve) { fields(curve.name, curve.values); }
    void pass(Texture& texture) { fields(texture.mimeType, texture.bytes); }

    void pass(MeshPart& part) {
        fields(part.name, part.positions, part.normals, part.uvs, part.weights, part.triangles, part.rigidProp);
        fields(part.material.name, part.material.baseColour, part.material.texture, part.morphs);
    }

    void pass(Clip& clip) {
        int joints = clip.jointCount();
        int frames = clip.frameCount();
        double frameTime = clip.frameTime();
        fields(joints, frames, frameTime);
        if (output_ == nullptr && frames > 0)
            clip = Clip::uninitialised(joints, frames, frameTime);
        for (int frame = 0; frame < frames; ++frame)
            passBytes(clip.frame(frame).data(), clip.frame(frame).size_bytes());
        fields(clip.name, clip.curves);
    }

    std::string* output_ = nullptr;
    std::string_view input_;
};

void passReply(Wire wire, Reply& reply) {
    wire.fields(reply.failure, reply.diagnostics, reply.joints, reply.clips, reply.clipNames, reply.mesh.parts,
                reply.mesh.textures, reply.roles);
}

} // namespace

std::string packReply(Reply reply) {
    std::string bytes;
    passReply(Wire(bytes), reply);
    return bytes;
}

Reply unpackReply(std::string_view bytes) {
    Reply reply;
    passReply(Wire(bytes), reply);
    return reply;
}

} // namespace understudy::imported
