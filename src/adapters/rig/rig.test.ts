// Both readers, on glTF files that the tests write.

import { Document, WebIO } from '@gltf-transform/core';
import { KHRMeshQuantization } from '@gltf-transform/extensions';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import * as gltf from 'twinmath/gltf';
import * as three from 'twinmath/three';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../harness/tests/support/close.ts';
import { playRig, playWithThree } from '../../../harness/tests/support/three-rig.ts';

const io = new WebIO().registerExtensions([KHRMeshQuantization]);
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const TYPES = { POSITION: 'VEC3', NORMAL: 'VEC3', translation: 'VEC3', scale: 'VEC3', weights: 'SCALAR' };
const thrice = (values) => [...values, ...values, ...values];

class File {
  document = new Document();
  buffer = this.document.createBuffer();
  scene = this.document.createScene();
  animation = undefined;

  accessor(type, values) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    return this.document.createAccessor().setType(type).setArray(array).setBuffer(this.buffer);
  }

  node(name, parent = this.scene) {
    const node = this.document.createNode(name);
    parent?.addChild(node);
    return node;
  }

  #fill(holder, attributes) {
    for (const [name, values] of Object.entries(attributes)) {
      const accessor = values.getArray ? values : this.accessor(TYPES[name] ?? 'VEC4', values);
      holder.setAttribute(name, accessor);
    }
    return holder;
  }

  mesh(attributes = {}, targets = []) {
    const primitive = this.#fill(this.document.createPrimitive(), { POSITION: TRIANGLE, ...attributes });
    for (const target of targets)
      primitive.addTarget(this.#fill(this.document.createPrimitiveTarget(), target));
    return this.document.createMesh().addPrimitive(primitive);
  }

  skin(joints, shifts) {
    const skin = this.document.createSkin();
    for (const joint of joints) skin.addJoint(joint);
    return shifts
      ? skin.setInverseBindMatrices(this.accessor('MAT4', bulk.mat4FromTranslation(shifts)))
      : skin;
  }

  move(node, path, values, interpolation = 'LINEAR') {
    const output = values.getArray ? values : this.accessor(TYPES[path] ?? 'VEC4', values);
    const sampler = this.document.createAnimationSampler().setInterpolation(interpolation);
    sampler.setInput(this.accessor('SCALAR', [0, 1])).setOutput(output);
    const channel = this.document.createAnimationChannel().setTargetNode(node).setTargetPath(path);
    (this.animation ??= this.document.createAnimation())
      .addSampler(sampler)
      .addChannel(channel.setSampler(sampler));
    return this;
  }

  async forThree() {
    return new GLTFLoader().parseAsync((await io.writeBinary(this.document)).buffer, '');
  }
}

/** Each loads a file afresh, and gives its rig, its meshes by the names of their nodes, and how to read its clip for any rig. */
const READERS = {
  async 'glTF Transform'(file) {
    const document = await io.readBinary(await io.writeBinary(file.document));
    const rig = gltf.readRig(document);
    const meshesOf = (name) => [...rig.meshes].find(([node]) => node.getName() === name)[1];
    return { rig, meshesOf, clipFor: ({ readClip }) => readClip(document.getRoot().listAnimations()[0]) };
  },
  async 'three.js'(file) {
    const { scene, animations } = await file.forThree();
    const rig = three.readRig(scene);
    const meshesOf = (name) => meshesUnder(scene, name).flatMap((mesh) => rig.meshes.get(mesh));
    return { rig, meshesOf, clipFor: (own) => own.readClip(animations[0], own === rig ? undefined : scene) };
  },
};

function meshesUnder(scene, name) {
  const node = scene.getObjectByName(name);
  return node.isMesh ? [node] : node.children.filter(({ isMesh, userData }) => isMesh && !userData.name);
}

const weighted = (joints, weights) => ({
  JOINTS_0: Uint8Array.from(thrice(joints)),
  WEIGHTS_0: thrice(weights),
});
const atRest = ({ skeleton }, meshes) => playRig(skeleton, bulk.createClip(skeleton, []), 0, meshes);

/** How far the clip has moved each of the rig's joints along x by its end. */
const shiftsOf = (clip) => [...bulk.sampleClip(clip, 1).translations].filter((_, i) => i % 3 === 0);

describe.each(Object.entries(READERS))('through %s', (_, read) => {
  test('a whole file plays as in three.js', async () => {
    const file = new File();
    file.document.createExtension(KHRMeshQuantization).setRequired(true);
    const armature = file.node('').setRotation([0.6, 0, 0, 0.8]).setScale([2, -1, 0.5]);
    const hip = file.node('hip', armature).setTranslation([0, 1, 0]);
    const knee = file
      .node('knee', file.node('not a joint', hip).setTranslation([1, 0, 0]))
      .setMesh(file.mesh());
    const POSITION = file
      .accessor('VEC3', Int16Array.of(0, 0, -32_767, 9000, 0, 0, 0, 20_000, 0))
      .setNormalized(true);
    const WEIGHTS_0 = file.accessor('VEC4', Uint8Array.from(thrice([51, 204, 0, 0]))).setNormalized(true);
    const sparse = file.accessor('VEC3', [0, 0, 0, 0, 0, 3, 0, 0, 0]).setSparse(true);
    const targets = [{ POSITION: sparse }, { POSITION: thrice([1, 2, 0]) }];
    const body = file
      .mesh({ ...weighted([0, 1, 0, 0], []), POSITION, WEIGHTS_0 }, targets)
      .setWeights([0.5, 0.25]);
    // The skins bind the same joints differently, and a skinned mesh ignores its own node's transform.
    const skinned = file
      .node('body')
      .setMesh(body)
      .setSkin(file.skin([hip, knee], [0, -1, 0, -1, -1, 0]))
      .setTranslation([9, 9, 9]);
    file
      .node('coat')
      .setMesh(body)
      .setSkin(file.skin([knee, hip], [3, 0, 0, 0, -1, 0]))
      .setWeights([0, 1]);
    const face = file.mesh({}, targets).addPrimitive(file.mesh({}, targets.toReversed()).listPrimitives()[0]);
    const head = file.node('head', hip).setMesh(face);
    const turn = file
      .accessor('VEC4', Int16Array.of(0, 0, 0, 32_767, 0, 19_660, 0, 26_214))
      .setNormalized(true);
    file
      .move(armature, 'translation', [0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0], 'CUBICSPLINE')
      .move(hip, 'rotation', turn)
      .move(knee, 'scale', [1, 2, 3, 1, 1, 1], 'STEP')
      .move(skinned, 'weights', [1, 0, 0, 1])
      .move(head, 'weights', [0, 0, 0, 1, 2, -1, 1, 3, 1, 0, 0, 0], 'CUBICSPLINE');

    const { rig, meshesOf, clipFor } = await read(file);
    const { scene, animations } = await file.forThree();
    const names = ['body', 'coat', 'head', 'knee'];
    const theirs = names.flatMap((name) => meshesUnder(scene, name));
    expect([theirs.length, rig.jointOf('hip'), rig.jointOf('knee')]).toEqual([5, 0, 1]);
    for (const time of [0, 0.3, 1.75])
      expectClose(
        playRig(rig.skeleton, clipFor(rig), time, names.flatMap(meshesOf)),
        playWithThree(scene, animations[0], time, theirs),
        1e-4,
      );
    const worlds = bulk.jointMatrices(rig.skeleton, bulk.sampleClip(clipFor(rig), 0.75));
    expectClose(worlds.subarray(16, 32), scene.getObjectByName('knee').matrixWorld.elements, 1e-4);
  });

  test('all ten weights of a vertex count', async () => {
    const file = new File();
    const joints = Array.from({ length: 10 }, (_zero, i) =>
      file.node(`joint${i}`).setTranslation([i === 8 ? 100 : 0, i, 0]),
    );
    const sets = [0, 1, 2].flatMap((set) => {
      const slots = [0, 1, 2, 3].map((k) => 4 * set + k);
      // The last two slots have no weight, and name joints that the skin lacks.
      const { JOINTS_0, WEIGHTS_0 } = weighted(
        slots,
        slots.map((slot) => (slot < 10 ? 0.1 : 0)),
      );
      return [
        [`JOINTS_${set}`, JOINTS_0],
        [`WEIGHTS_${set}`, WEIGHTS_0],
      ];
    });
    file
      .node('body')
      .setMesh(file.mesh(Object.fromEntries(sets)))
      .setSkin(file.skin(joints));
    const { rig, meshesOf } = await read(file);
    expectClose(atRest(rig, meshesOf('body')).slice(0, 3), [10, 4.5, 0], 1e-5);
  });

  test('a file with no skin and no clip works, with the weights of its mesh or its node', async () => {
    const file = new File();
    const mesh = file
      .mesh({ NORMAL: thrice([0, 0, 1]), TANGENT: thrice([1, 0, 0, 1]) }, [
        { POSITION: thrice([0, 0, 4]) },
        { NORMAL: thrice([0, 1, 0]) },
      ])
      .setWeights([0.5, 1]);
    file.node('plain').setMesh(mesh).setTranslation([1, 0, 0]);
    file
      .node('mirrored')
      .setMesh(mesh)
      .setWeights([1, 0])
      .setMatrix([...math.mat4FromScale([-1, 1, 1])]);
    const { rig, meshesOf } = await read(file);
    expectClose(
      atRest(rig, ['plain', 'mirrored'].flatMap(meshesOf)),
      [1, 0, 2, 2, 0, 2, 1, 1, 2, 0, 0, 4, -1, 0, 4, 0, 1, 4],
    );
    const matrices = bulk.skinMatrices(rig.skeleton, bulk.sampleClip(bulk.createClip(rig.skeleton, []), 0));
    expectClose(
      bulk.skinVertices(meshesOf('plain')[0], matrices).normals,
      thrice([0, Math.SQRT1_2, Math.SQRT1_2]),
    );
    expectClose(bulk.skinVertices(meshesOf('mirrored')[0], matrices).tangents, thrice([-1, 0, 0, -1]));
  });

  test('a joint outside the scene has its own transform, and one past the skin throws', async () => {
    const file = new File();
    const body = file.node('body').setSkin(file.skin([file.node('lost', null).setTranslation([0, 0, 7])]));
    body.setMesh(file.mesh(weighted([0, 0, 0, 0], [1, 0, 0, 0])));
    const { rig, meshesOf } = await read(file);
    expectClose(atRest(rig, meshesOf('body')).slice(0, 3), [0, 0, 7]);
    body.setMesh(file.mesh(weighted([0, 1, 0, 0], [0.5, 0.5, 0, 0])));
    await expect(read(file)).rejects.toThrow(
      'vertex 0 of the node "body" follows joint 1, but its skin has 1',
    );
  });

  /** A file with a chain for each list of names. The end of the first is moved along x by 5, and marked by a y of 1. */
  function chains(first, ...others) {
    const file = new File();
    const build = (names) => names.reduce((parent, name) => file.node(name, parent), file.scene);
    const before = others.filter(({ comesFirst }) => comesFirst).map(build);
    const end = build(first).setTranslation([0, 1, 0]);
    others.slice(before.length).forEach(build);
    return file.move(end, 'translation', [0, 1, 0, 5, 1, 0]);
  }
  const early = (...names) => Object.assign(names, { comesFirst: true });

  test.each([
    [
      'two joints of one name, under different parents',
      chains(['left', 'tip'], ['right', 'tip']),
      chains(['left', 'tip'], early('right', 'tip')),
    ],
    [
      'two of one name, told apart by their rest poses',
      chains(['arm'], ['arm']),
      chains(['arm'], early('arm')),
    ],
    ['no names, and the same hierarchy', chains(['', ''], ['', ''], ['']), chains(['', ''], ['', ''], [''])],
    [
      'other nodes above and beside',
      chains(['Armature', 'mixamorig:Hips'], ['body']),
      chains(['mixamorig:Hips'], ['prop']),
    ],
  ])('a clip from a second file moves the right joint: %s', async (_title, model, motion) => {
    const [{ rig, clipFor }, second] = await Promise.all([model, motion].map(read));
    const shifts = shiftsOf(second.clipFor(rig));
    expect(shifts).toEqual(shiftsOf(clipFor(rig)));
    expect(shifts.filter(Boolean)).toEqual([5]);
  });

  test.each([
    [
      chains(['left', 'tip'], ['right', 'tip']),
      chains(['tip']),
      'moves the node "tip", and the hierarchies do not show which',
    ],
    [chains(['', '', '']), chains(['', '']), 'moves a node with no name, and the hierarchies'],
    [chains(['hip']), chains(['tail']), 'moves no joint of this rig'],
  ])('a clip that could move the wrong joint throws: %#', async (model, motion, message) => {
    const [{ rig }, { clipFor }] = await Promise.all([model, motion].map(read));
    expect(() => clipFor(rig)).toThrow(message);
  });

  test('a joint is found by its name in the file', async () => {
    const { rig } = await read(chains(['mixamorig:Hips', 'a.b'], ['a.b']));
    const { translations } = bulk.sampleClip(bulk.createClip(rig.skeleton, []), 0);
    expect(translations[3 * rig.jointOf('mixamorig:Hips') + 1]).toBe(0);
    expect(() => rig.jointOf('a.b')).toThrow('2 nodes are named "a.b"');
    expect(() => rig.jointOf('tail')).toThrow('no node is named "tail"');
    expect(() => rig.jointOf({})).toThrow('a node of this rig');
    expect(() => rig.readClip(undefined)).toThrow('readClip: animation is undefined');
  });
});

test('a three.js clip of nodes with no names asks for its own scene', async () => {
  const file = new File();
  file.move(file.node(''), 'translation', [0, 0, 0, 1, 0, 0]);
  const [first, second] = [await file.forThree(), await file.forThree()];
  expect(() => three.readRig(first.scene).readClip(second.animations[0])).toThrow(
    "give readClip that file's scene",
  );
  expect(() => three.readRig(first)).toThrow('such as gltf.scene');
  expect(() => gltf.readRig(first)).toThrow('a Document of glTF Transform');
  expect(() => gltf.readRig(new Document())).toThrow('the file has no nodes');
});
