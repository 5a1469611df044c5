// Animation and hierarchies off the usual path: other sizes, clips, precisions and forms, each against three.js.

import * as THREE from 'three';
import * as bulk from 'twinmath/bulk';
import { skinWithThree } from '../../tests/support/three-character.ts';
import { repeated } from '../timing.ts';
import { parentsOf, type RigShape, threeBonesOf, threeCharacterOf, threeClipOf, tracksOf } from './rigs.ts';
import { type Cell, measure, type Measured, printMatrix } from '../matrix.ts';
import { race } from '../race.ts';
import { randomFloats } from '../../tests/support/data.ts';
import { figure, printTable } from '../table.ts';

const PRECISIONS = { f32: Float32Array, f64: Float64Array };
/** A run is repeated until it has about this many joints, vertices or nodes. */
const LEAST_WORK = 20_000;
const USUAL: RigShape = { joints: 53, seconds: 1 };

const CROWDS: Readonly<Record<string, [shape: RigShape, characters: number, isInterleaved?: boolean]>> = {
  'Every track moves': [USUAL, 400],
  'A tenth of the joints move': [{ ...USUAL, moving: 0.1 }, 400],
  'Uneven times': [{ ...USUAL, uneven: true }, 400],
  'A clip of 60 s': [{ ...USUAL, seconds: 60 }, 400],
  'A clip of 60 s, uneven times': [{ ...USUAL, seconds: 60, uneven: true }, 400],
  STEP: [{ ...USUAL, interpolation: 'STEP' }, 400],
  CUBICSPLINE: [{ ...USUAL, interpolation: 'CUBICSPLINE' }, 400],
  'Children first': [{ ...USUAL, unsorted: true }, 400],
  'An interleaved pose': [USUAL, 400, true],
  '2 joints': [{ ...USUAL, joints: 2 }, 4000],
  '2,000 joints': [{ ...USUAL, joints: 2000 }, 10],
  'One character': [USUAL, 1],
  'One character, uneven times': [{ ...USUAL, uneven: true }, 1],
};

type Run = () => ArrayLike<number>;

/** Measures one kind of work, of `count` items, in each precision. */
async function measureRow(
  work: string,
  count: number,
  three: Run,
  oursIn: (Floats: Float32ArrayConstructor | Float64ArrayConstructor) => Run,
): Promise<Measured[]> {
  const repeats = Math.ceil(LEAST_WORK / count);
  const row = [];
  for (const [data, Floats] of Object.entries(PRECISIONS)) {
    const cell: Cell = {
      work,
      count: count * repeats,
      twinmath: repeated(oursIn(Floats), repeats),
      peers: { 'three.js': repeated(three, repeats) },
    };
    // What a call does before its loop runs only once a call, so V8 is slow to optimise it.
    for (let i = 0; i < 10; i++) cell.twinmath();
    row.push(await measure(data, cell));
  }
  return row;
}

function measureCrowd(
  work: string,
  shape: RigShape,
  count: number,
  isInterleaved = false,
): Promise<Measured[]> {
  const [parents, tracks] = [parentsOf(shape), tracksOf(shape)];
  const skeleton = bulk.createSkeleton({ parents });
  const [clip, threeClip] = [bulk.createClip(skeleton, tracks), threeClipOf(tracks, shape.seconds)];
  const times = randomFloats(count, 0, shape.seconds);
  const characters = Array.from(times, () => threeCharacterOf(parents, threeClip));
  const three = (): Float32Array => characters.map((pose, i) => pose(times[i]))[0];
  return measureRow(work, count * shape.joints, three, (Floats) => {
    const given = new Floats(times);
    const data = new Floats(10 * count * shape.joints);
    const [rotations, translations, scales] = [0, 4, 7].map(
      (offset) => ({ data, stride: 10, offset }) as bulk.PoseOutput['scales'],
    );
    const pose: bulk.PoseOutput = isInterleaved
      ? { rotations, translations, scales }
      : bulk.sampleClip(clip, given);
    const matrices = new Floats(16 * count * shape.joints);
    return () =>
      bulk
        .skinMatrices(skeleton, bulk.sampleClip(clip, given, pose), matrices)
        .subarray(0, 16 * shape.joints);
  });
}

interface MeshShape {
  readonly vertices: number;
  readonly Joints: Uint8ArrayConstructor | Uint16ArrayConstructor | Uint32ArrayConstructor;
  readonly joints: number;
  /** From one position to the next. */
  readonly stride?: number;
}

const MESHES: Readonly<Record<string, MeshShape>> = {
  '8-bit joints': { vertices: 20_000, Joints: Uint8Array, joints: 53 },
  '16-bit joints, 2,000 of them': { vertices: 20_000, Joints: Uint16Array, joints: 2000 },
  '32-bit joints': { vertices: 20_000, Joints: Uint32Array, joints: 53 },
  'Interleaved positions': { vertices: 20_000, Joints: Uint8Array, joints: 53, stride: 8 },
  '200,000 vertices': { vertices: 200_000, Joints: Uint8Array, joints: 53 },
  '24 vertices': { vertices: 24, Joints: Uint8Array, joints: 53 },
};

function measureMesh(
  work: string,
  { vertices, Joints, joints: count, stride = 3 }: MeshShape,
): Promise<Measured[]> {
  const data = randomFloats(stride * vertices, -1, 1);
  const joints = new Joints(randomFloats(4 * vertices, 0, count - 1, 2));
  const weights = new Float32Array(4 * vertices).map((_, i) => [0.4, 0.3, 0.2, 0.1][(i + (i >> 2)) % 4]);
  const matrices = bulk.mat4FromTranslation(randomFloats(3 * count, -1, 1));
  const geometry = new THREE.BufferGeometry()
    .setAttribute(
      'position',
      new THREE.InterleavedBufferAttribute(new THREE.InterleavedBuffer(data, stride), 3, 0),
    )
    .setAttribute('skinIndex', new THREE.BufferAttribute(joints, 4))
    .setAttribute('skinWeight', new THREE.BufferAttribute(weights, 4));
  const mesh = new THREE.SkinnedMesh(geometry);
  mesh.skeleton = new THREE.Skeleton(threeBonesOf(parentsOf({ joints: count }))[1]);
  mesh.skeleton.bones.forEach((bone, i) => bone.matrixWorld.fromArray(matrices, 16 * i));
  const theirs = new Float32Array(3 * vertices);
  return measureRow(
    work,
    vertices,
    () => skinWithThree(mesh, theirs),
    (Floats) => {
      const [palette, out] = [new Floats(matrices), new Floats(3 * vertices)];
      return () => bulk.skinVertices({ positions: { data, stride }, joints, weights }, palette, out);
    },
  );
}

/** Each case's nodes, and whether its parents are checked in every call. */
const TREES: Readonly<Record<string, [Parameters<typeof parentsOf>[0], boolean]>> = {
  'A random tree of 10,000': [{ joints: 10_000 }, false],
  'Children first': [{ joints: 10_000, unsorted: true }, false],
  'Without createHierarchy': [{ joints: 10_000 }, true],
  '100,000 nodes, children first': [{ joints: 100_000, unsorted: true }, false],
  '20 nodes': [{ joints: 20 }, false],
};

function measureTree(work: string, parents: Int32Array, isRaw: boolean): Promise<Measured[]> {
  const count = parents.length;
  const rotations = bulk.quatNormalize(randomFloats(4 * count, -1, 1));
  const translations = randomFloats(3 * count, -1, 1, 2);
  const [root, bones] = threeBonesOf(parents);
  bones.forEach((bone, i) => {
    bone.quaternion.fromArray(rotations, 4 * i);
    bone.position.fromArray(translations, 3 * i);
  });
  const hierarchy = isRaw ? parents : bulk.createHierarchy(parents);
  function three(): number[] {
    root.updateMatrixWorld();
    return bones[count >> 1].matrixWorld.elements;
  }
  return measureRow(work, count, three, (Floats) => {
    const [given, scales, out] = [
      new Floats(translations),
      new Floats(3 * count).fill(1),
      new Floats(16 * count),
    ];
    const checked = out.subarray(16 * (count >> 1)).subarray(0, 16);
    return () => bulk.composeHierarchy(rotations, given, scales, hierarchy, out) && checked;
  });
}

/** The time of a call when the calls go round a few long clips, and when they go round many. */
async function raceClipCounts(): Promise<void> {
  const CALLS = 200;
  const shape = { ...USUAL, seconds: 10 };
  const [skeleton, tracks] = [bulk.createSkeleton({ parents: parentsOf(shape) }), tracksOf(shape)];
  const clips = Array.from({ length: CALLS }, () => bulk.createClip(skeleton, tracks));
  const rows = [];
  for (const characters of [1, 10, 100]) {
    const times = randomFloats(characters, 0, shape.seconds);
    const pose = bulk.sampleClip(clips[0], times);
    const cycle = (count: number) => (): void => {
      for (let i = 0; i < CALLS; i++) bulk.sampleClip(clips[i % count], times, pose);
    };
    const { few, dozen, all } = await race({ few: cycle(3), dozen: cycle(12), all: cycle(CALLS) }, 9);
    rows.push({
      Characters: characters,
      '3 clips, µs': figure((1000 * few) / CALLS),
      '12 clips': figure(dozen / few),
      '200 clips': figure(all / few),
    });
  }
  printTable('sampleClip going round clips of 10 s, in times as long as with 3', rows);
}

async function raceMatrix<Case>(
  title: string,
  cases: Readonly<Record<string, Case>>,
  run: (work: string, given: Case) => Promise<Measured[]>,
): Promise<void> {
  const cells = [];
  for (const [work, given] of Object.entries(cases)) cells.push(...(await run(work, given)));
  printMatrix(title, cells);
}

export const SHAPE_RACES = {
  clips: raceClipCounts,
  rigs: () =>
    raceMatrix('From a clip to skin matrices, by the joint', CROWDS, (work, crowd) =>
      measureCrowd(work, ...crowd),
    ),
  meshes: () => raceMatrix('skinVertices, by the vertex', MESHES, measureMesh),
  trees: () =>
    raceMatrix('composeHierarchy, by the node', TREES, (work, [shape, isRaw]) =>
      measureTree(work, parentsOf(shape), isRaw),
    ),
};
