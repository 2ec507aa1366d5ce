#include "core/io/fbx/model_writer.h"

#include "core/anim/unique_names.h"
#include "core/io/fbx/material_reader.h"
#include "core/io/fbx/node_tree.h"
#include "core/math/euler.h"
#include "core/rig/attached.h"

namespace understudy::fbx {
namespace {

/// The sine of a middle angle of 70 degrees. Up to it, the outer angles turn at most three times as fast as the joint.
constexpr float safeMiddleSine = 0.94F;
/// Centimetres: how large a joint is drawn.
constexpr double jointSize = 3;

/// The value of RotationOrder that keeps a joint away from gimbal lock: the default, unless another is needed.
int orderFor(const Skeleton& skeleton, JointIndex joint, std::span<const Clip> clips) {
    Mat3 largest = skeleton[joint].rest.rotation.toRotationMatrix().cwiseAbs();
    for (const Clip& clip : clips)
        for (int frame = 0; frame < clip.frameCount(); ++frame)
            largest = largest.cwiseMax(clip.frame(frame)[joint].rotation.toRotationMatrix().cwiseAbs());
    // The middle angle's sine stands in the matrix at the row of the first axis and the column of the last.
    const auto middleSine = [&](RotationOrder order) {
        return largest(static_cast<int>(axesOf(order)[0]), static_cast<int>(axesOf(order)[2]));
    };
    if (middleSine(rotationOrders[0]) < safeMiddleSine)
        return 0;
    return static_cast<int>(std::ranges::min_element(rotationOrders, {}, middleSine) - rotationOrders.begin());
}

Record modelBody(const Transform& local, int order = 0) {
    return withChildren(
        {}, record("Version", 232),
        propertyList(enumProperty("RotationOrder", order), boolProperty("RotationActive", true),
                     enumProperty("InheritType", static_cast<int>(Inheritance::Whole)),
                     intProperty("DefaultAttributeIndex", 0),
                     vectorProperty("Lcl Translation", "Lcl Translation", local.translation * centimetresPerMetre),
                     vectorProperty("Lcl Rotation", "Lcl Rotation", toDegrees(local.rotation, rotationOrders[order])),
                     vectorProperty("Lcl Scaling", "Lcl Scaling", Vec3::Ones())),
        record("Shading", Value(1).as(Type::Byte)), record("Culling", "CullingOff"));
}

Value matrixValue(const Affine& inFile) {
    Eigen::Matrix4d matrix = Eigen::Matrix4d::Identity();
    matrix.topLeftCorner<3, 3>() = inFile.linear.cast<double>();
    matrix.topRightCorner<3, 1>() = inFile.translation.cast<double>();
    return arrayValue(std::vector<double>(matrix.data(), matrix.data() + matrix.size()));
}

Value matrixValue(const Transform& transform) {
    return matrixValue(
        Affine{transform.rotation.normalized().toRotationMatrix(), transform.translation * centimetresPerMetre});
}

ObjectId addBoneNode(Additions& additions, const std::string& name, Record body, ObjectId parent) {
    const ObjectId node = additions.addRecord({"Model", "Model", "LimbNode"}, name, std::move(body));
    additions.connect(node, parent);
    additions.connect(additions.add({"NodeAttribute", "NodeAttribute", "LimbNode"}, name,
                                    propertyList(doubleProperty("Size", jointSize)), record("TypeFlags", "Skeleton")),
                      node);
    return node;
}

/// Gives a new root an empty cluster in each skin of its child, as some readers take the skeleton from the clusters.
void joinSkins(Additions& additions, const Object& child, const Affine& childLocal, ObjectId root,
               const std::string& name) {
    for (const Link& toCluster : child.destinations) {
        const Object& cluster = *toCluster.object;
        const std::optional<Affine> offset = matrixOf((*cluster.record)["Transform"]);
        const std::optional<Affine> link = matrixOf((*cluster.record)["TransformLink"]);
        if (!cluster.is("Deformer", "Cluster") || !offset || !link || cluster.destinations.empty())
            continue;
        const ObjectId own =
            additions.add({"Deformer", "SubDeformer", "Cluster"}, name, record("Version", 100),
                          record("UserData", "", ""), record("Transform", matrixValue(childLocal * *offset)),
                          record("TransformLink", matrixValue(*link * childLocal.inverse())));
        additions.connect(own, cluster.destinations.front().object->id);
        additions.connect(root, own);
    }
}

/// The names of the joints, and then of their tips: engines find a node by its name.
std::vector<std::string> namesOfNodes(const Character& character) {
    std::vector<std::string> names;
    for (const Joint& joint : character.skeleton.joints())
        names.push_back(writableName(joint.name));
    names = uniqueNames(std::move(names), "joint");
    for (JointIndex j = 0; j < character.skeleton.size(); ++j)
        names.push_back(names[j] + "_end");
    return uniqueNames(std::move(names), "tip");
}

/// Below a node, in whose space its parts are. They are one mesh.
void addRigidMesh(Additions& additions, ObjectId holder, SkinnedMesh mesh, const std::string& name, Losses& losses) {
    std::ranges::for_each(mesh.parts, bakeUvTransforms);
    const std::vector<ObjectId> materials = addMaterials(additions, mesh, name, losses);
    for (const std::vector<std::size_t>& group : partsByMesh(mesh)) {
        const JoinedMesh joined = joinParts(mesh, group, materials);
        const ObjectId node = additions.addRecord({"Model", "Model", "Mesh"}, name, modelBody({}));
        additions.connect(node, holder);
        additions.connect(addGeometry(additions, name, joined, {}), node);
        for (const ObjectId material : joined.materials)
            additions.connect(material, node);
    }
}

class CharacterBuilder {
public:
    CharacterBuilder(Additions& additions, ObjectId parent, const Character& character)
        : additions_(additions), parent_(parent), skeleton_(character.skeleton),
          rest_(toWorld(skeleton_, restPose(skeleton_))), stem_(toUtf8(character.file.stem())),
          names_(namesOfNodes(character)) {}

    void addJoints(std::span<const Clip> clips) {
        for (JointIndex j = 0; j < skeleton_.size(); ++j) {
            const Joint& joint = skeleton_[j];
            joints_.push_back(addBone(names_[j], modelBody(joint.rest, orderFor(skeleton_, j, clips)),
                                      joint.parent == noJoint ? parent_ : joints_[joint.parent], rest_[j]));
            if (joint.endSite) {
                const Transform tip{Quat::Identity(), *joint.endSite};
                Record body = modelBody(tip);
                setProperty(body, boolProperty(tipProperty, true, "U"));
                addBone(names_[skeleton_.size() + j], std::move(body), joints_[j], rest_[j] * tip);
            }
        }
    }

    void addMeshes(SkinnedMesh mesh, Losses& losses) {
        losses.addAvatar(mesh.avatar);
        addExpressionMorphs(mesh);
        std::ranges::for_each(mesh.parts, bakeUvTransforms);
        const std::vector<ObjectId> materials = addMaterials(additions_, mesh, stem_, losses);
        const std::vector<std::vector<std::size_t>> groups = partsByMesh(mesh);
        for (const std::vector<std::size_t>& group : groups) {
            const std::string& name = mesh.parts[group.front()].name;
            names_.push_back(writableName(name.empty() ? stem_ : name));
        }
        names_ = uniqueNames(std::move(names_), "mesh");
        for (std::size_t i = 0; i < groups.size(); ++i)
            addMesh(joinParts(mesh, groups[i], materials), names_[2 * joints_.size() + i], mesh.avatar);
    }

    /// Returns each joint's node.
    std::vector<ObjectId> finish() && {
        Record body = withChildren({}, record("Type", "BindPose"), record("Version", 100),
                                   record("NbPoseNodes", static_cast<int>(bindPose_.size())));
        std::ranges::move(bindPose_, std::back_inserter(body.children));
        additions_.addRecord({"Pose", "Pose", "BindPose"}, stem_, std::move(body));
        return std::move(joints_);
    }

private:
    void addToBindPose(ObjectId node, const Transform& world) {
        bindPose_.push_back(
            withChildren(record("PoseNode"), record("Node", node), record("Matrix", matrixValue(world))));
    }

    ObjectId addBone(const std::string& name, Record body, ObjectId parent, const Transform& world) {
        const ObjectId node = addBoneNode(additions_, name, std::move(body), parent);
        addToBindPose(node, world);
        return node;
    }

    /// A prop hangs from its joint, so that an engine can swap it for another.
    void addMesh(const JoinedMesh& mesh, const std::string& name, const Avatar& avatar) {
        const MeshPart& part = mesh.whole;
        const JointIndex holder = part.rigidProp ? part.weights.front().joints[0] : noJoint;
        const Transform world = holder == noJoint ? Transform() : rest_[holder];
        Record body = modelBody({});
        for (const auto& [key, text] : avatar.terms)
            setProperty(body, userText(std::string(own::termPrefix) + writableName(key), text));
        if (!part.colours.empty())
            setProperty(body, boolProperty(own::coloursTint, part.coloursTint, "U"));
        const ObjectId node = additions_.addRecord({"Model", "Model", "Mesh"}, name, std::move(body));
        const ObjectId geometry = addGeometry(additions_, name, mesh, world.inverse());
        additions_.connect(node, holder == noJoint ? parent_ : joints_[holder]);
        additions_.connect(geometry, node);
        for (const ObjectId material : mesh.materials)
            additions_.connect(material, node);
        addToBindPose(node, world);
        if (holder == noJoint)
            addSkin(part, name, geometry);
    }

    /// Every joint has a cluster, as some readers take the skeleton and its bind pose from the clusters alone.
    void addSkin(const MeshPart& part, const std::string& name, ObjectId geometry) {
        std::vector<std::vector<std::int32_t>> points(joints_.size());
        std::vector<std::vector<double>> weights(joints_.size());
        for (std::int32_t point = 0; point < std::ssize(part.weights); ++point) {
            const VertexWeights& own = part.weights[point];
            for (std::size_t k = 0; k < own.joints.size() && own.weights[k] > 0; ++k) {
                points[own.joints[k]].push_back(point);
                weights[own.joints[k]].push_back(own.weights[k]);
            }
        }
        const ObjectId skin = additions_.add({"Deformer", "Deformer", "Skin"}, name, record("Version", 101),
                                             record("Link_DeformAcuracy", 50.0));
        additions_.connect(skin, geometry);
        for (JointIndex j = 0; j < skeleton_.size(); ++j) {
            Record body = withChildren({}, record("Version", 100), record("UserData", "", ""));
            if (!points[j].empty())
                body = withChildren(std::move(body), record("Indexes", arrayValue(points[j])),
                                    record("Weights", arrayValue(weights[j])));
            const ObjectId cluster =
                additions_.addRecord({"Deformer", "SubDeformer", "Cluster"}, names_[j],
                                     withChildren(std::move(body), record("Transform", matrixValue(rest_[j].inverse())),
                                                  record("TransformLink", matrixValue(rest_[j]))));
            additions_.connect(cluster, skin);
            additions_.connect(joints_[j], cluster);
        }
    }

    Additions& additions_;
    ObjectId parent_;
    const Skeleton& skeleton_;
    WorldPose rest_;
    std::string stem_;
    std::vector<std::string> names_;
    std::vector<ObjectId> joints_;
    std::vector<Record> bindPose_;
};

} // namespace

ObjectId insertRootBone(ParsedFile& file, const std::string& name, std::span<const int> children) {
    const NodeTree& tree = file.tree;
    const int first = children.front();
    const ObjectId parent = tree.objects[tree.nodes[first].parent]->id;
    Additions additions(file.graph.firstFreeId());
    const ObjectId root = addBoneNode(additions, name, modelBody({}), parent);
    joinSkins(additions, *tree.objects[first], tree.nodes[first].local, root, name);
    std::vector<ObjectId> moved;
    for (const int child : children)
        additions.connect(moved.emplace_back(tree.objects[child]->id), root);
    std::erase_if(file.document.root.findOrAdd("Connections").children, [&](const Record& one) {
        return std::ranges::count(moved, one.value(1).integer) > 0 && one.value(2).integer == parent;
    });
    std::move(additions).moveInto(file.document);
    return root;
}

void addAttachedNodes(Document& document, const Character& character, float lengthRatio,
                      std::vector<ObjectId>& nodeOfJoint, Losses& losses) {
    const Skeleton& skeleton = character.skeleton;
    if (std::ssize(nodeOfJoint) == skeleton.size())
        return;
    ParsedFile file(std::move(document));
    Additions additions(file.graph.firstFreeId());
    for (JointIndex j = ownJointCount(skeleton); j < skeleton.size(); ++j) {
        const Joint& joint = skeleton[j];
        const ObjectId parent = nodeOfJoint[joint.parent];
        const Affine& above =
            file.tree.placements[std::ranges::find(file.tree.objects, parent, &Object::id) - file.tree.objects.begin()]
                .world;
        // The node undoes the file's unit and any scale of those above it, so that its meshes are in centimetres.
        const Transform world = rigidPart(above) * Transform{joint.rest.rotation, joint.rest.translation * lengthRatio};
        const NodeParts local =
            imported::splitAffine(above.inverse() * composeAffine(world.translation, world.rotation,
                                                                  Vec3::Constant(lengthRatio / centimetresPerMetre)));
        Record body = modelBody({local.rotation, local.translation / centimetresPerMetre});
        setProperty(body, vectorProperty("Lcl Scaling", "Lcl Scaling", local.scale));
        const std::string name = writableName(joint.name);
        const ObjectId holder =
            nodeOfJoint.emplace_back(additions.addRecord({"Model", "Model", "Null"}, name, std::move(body)));
        additions.connect(holder, parent);
        additions.connect(additions.add({"NodeAttribute", "NodeAttribute", "Null"}, name, record("TypeFlags", "Null")),
                          holder);
        addRigidMesh(additions, holder, attachedMesh(character, j), name + "_mesh", losses);
    }
    std::move(additions).moveInto(file.document);
    document = std::move(file.document);
}

Document emptyDocument() {
    constexpr std::string_view creator = "Understudy";
    Document document;
    document.root = withChildren(
        {},
        withChildren(record("FBXHeaderExtension"), record("FBXHeaderVersion", 1003),
                     record("FBXVersion", document.version), record("EncryptionType", 0), record("Creator", creator)),
        record("Creator", creator),
        withChildren(record("GlobalSettings"), record("Version", 1000),
                     propertyList(intProperty("UpAxis", 1), intProperty("UpAxisSign", 1), intProperty("FrontAxis", 2),
                                  intProperty("FrontAxisSign", 1), intProperty("CoordAxis", 0),
                                  intProperty("CoordAxisSign", 1), intProperty("OriginalUpAxis", 1),
                                  intProperty("OriginalUpAxisSign", 1), doubleProperty("UnitScaleFactor", 1),
                                  doubleProperty("OriginalUnitScaleFactor", 1))),
        withChildren(record("Documents"), record("Count", 1),
                     withChildren(record("Document", firstObjectId - 1, "Scene", "Scene"),
                                  propertyList(record("P", "SourceObject", "object", "", "")),
                                  record("RootNode", sceneRootId))),
        record("References"), record("Objects"), record("Connections"));
    return document;
}

ObjectId addGroup(Additions& additions, const std::string& name) {
    const ObjectId group = additions.addRecord({"Model", "Model", "Null"}, name, modelBody({}));
    additions.connect(group, sceneRootId);
    additions.connect(additions.add({"NodeAttribute", "NodeAttribute", "Null"}, name, record("TypeFlags", "Null")),
                      group);
    return group;
}

std::vector<ObjectId> addCharacter(Additions& additions, ObjectId parent, const Character& character,
                                   std::span<const Clip> clips, Losses& losses) {
    CharacterBuilder builder(additions, parent, character);
    builder.addJoints(clips);
    if (character.mesh)
        builder.addMeshes(*character.mesh, losses);
    return std::move(builder).finish();
}

void fitRotationOrders(Document& document, std::span<const ObjectId> nodeOfJoint, const Skeleton& skeleton,
                       std::span<const Clip> clips) {
    assert(std::ranges::is_sorted(nodeOfJoint));
    JointIndex j = 0;
    for (Record& object : document.root.findOrAdd("Objects").children)
        if (j < skeleton.size() && object.value().integer == nodeOfJoint[j]) {
            object.children = modelBody(skeleton[j].rest, orderFor(skeleton, j, clips)).children;
            ++j;
        }
}

} // namespace understudy::fbx
