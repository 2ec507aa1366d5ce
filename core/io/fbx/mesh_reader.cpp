#include "core/base/text.h"
#include "core/io/fbx/material_reader.h"
#include "core/io/fbx/parsed_file.h"
#include "core/io/fbx/polygons.h"

#include <fmt/format.h>

namespace understudy::fbx {
namespace {

using imported::SceneMesh;

/// Corners of polygons, and vertices of blend shapes, in all the uses of all meshes.
constexpr std::size_t mostMeshPoints = 200'000'000;

/// The three things by which a layer may be indexed.
struct Corner {
    std::size_t point = 0;
    std::size_t ofMesh = 0;
    std::size_t polygon = 0;
};

/// A LayerElement: normals, texture coordinates or materials.
class MeshLayer {
public:
    MeshLayer(const Record& element, std::string_view values, std::string_view indices, std::size_t width)
        : mapping_(element["MappingInformationType"].value().bytes), values_(numbersOf<float>(element[values].value())),
          width_(width) {
        if (element["ReferenceInformationType"].value().bytes.starts_with("Index"))
            indices_ = numbersOf<std::int32_t>(element[indices].value());
    }

    bool empty() const { return values_.empty(); }

    /// Zeros where the layer has nothing.
    Vec3 at(const Corner& corner) const {
        std::size_t index = mapping_ == "ByPolygonVertex" ? corner.ofMesh
                            : mapping_ == "ByPolygon"     ? corner.polygon
                            : mapping_ == "AllSame"       ? 0
                                                          : corner.point;
        if (!indices_.empty())
            index = index < indices_.size() ? indices_[index] : values_.size();
        Vec3 value = Vec3::Zero();
        if (index < values_.size() / width_)
            std::copy_n(&values_[index * width_], width_, value.data());
        return value;
    }

private:
    std::string_view mapping_;
    std::vector<float> values_;
    std::vector<std::int32_t> indices_;
    std::size_t width_;
};

std::vector<Vec3> vectorsOf(const Record& array) {
    const std::vector<float> numbers = numbersOf<float>(array.value());
    std::vector<Vec3> vectors;
    for (std::size_t i = 0; i + 2 < numbers.size(); i += 3)
        vectors.emplace_back(&numbers[i]);
    return vectors;
}

/// Turns one use of a Geometry into a mesh for each material. A control point becomes a vertex for each normal,
/// texture coordinate and material that it has.
class MeshSplitter {
public:
    MeshSplitter(const ParsedFile& file, int node, const Object& geometry, std::vector<Look> looks, std::size_t& spent)
        : file_(file), node_(node), geometry_(geometry), looks_(std::move(looks)), spent_(spent),
          points_(vectorsOf((*geometry.record)["Vertices"])),
          normals_((*geometry.record)["LayerElementNormal"], "Normals", "NormalsIndex", 3),
          uvs_((*geometry.record)["LayerElementUV"], "UV", "UVIndex", 2),
          materials_((*geometry.record)["LayerElementMaterial"], "Materials", "", 1), verticesOfPoint_(points_.size()),
          meshes_(looks_.size()) {}

    std::vector<SceneMesh> split() {
        addPolygons();
        for (const Object* skin : geometry_.sourcesOf("Deformer", "Skin"))
            for (const Object* cluster : skin->sourcesOf("Deformer", "Cluster"))
                addCluster(*cluster);
        for (const Object* shapes : geometry_.sourcesOf("Deformer", "BlendShape"))
            for (const Object* channel : shapes->sourcesOf("Deformer", "BlendShapeChannel"))
                addShape(*channel);
        const Properties& stated = file_.tree.objects[node_]->properties;
        const Affine geometryToNode = composeAffine(stated.vector("GeometricTranslation", Vec3::Zero()),
                                                    fromDegrees(stated.vector("GeometricRotation", Vec3::Zero())),
                                                    stated.vector("GeometricScaling", Vec3::Ones()));
        for (std::size_t i = 0; i < meshes_.size(); ++i) {
            meshes_[i].node = node_;
            meshes_[i].geometryToNode = geometryToNode;
            meshes_[i].part.name = file_.tree.nodes[node_].name;
            meshes_[i].part.material = looks_[i].material;
        }
        std::erase_if(meshes_, [](const SceneMesh& mesh) { return mesh.part.triangles.empty(); });
        return std::move(meshes_);
    }

private:
    struct Vertex {
        std::size_t mesh = 0;
        std::uint32_t index = 0;
    };

    void spend(std::size_t points) {
        if (spent_ += points; spent_ > mostMeshPoints)
            throw Error(fmt::format("its meshes and blend shapes have more than {} points, which is the limit",
                                    mostMeshPoints));
    }

    std::uint32_t vertexAt(const Corner& corner, std::size_t mesh) {
        MeshPart& part = meshes_[mesh].part;
        const Vec3 normal = normals_.at(corner);
        const Vec2 placed = uvs_.at(corner).head<2>().cwiseProduct(looks_[mesh].uvScale) + looks_[mesh].uvShift;
        const Vec2 uv(placed.x(), 1 - placed.y());
        for (const Vertex& known : verticesOfPoint_[corner.point])
            if (known.mesh == mesh && (normals_.empty() || part.normals[known.index] == normal) &&
                (uvs_.empty() || part.uvs[known.index] == uv))
                return known.index;
        const auto index = static_cast<std::uint32_t>(part.positions.size());
        verticesOfPoint_[corner.point].push_back({mesh, index});
        part.positions.push_back(points_[corner.point]);
        if (!normals_.empty())
            part.normals.push_back(normal);
        if (!uvs_.empty())
            part.uvs.push_back(uv);
        return index;
    }

    void addPolygon(const std::vector<Corner>& corners) {
        const float stated = materials_.at(corners.front()).x();
        const auto mesh =
            stated >= 0 && stated < static_cast<float>(meshes_.size()) ? static_cast<std::size_t>(stated) : 0;
        std::vector<Vec3> places;
        for (const Corner& corner : corners)
            places.push_back(points_[corner.point]);
        for (Triangle triangle : triangulate(places)) {
            for (std::uint32_t& corner : triangle)
                corner = vertexAt(corners[corner], mesh);
            meshes_[mesh].part.triangles.push_back(triangle);
        }
    }

    /// A polygon's last corner has all its bits flipped.
    void addPolygons() {
        const auto indices = numbersOf<std::int32_t>((*geometry_.record)["PolygonVertexIndex"].value());
        spend(indices.size() + points_.size());
        std::vector<Corner> corners;
        for (std::size_t i = 0, polygon = 0; i < indices.size(); ++i) {
            corners.push_back({static_cast<std::size_t>(indices[i] < 0 ? -1 - indices[i] : indices[i]), i, polygon});
            if (corners.back().point >= points_.size())
                throw Error(fmt::format("a polygon of mesh {} uses a vertex that is missing; export the file again",
                                        excerpt(file_.tree.nodes[node_].name)));
            if (indices[i] < 0) {
                addPolygon(corners);
                corners.clear();
                ++polygon;
            }
        }
    }

    std::span<const Vertex> verticesAt(std::int32_t point) const {
        return point >= 0 && point < std::ssize(points_) ? verticesOfPoint_[point] : std::span<const Vertex>();
    }

    /// As stored, Transform takes the mesh's node to the joint, and TransformLink the joint to the world.
    void addCluster(const Object& source) {
        const std::vector<const Object*> joints = source.sourcesOf("Model");
        if (joints.empty())
            return;
        const int joint = file_.tree.indexOf.at(joints.front());
        const std::vector<imported::Node>& nodes = file_.tree.nodes;
        const Record& record = *source.record;
        const Affine offset = matrixOf(record["Transform"]).value_or(nodes[joint].world.inverse() * nodes[node_].world);
        const std::optional<Affine> link = matrixOf(record["TransformLink"]);
        const auto points = numbersOf<std::int32_t>(record["Indexes"].value());
        const auto weights = numbersOf<float>(record["Weights"].value());
        spend(points.size() + meshes_.size());
        for (SceneMesh& mesh : meshes_) {
            mesh.skin.push_back({joint, offset});
            if (link && !mesh.worldAtBind)
                mesh.worldAtBind = nodes[0].world * *link * offset;
        }
        for (std::size_t i = 0; i < std::min(points.size(), weights.size()); ++i)
            for (const Vertex& vertex : verticesAt(points[i]))
                meshes_[vertex.mesh].skin.back().vertices.push_back({vertex.index, weights[i]});
    }

    /// Of a channel with shapes in between, the last is the one at full weight.
    void addShape(const Object& channel) {
        const std::vector<const Object*> shapes = channel.sourcesOf("Geometry", "Shape");
        if (shapes.empty())
            return;
        for (SceneMesh& mesh : meshes_) {
            spend(mesh.part.positions.size() + 1);
            mesh.part.morphs.push_back(
                {shapeName(channel), std::vector<Vec3>(mesh.part.positions.size(), Vec3::Zero())});
        }
        const auto points = numbersOf<std::int32_t>((*shapes.back()->record)["Indexes"].value());
        const std::vector<Vec3> offsets = vectorsOf((*shapes.back()->record)["Vertices"]);
        for (std::size_t i = 0; i < std::min(points.size(), offsets.size()); ++i)
            for (const Vertex& vertex : verticesAt(points[i]))
                meshes_[vertex.mesh].part.morphs.back().offsets[vertex.index] = offsets[i];
    }

    const ParsedFile& file_;
    int node_;
    const Object& geometry_;
    std::vector<Look> looks_;
    std::size_t& spent_;
    std::vector<Vec3> points_;
    MeshLayer normals_;
    MeshLayer uvs_;
    MeshLayer materials_;
    std::vector<std::vector<Vertex>> verticesOfPoint_;
    std::vector<SceneMesh> meshes_; ///< One for each look.
};

} // namespace

std::string shapeName(const Object& channel) {
    for (const Link& link : channel.destinations)
        if (channel.name.starts_with(link.object->name + "."))
            return channel.name.substr(link.object->name.size() + 1);
    return channel.name;
}

void readMeshes(const ParsedFile& file, imported::Scene& scene, Diagnostics& diagnostics) {
    TextureShelf shelf(scene.file, scene.textures, diagnostics);
    std::size_t spent = 0;
    for (int node = 1; node < std::ssize(file.tree.nodes); ++node) {
        const Object& model = *file.tree.objects[node];
        for (const Object* geometry : model.sourcesOf("Geometry", "Mesh")) {
            std::vector<Look> looks;
            for (const Object* material : model.sourcesOf("Material"))
                looks.push_back(readLook(file.graph, *material, shelf));
            looks.resize(std::max<std::size_t>(looks.size(), 1));
            std::ranges::move(MeshSplitter(file, node, *geometry, std::move(looks), spent).split(),
                              std::back_inserter(scene.meshes));
        }
    }
}

} // namespace understudy::fbx
