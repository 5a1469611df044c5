import type * as three from 'three';

/** A cylinder on a chain of bones, with weights that do not sum to one. */
export function createSkinned(
  THREE: typeof three,
  material: three.Material | three.Material[],
  { bones: count = 3, around = 5, along = 3 } = {},
): three.SkinnedMesh {
  const geometry = new THREE.CylinderGeometry(0.5, 0.5, 2, around, along);
  const { position } = geometry.attributes;
  const [joints, weights]: number[][] = [[], []];
  for (let i = 0; i < position.count; i++) {
    const height = ((position.getY(i) + 1) / 2.001) * (count - 1);
    joints.push(Math.floor(height), Math.floor(height) + 1, 0, 0);
    weights.push(Math.round(250 * (1 - (height % 1))), Math.round(255 * (height % 1)), 0, 0);
  }
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4));
  geometry.setAttribute('skinWeight', new THREE.Uint8BufferAttribute(weights, 4, true));
  const mesh = new THREE.SkinnedMesh(geometry, material);
  const bones = Array.from({ length: count }, () => new THREE.Bone());
  bones.forEach((bone, i) => (bones[i - 1] ?? mesh).add(bone.translateY(i ? 2 / (count - 1) : -1)));
  mesh.translateX(0.3).bind(new THREE.Skeleton(bones));
  return mesh;
}
