#pragma once

#include "core/io/fbx/additions.h"
#include "core/io/fbx/parsed_file.h"
#include "core/io/scene/mesh_export.h"
#include "core/rig/character.h"

// A character as new objects, in centimetres with Y up.
namespace understudy::fbx {

inline constexpr float centimetresPerMetre = 100;
/// The ids below it are the scene's and the document's.
inline constexpr ObjectId firstObjectId = 1'000'000;

/// A file with its header and settings, and no objects.
Document emptyDocument();

/// A node that only holds others, at the top of the scene.
ObjectId addGroup(Additions& additions, const std::string& name);

/// Puts a bone with no transform of its own above `children`, which are nodes of the tree with one parent, so that the
/// file's takes play as before. The file's indices may not be used afterwards.
ObjectId insertRootBone(ParsedFile& file, const std::string& name, std::span<const int> children);

/// Gives each of the character's attached joints a node with its meshes, below its parent's. `nodeOfJoint` has the
/// character's own joints, and gains these. `lengthRatio` is the file's lengths over the skeleton's.
void addAttachedNodes(Document& document, const Character& character, float lengthRatio,
                      std::vector<ObjectId>& nodeOfJoint, Losses& losses);

/// The skeleton in its rest pose below `parent`, with its meshes. Returns each joint's node. The joints get rotation
/// orders that suit `clips`.
std::vector<ObjectId> addCharacter(Additions& additions, ObjectId parent, const Character& character,
                                   std::span<const Clip> clips, Losses& losses);

/// Gives the nodes that addCharacter() made the orders that suit other clips.
void fitRotationOrders(Document& document, std::span<const ObjectId> nodeOfJoint, const Skeleton& skeleton,
                       std::span<const Clip> clips);

/// The parts of one mesh, as one Geometry holds them.
struct JoinedMesh {
    MeshPart whole;
    std::vector<Vec3> cornerNormals; ///< Empty when the vertices' normals will do.
    std::vector<ObjectId> materials;
    std::vector<std::int32_t> materialOfTriangle; ///< Into `materials`.
};

/// `parts` is one of partsByMesh(), and `materials` has an entry for each of the mesh's parts.
JoinedMesh joinParts(const SkinnedMesh& mesh, std::span<const std::size_t> parts, std::span<const ObjectId> materials);

/// With its blend shapes. `toNode` takes its points from the world to its node's space.
ObjectId addGeometry(Additions& additions, const std::string& name, const JoinedMesh& mesh, const Transform& toNode);

std::string uvSetName(int set);

/// For each of the mesh's parts, its Material, with its images embedded and named after `stem`. The parts' texture
/// transforms have been baked.
std::vector<ObjectId> addMaterials(Additions& additions, const SkinnedMesh& mesh, const std::string& stem,
                                   Losses& losses);

} // namespace understudy::fbx
