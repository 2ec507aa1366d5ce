// Prints as JSON what three.js shows at each time: node in_three.js TIMES FILE.bvh, or TIMES AVATAR.vrm FILE.vrma
const fs = require("fs");
const { pathToFileURL } = require("url");

// These packages' modules, which unlike their CommonJS builds share one copy of three.js.
const load = (file) => import(pathToFileURL(`${process.env.NODE_PATH}/${file}`));
const [times, ...files] = process.argv.slice(2);
globalThis.self = globalThis;
globalThis.ProgressEvent ??= class {};

function moments(THREE, root, clip, look) {
    const mixer = new THREE.AnimationMixer(root);
    const action = mixer.clipAction(clip).setLoop(THREE.LoopOnce).play();
    action.clampWhenFinished = true;
    return JSON.parse(times).map((seconds) => {
        mixer.setTime(seconds);
        return look((node) => node.getWorldPosition(new THREE.Vector3()).toArray());
    });
}

async function playBvh(THREE, file) {
    const { BVHLoader } = await load("three/examples/jsm/loaders/BVHLoader.js");
    const { skeleton, clip } = new BVHLoader().parse(fs.readFileSync(file, "utf8"));
    return moments(THREE, skeleton.bones[0], clip, (placeOf) => ({
        joints: skeleton.bones.map((bone) => [bone.name, placeOf(bone)]),
    }));
}

// three-vrm finds a bone by its name, so it plays nothing on an avatar whose nodes have none.
function nameNodes(json) {
    json.nodes.forEach((node, index) => (node.name ||= `node_${index}`));
}

async function playVrma(THREE, avatarFile, animationFile) {
    const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
    const { VRMLoaderPlugin, VRMUtils } = await load("@pixiv/three-vrm/lib/three-vrm.module.js");
    const vrma = await load("@pixiv/three-vrm-animation/lib/three-vrm-animation.module.js");
    const loader = new GLTFLoader()
        .register(() => ({ name: "blank textures", loadTexture: async () => new THREE.Texture() }))
        .register((parser) => ({ name: "node names", beforeRoot: () => nameNodes(parser.json) }))
        .register((parser) => new VRMLoaderPlugin(parser))
        .register((parser) => new vrma.VRMAnimationLoaderPlugin(parser));
    const parse = (file) => loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, "");
    const avatar = await parse(avatarFile);
    const vrm = avatar.userData.vrm;
    VRMUtils.rotateVRM0(vrm);
    const clip = vrma.createVRMAnimationClip((await parse(animationFile)).userData.vrmAnimations[0], vrm);
    const nodes = await avatar.parser.getDependencies("node");
    const nameInFile = (node) => avatar.parser.json.nodes[nodes.indexOf(node)].name;
    return moments(THREE, vrm.scene, clip, (placeOf) => {
        vrm.humanoid.update();
        return {
            joints: Object.values(vrm.humanoid.rawHumanBones).map(({ node }) => [nameInFile(node), placeOf(node)]),
            face: [
                ...["happy", "smirk"].map((name) => vrm.expressionManager?.getValue(name) ?? 0),
                ...[vrm.lookAt?.yaw, vrm.lookAt?.pitch].map((angle) => THREE.MathUtils.degToRad(angle ?? 0)),
            ],
        };
    });
}

load("three/build/three.module.js")
    .then((THREE) => (files.length === 1 ? playBvh : playVrma)(THREE, ...files))
    .then((shown) => console.log(JSON.stringify(shown)));
