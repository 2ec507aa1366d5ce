#include "core/io/gltf/glb.h"
#include "tests/core/io/assimp/gltf_fixture.h"
#include "tests/support/registry.h"

#include <meshoptimizer.h>
#include <webp/encode.h>

namespace understudy::test {

/// Valid glTF that Assimp by itself would refuse or misread.
class GltfExtensionsTest : public QObject {
    Q_OBJECT

    static qsizetype append(ArmGltf& arm, const char* list, const QJsonValue& entry) {
        QJsonArray all = arm.json[list].toArray();
        all.append(entry);
        arm.json[list] = all;
        return all.size() - 1;
    }

    static QJsonObject demand(ArmGltf& arm, const char* extension, const QJsonObject& body) {
        append(arm, "extensionsUsed", extension);
        append(arm, "extensionsRequired", extension);
        return {{extension, body}};
    }

    static bool hasTheArmsSkin(const Asset& asset) {
        return isNear(asset.mesh->parts.at(0).positions.at(1), {0.75F, 1.5F, 0});
    }

private slots:
    void readsMeshopt() {
        ArmGltf arm;
        const std::array<float, 9> positions{0, 1, 0, 0.75F, 1.5F, 0, 0, 1.5F, 0};
        std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
        const auto size =
            static_cast<int>(meshopt_encodeVertexBuffer(packed.data(), packed.size(), positions.data(), 3, 12));
        arm.folder.write("packed.bin", std::string(packed.begin(), packed.begin() + size));
        const qsizetype source = append(arm, "buffers", QJsonObject{{"uri", "packed.bin"}, {"byteLength", size}});
        const QJsonObject fallback{{"EXT_meshopt_compression", QJsonObject{{"fallback", true}}}};
        arm.set("bufferViews", 0, "buffer",
                append(arm, "buffers", QJsonObject{{"byteLength", 36}, {"extensions", fallback}}));
        arm.set(
            "bufferViews", 0, "extensions",
            demand(
                arm, "EXT_meshopt_compression",
                {{"buffer", source}, {"byteLength", size}, {"byteStride", 12}, {"count", 3}, {"mode", "ATTRIBUTES"}}));
        const Asset asset = loaded(arm.save());
        QVERIFY(hasTheArmsSkin(asset));

        Diagnostics diagnostics;
        writeGlb(arm.folder.path("out.glb"), {.file = asset.file, .skeleton = asset.skeleton, .mesh = asset.mesh},
                 {&asset.clip, 1}, diagnostics);
        QVERIFY(hasTheArmsSkin(loaded(arm.folder.path("out.glb"))));

        arm.folder.write("packed.bin", std::string(size, 'x'));
        VERIFY_CONTAINS(errorOf([&] { loaded(arm.save()); }), "buffer view 0 is damaged");
    }

    void readsWebp() {
        ArmGltf arm;
        const std::array<std::uint8_t, 6> pixels{255, 0, 0, 0, 0, 255};
        std::uint8_t* image = nullptr;
        const std::size_t size = WebPEncodeLosslessRGB(pixels.data(), 2, 1, 6, &image);
        arm.folder.write("paint.webp", std::string(image, image + size));
        WebPFree(image);
        arm.set("images", 0, "uri", "paint.webp");
        arm.set("textures", 0, "source", QJsonValue::Undefined);
        arm.set("textures", 0, "extensions", demand(arm, "EXT_texture_webp", {{"source", 0}}));
        const Texture texture = loaded(arm.save()).mesh->textures.at(0);
        QCOMPARE(texture.mimeType, "image/png");
        QCOMPARE(texture.bytes.at(19), 2); // The last byte of a PNG's width.
    }

    void readsAMorphTargetWithNoData() {
        ArmGltf arm;
        arm.set("accessors", 4, "bufferView", QJsonValue::Undefined);
        const Asset asset = loaded(arm.save());
        QVERIFY(hasTheArmsSkin(asset));
        QVERIFY(isNear(asset.mesh->parts[0].morphs.at(0).offsets.at(1), Vec3::Zero()));
    }

    void followsAnimationPointers() {
        ArmGltf arm;
        const QString extension = demand(arm, "KHR_animation_pointer", {}).keys().front();
        const auto channel = [&](const char* pointer) {
            const QJsonObject extensions{{extension, QJsonObject{{"pointer", pointer}}}};
            return QJsonObject{{"sampler", 0},
                               {"target", QJsonObject{{"path", "pointer"}, {"extensions", extensions}}}};
        };
        arm.set("animations", 0, "channels",
                QJsonArray{channel("/materials/0/emissiveFactor"), channel("/nodes/1/translation")});
        const Asset asset = loaded(arm.save(), "slide");
        QVERIFY(isNear(toWorld(asset.skeleton, asset.clip.frame(6)).position(0), {0, 1, 0.4F}));
    }

    void refusesAStrayKeyByItsLimit() {
        ArmGltf arm;
        const std::array<float, 2> times{0, 500'000};
        arm.folder.write("times.bin", {reinterpret_cast<const char*>(times.data()), sizeof times});
        arm.set("bufferViews", 6, "buffer",
                append(arm, "buffers", QJsonObject{{"uri", "times.bin"}, {"byteLength", 8}}));
        arm.set("bufferViews", 6, "byteOffset", 0);
        VERIFY_CONTAINS(errorOf([&] { loaded(arm.save(), "slide"); }), "the limit is 3600 s");
    }

    void readsDraco() {
        REQUIRE_SHARED_DATA();
        const Asset asset = loaded(sharedData("faults/draco_uint32.glb"));
        Eigen::AlignedBox3f bounds;
        for (const MeshPart& part : asset.mesh->parts)
            for (const Vec3& position : part.positions)
                bounds.extend(position);
        for (const Transform& joint : bindPoseOf(asset).joints)
            QVERIFY(bounds.exteriorDistance(joint.translation) < 0.05F);
        QVERIFY(bounds.sizes().y() < 2.5F);
    }
};

UNDERSTUDY_TEST(GltfExtensionsTest)

} // namespace understudy::test

#include "gltf_extensions_test.moc"
