// Plays each clip of a glb by name in three.js, beside a folder of joint positions: play_set.js SET.glb FOLDER
// One mixer plays them all in turn, as a game does. Exits 1 when a joint is further off than the tolerance.
const fs = require("fs");
const path = require("path");

const toleranceMetres = 1e-4;
const [file, folder] = process.argv.slice(2);

function worstError(THREE, gltf, mixer, clip, table) {
    const [header, ...rows] = table.trim().split(/\r?\n/).map((line) => line.split(","));
    const nodes = new Map();
    gltf.scene.traverse((node) => nodes.set(node.userData.name, node));
    const action = mixer.stopAllAction().clipAction(clip).setLoop(THREE.LoopOnce);
    action.clampWhenFinished = true;
    let worst = 0;
    for (const row of rows.map((cells) => cells.map(Number))) {
        action.reset().play();
        mixer.setTime(row[1]);
        gltf.scene.updateMatrixWorld(true);
        for (let column = 2; column < header.length; column += 3) {
            const played = nodes.get(header[column].slice(0, -2)).getWorldPosition(new THREE.Vector3());
            worst = Math.max(worst, played.distanceTo(new THREE.Vector3().fromArray(row, column)));
        }
    }
    return worst;
}

async function main() {
    const home = path.join(path.dirname(require.resolve("three")), "..");
    const THREE = await import(path.join(home, "build/three.module.js"));
    const { GLTFLoader } = await import(path.join(home, "examples/jsm/loaders/GLTFLoader.js"));
    const loader = new GLTFLoader().register(() => ({ name: "no-textures", loadTexture: async () => null }));
    const gltf = await loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, "");
    const mixer = new THREE.AnimationMixer(gltf.scene);
    const errors = fs.readdirSync(folder).map((table) => {
        const clip = gltf.animations.find((one) => one.name.replace(/[/\\:*?"<>|]/g, "_") + ".csv" === table);
        if (!clip) throw new Error(`the file has no animation for ${table}`);
        return worstError(THREE, gltf, mixer, clip, fs.readFileSync(path.join(folder, table), "utf8"));
    });
    const worst = Math.max(...errors);
    console.log(`three.js: ${errors.length} clips, joints within ${(worst * 1000).toFixed(4)} mm`);
    process.exitCode = worst <= toleranceMetres ? 0 : 1;
}

main();
