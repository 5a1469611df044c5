// Holds the two loading recipes of docs/animation.md to the vertices that three.js skins.

import { WebIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { url as mannequinUrl } from '@pmndrs/viverse/dist/assets/mannequin.js';
import { url as walkUrl } from '@pmndrs/viverse/dist/assets/walk.js';
import { MeshoptDecoder } from 'meshoptimizer';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { sampleClip, skinMatrices, skinVertices } from 'twinmath/bulk';
import { afterAll, expect, test, vi } from 'vitest';
import { importRecipe } from './recipes.ts';

/** The time that the recipes sample, and a tenth of a millimetre. */
const [TIME, NEAR] = [0.3, 1e-4];

// three.js reports a download's progress with a class that Node lacks.
vi.stubGlobal('ProgressEvent', Event);
afterAll(() => vi.unstubAllGlobals());

const fromGltf = await importRecipe('docs/animation.md', '@gltf-transform/core');
const fromThree = await importRecipe('docs/animation.md', 'GLTFLoader');
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
const io = new WebIO()
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
const bodyOf = (scene) => scene.getObjectByProperty('isSkinnedMesh', true);

async function readDocument(url) {
  const document = await io.readBinary(new Uint8Array(await (await fetch(url)).arrayBuffer()));
  document.disposeExtension('EXT_meshopt_compression');
  return document;
}

function skinned(recipe, rig, animation, mesh) {
  const pose = sampleClip(recipe.convertClip(rig, animation), Float32Array.of(TIME));
  return skinVertices(recipe.convertMesh(mesh), skinMatrices(rig.skeleton, pose)).positions;
}

/** How far the worst of `positions` is from where three.js puts it. It leaves the scene in that pose. */
function errorOf(positions, scene, animation) {
  const body = bodyOf(scene);
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animation).play();
  mixer.setTime(TIME);
  scene.updateMatrixWorld(true);
  const errors = Array.from({ length: body.geometry.attributes.position.count }, (_, i) => {
    const theirs = body.localToWorld(body.getVertexPosition(i, new THREE.Vector3()));
    return theirs.distanceTo(new THREE.Vector3().fromArray(positions, 3 * i));
  });
  return Math.max(...errors);
}

test('both recipes play a clip from one file on a quantised mesh from another', async () => {
  const [{ scene }, { animations }] = await Promise.all(
    [mannequinUrl, walkUrl].map((url) => loader.loadAsync(url)),
  );
  for (const { positions } of [fromGltf, fromThree])
    expect(errorOf(positions, scene, animations[0])).toBeLessThan(NEAR);
});

test('both recipes follow an armature that moves, and leave out what is not a joint', async () => {
  const document = await readDocument(mannequinUrl);
  const [buffer] = document.getRoot().listBuffers();
  const body = document
    .getRoot()
    .listNodes()
    .find((node) => node.getSkin());
  const [root, hips, spine] = body.getSkin().listJoints();
  // Neither the armature nor the prop has a name, and a node that is not a joint has a joint's.
  const armature = document.createNode().setRotation([0.6, 0, 0, 0.8]).setScale([2, 1, 0.5]).addChild(root);
  const [prop, namesake] = [document.createNode(), document.createNode(spine.getName())];
  const stand = document.createNode('stand').setTranslation([1, 2, 3]).addChild(armature);
  document.getRoot().listScenes()[0].addChild(stand).addChild(prop).addChild(namesake);

  const animation = document.createAnimation();
  const accessor = (type, values) =>
    document.createAccessor().setType(type).setArray(Float32Array.from(values)).setBuffer(buffer);
  for (const [node, path, interpolation, type, values] of [
    [armature, 'translation', 'CUBICSPLINE', 'VEC3', [0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0]],
    [hips, 'rotation', 'STEP', 'VEC4', [0, 0.6, 0, 0.8, 0, 0, 0, 1]],
    [spine, 'scale', 'LINEAR', 'VEC3', [1, 1, 1, 2, 3, 4]],
    [prop, 'scale', 'LINEAR', 'VEC3', [5, 5, 5, 6, 6, 6]],
    [namesake, 'translation', 'LINEAR', 'VEC3', [5, 5, 5, 6, 6, 6]],
    [stand, 'weights', 'LINEAR', 'SCALAR', [0, 1]],
  ]) {
    const sampler = document.createAnimationSampler().setInterpolation(interpolation);
    sampler.setInput(accessor('SCALAR', [0, 1])).setOutput(accessor(type, values));
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path);
    animation.addSampler(sampler).addChannel(channel.setSampler(sampler));
  }

  const { scene, animations } = await loader.parseAsync((await io.writeBinary(document)).buffer, '');
  const withMorph = animations[0].clone();
  withMorph.tracks.push(new THREE.NumberKeyframeTrack('stand.morphTargetInfluences', [0], [0]));
  for (const positions of [
    skinned(fromGltf, fromGltf.convertRig(body.getSkin()), animation, body.getMesh().listPrimitives()[0]),
    skinned(fromThree, fromThree.convertRig(bodyOf(scene)), withMorph, bodyOf(scene).geometry),
  ])
    expect(errorOf(positions, scene, animations[0])).toBeLessThan(NEAR);
});

test("the three.js recipe takes a bind matrix, and a track that is named through the mesh's bones", async () => {
  const body = bodyOf((await loader.loadAsync(mannequinUrl)).scene);
  body
    .add(body.skeleton.bones[0])
    .bind(body.skeleton, new THREE.Matrix4().makeRotationX(1).setPosition(0, 1, 0));
  const turn = new THREE.QuaternionKeyframeTrack(
    '.bones[spine].quaternion',
    [0, 1],
    [0, 0, 0, 1, 1, 0, 0, 0],
  );
  const animation = new THREE.AnimationClip('turn', 1, [turn]);
  const positions = skinned(fromThree, fromThree.convertRig(body), animation, body.geometry);
  expect(errorOf(positions, body.removeFromParent(), animation)).toBeLessThan(NEAR);
});

test('the recipes refuse what they would play wrongly', async () => {
  const [mannequin, walk] = await Promise.all([mannequinUrl, walkUrl].map(readDocument));
  const rig = fromGltf.convertRig(mannequin.getRoot().listSkins()[0]);
  rig.nodes[1].setName('spine');
  expect(() => fromGltf.convertClip(rig, walk.getRoot().listAnimations()[0])).toThrow('are named spine');
  const [primitive] = mannequin.getRoot().listMeshes()[0].listPrimitives();
  primitive.setAttribute('WEIGHTS_1', primitive.getAttribute('WEIGHTS_0'));
  expect(() => fromGltf.convertMesh(primitive)).toThrow('more than four weights');

  const threeRig = fromThree.convertRig(bodyOf((await loader.loadAsync(mannequinUrl)).scene));
  const track = new THREE.VectorKeyframeTrack('spine.scale', [0], [1, 1, 1], THREE.InterpolateSmooth);
  expect(() => fromThree.convertClip(threeRig, new THREE.AnimationClip('', 1, [track]))).toThrow(
    'neither linear',
  );
});

test('both recipes refuse a clip that is for other joints', async () => {
  const [mannequin, walk] = await Promise.all([mannequinUrl, walkUrl].map(readDocument));
  for (const node of walk.getRoot().listNodes()) node.setName(`other_${node.getName()}`);
  const rig = fromGltf.convertRig(mannequin.getRoot().listSkins()[0]);
  expect(() => fromGltf.convertClip(rig, walk.getRoot().listAnimations()[0])).toThrow('moves no joint');

  const { animations } = await loader.parseAsync((await io.writeBinary(walk)).buffer, '');
  const body = bodyOf((await loader.loadAsync(mannequinUrl)).scene);
  expect(() => fromThree.convertClip(fromThree.convertRig(body), animations[0])).toThrow('moves no joint');
});
