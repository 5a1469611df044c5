// A small character with everything that a glTF file may have, built with either version of three.js.

import type * as Three from 'three/webgpu';
import type { ThreeModule } from './three-field.ts';

export interface Figure {
  readonly model: Three.Object3D;
  /** "sway" and "bow" loop. "leap" ends far from where it starts, and "swell" has only morph weights. */
  readonly clips: Three.AnimationClip[];
}

function textureOf(three: ThreeModule, texel: (x: number, y: number) => number[]): Three.DataTexture {
  const bytes = Uint8Array.from(Array.from({ length: 64 }, (_, i) => texel(i % 8, i >> 3)).flat());
  const texture = new three.DataTexture(bytes, 8, 8);
  texture.magFilter = texture.minFilter = three.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/** A tube from a height of 0 to 200, whose skin has three joints, from the lowest up or in the `order` given. */
export function createTube(
  three: ThreeModule,
  radius: number,
  sides: number,
  order = [0, 1, 2],
): Three.BufferGeometry {
  const geometry = new three.CylinderGeometry(radius, radius, 200, sides, 6).translate(0, 100, 0);
  geometry.clearGroups();
  geometry.computeTangents();
  const { position, normal } = geometry.attributes;
  // Normals and weights are bytes in one buffer.
  const bytes = new three.InterleavedBuffer(new Int8Array(8 * position.count), 8);
  const [normals, weights] = [3, 4].map(
    (size, i) => new three.InterleavedBufferAttribute(bytes, size, 4 * i, true),
  );
  const joints = new three.Uint8BufferAttribute(4 * position.count, 4);
  for (let i = 0; i < position.count; i++) {
    const height = position.getY(i) / 100;
    const lower = Math.min(1, Math.floor(height));
    const upperShare = Math.round(127 * (height - lower)) / 127;
    normals.setXYZ(i, normal.getX(i), normal.getY(i), normal.getZ(i));
    weights.setXYZW(i, 1 - upperShare, upperShare, 0, 0);
    joints.setXYZW(i, order[lower], order[lower + 1], 0, 0);
  }
  return geometry
    .setAttribute('normal', normals)
    .setAttribute('skinWeight', weights)
    .setAttribute('skinIndex', joints);
}

function addMorphs(three: ThreeModule, geometry: Three.BufferGeometry, size: number): Three.BufferGeometry {
  const { position } = geometry.attributes;
  const targetOf = (offset: (at: Three.Vector3) => number[]): Three.BufferAttribute =>
    new three.Float32BufferAttribute(
      Array.from({ length: position.count }, (_, i) =>
        offset(new three.Vector3().fromBufferAttribute(position, i)),
      ).flat(),
      3,
    );
  geometry.morphTargetsRelative = true;
  geometry.morphAttributes.position = [
    targetOf(({ x }) => [x, 0, 0]),
    targetOf(({ y }) => [0, 0, size * Math.sin(y / 50)]),
  ];
  geometry.morphAttributes.normal = [targetOf(() => [0, 0.4, 0]), targetOf(() => [0.3, 0, 0])];
  return geometry;
}

function createClips(three: ThreeModule): Three.AnimationClip[] {
  const turns = (node: string, axis: number[], times: number[], angles: number[]): Three.KeyframeTrack =>
    new three.QuaternionKeyframeTrack(
      `${node}.quaternion`,
      times,
      angles.flatMap((angle) =>
        new three.Quaternion().setFromAxisAngle(new three.Vector3(...axis), angle).toArray(),
      ),
    );
  const weights = (node: string, times: number[], values: number[]): Three.KeyframeTrack =>
    new three.NumberKeyframeTrack(`${node}.morphTargetInfluences`, times, values);
  const steps = new three.VectorKeyframeTrack(
    'hat.scale',
    [0, 0.5, 1],
    [1, 1, 1, 2, 1, 1, 1, 2, 1],
    three.InterpolateDiscrete,
  );
  return Object.entries({
    sway: [
      turns('hips', [0, 0, 1], [0, 0.7, 1.3], [-0.4, 0.4, -0.4]),
      turns('spine', [0, 0, 1], [0, 0.4, 1.3], [0.9, -0.9, 0.9]),
      weights('body', [0, 1.3], [0, 1, 1, 0]),
      steps,
    ],
    bow: [
      turns('spine', [1, 0, 0], [0, 1, 2], [0, 1.3, 0]),
      turns('neck', [0, 1, 0], [0, 2], [0, 3]),
      weights('hat', [0, 2], [1, 0, 0, 1]),
    ],
    leap: [
      new three.VectorKeyframeTrack('hips.position', [0, 1], [0, 0, 0, 3000, 0, 0]),
      turns('hips', [0, 0, 1], [0, 1], [0, 1.2]),
    ],
    swell: [weights('body', [0, 1], [0, 0, 150, 0])],
  }).map(([name, tracks]) => new three.AnimationClip(name, -1, tracks));
}

/** It is 2 high, and made in centimetres under a root that is scaled, as Mixamo's are. */
export function createFigure(three: ThreeModule): Figure {
  const named = <Node extends Three.Object3D>(name: string, node: Node, y = 0): Node => {
    node.position.y = y;
    return Object.assign(node, { name, castShadow: true, receiveShadow: true });
  };
  const [hips, spine, neck] = ['hips', 'spine', 'neck'].map((name, i) =>
    named(name, new three.Bone(), i && 100),
  );
  const skin = new three.MeshStandardMaterial({
    map: textureOf(three, (x, y) => [255, 30 * x, 30 * y, 255]),
    normalMap: textureOf(three, (x) => [x < 4 ? 30 : 225, 170, 200, 255]),
  });
  const lace = new three.MeshLambertMaterial({
    map: textureOf(three, (_, y) => [40, 90, 255, y % 4 < 2 ? 255 : 0]),
    alphaTest: 0.5,
    side: three.DoubleSide,
  });
  const felt = [0x33ff66, 0xffff33].map((color) => new three.MeshLambertMaterial({ color }));
  const body = named('body', new three.SkinnedMesh(addMorphs(three, createTube(three, 25, 10), 20), skin));
  const cape = named(
    'cape',
    new three.SkinnedMesh(createTube(three, 12, 6, [2, 1, 0]).translate(45, 0, 0), lace),
  );
  const box = addMorphs(three, new three.BoxGeometry(40, 30, 40), 30);
  box.groups.forEach((group, i) => (group.materialIndex = i % 2));
  const hat = named('hat', new three.Mesh(box, felt), 15);
  body.morphTargetInfluences![1] = 0.5;

  const model = new three.Group().add(hips.add(spine.add(neck.add(hat))), body, cape);
  model.updateMatrixWorld();
  body.bind(new three.Skeleton([hips, spine, neck]));
  cape.bind(new three.Skeleton([neck, spine, hips]));
  model.scale.setScalar(0.01);
  model.rotation.y = 0.3;
  return { model, clips: createClips(three) };
}
