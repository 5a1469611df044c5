// The meshes that draw a crowd: one for each mesh of the model, and under it a twin for the characters that mirror it.

import { storage } from 'three/tsl';
import {
  type BufferGeometry,
  type Camera,
  type InstancedMesh,
  type Mesh,
  type Node,
  StorageBufferAttribute,
  StorageInstancedBufferAttribute,
  type WebGPURenderer,
} from 'three/webgpu';
import { mostBoundBytes } from '../../../compute/context.ts';
import { COPY_DST, STORAGE } from '../../../compute/flags.ts';
import { writeAll } from '../../../compute/write.ts';
import { MATRIX_WORDS } from '../../../structures/animation/offsets.ts';
import { labelOf } from '../../rig/rig.ts';
import { cullMesh, type InstancedCulling } from '../culling/cull.ts';
import type { InstanceSet } from '../draw.ts';
import { adoptBuffer, setVertexPrelude } from '../internals.ts';
import type { ResolvedOptions } from '../culling/options.ts';
import { copyGeometry, packMorphs, reverseWinding } from './geometry.ts';
import type { Model, ModelPart, Shape } from './model.ts';
import { NAME } from './options.ts';
import { PartMesh } from './part-mesh.ts';
import type { Poses } from './poses.ts';
import { type Load, poseVertex, type Surface } from './vertex.ts';

export class Parts {
  /** In the order of the model's meshes. */
  readonly meshes: Mesh[] = [];
  readonly #twins: Mesh[] = [];
  readonly #cullings = new Map<Mesh, InstancedCulling>();
  readonly #geometries: BufferGeometry[] = [];
  /** What three.js takes for each buffer that the shaders read. */
  readonly #attributes = new Map<GPUBuffer, StorageBufferAttribute | StorageInstancedBufferAttribute>();
  readonly #renderer: WebGPURenderer;
  readonly #poses: Poses;
  readonly #instanceMatrix: StorageInstancedBufferAttribute;
  readonly #set: InstanceSet;

  constructor(renderer: WebGPURenderer, poses: Poses) {
    const { floats, buffer } = poses.transforms;
    this.#renderer = renderer;
    this.#poses = poses;
    this.#set = { spheres: poses.spheres };
    this.#instanceMatrix = adoptBuffer(
      renderer,
      new StorageInstancedBufferAttribute(floats, MATRIX_WORDS),
      buffer,
    );
    this.#attributes.set(buffer, this.#instanceMatrix);
  }

  /** `beforeRender` is called whenever the part is about to be drawn. */
  add(
    { skeleton }: Model,
    part: ModelPart,
    options: ResolvedOptions,
    beforeRender: Mesh['onBeforeRender'],
  ): void {
    const morphs = part.levels.map((shape) => this.#uploadMorphs(part, shape));
    const plain = part.levels.map((shape) => copyGeometry(shape, part.skinned));
    const load = this.#createLoad();
    const [mesh, twin] = [plain, plain.map(reverseWinding)].map((geometries) => {
      geometries.forEach((geometry, level) => {
        const mirrored = geometries !== plain;
        const surface: Surface = {
          skeleton,
          part,
          geometry,
          morphs: morphs[level],
          mirrored,
          poses: this.#poses,
          load,
        };
        setVertexPrelude(this.#renderer, geometry, (withPrevious) => poseVertex(surface, withPrevious));
        this.#geometries.push(geometry);
      });
      const made = new PartMesh(geometries[0], this.#instanceMatrix, part.restBox);
      made.material = part.mesh.material;
      const culled = made as Mesh as InstancedMesh;
      this.#cullings.set(made, cullMesh(this.#renderer, culled, { ...options, geometries }, this.#set));
      return made;
    });
    const { name, castShadow, receiveShadow, renderOrder, layers } = part.mesh;
    Object.assign(mesh, { name, castShadow, receiveShadow, renderOrder, visible: part.visible });
    mesh.layers.mask = layers.mask;
    mesh.alwaysBeforeRender(beforeRender);
    twin.follow(mesh);
    this.meshes.push(mesh);
    this.#twins.push(twin);
  }

  setCount(count: number): void {
    for (const mesh of this.#cullings.keys()) mesh.count = count;
  }

  showTwins(shown: boolean): void {
    for (const twin of this.#twins) twin.visible = shown;
  }

  /** All the parts have the same lists, but a camera may not have drawn every part. */
  async readCounts(camera: Camera): Promise<number[] | null> {
    const shown = this.meshes.filter(({ visible }) => visible);
    const counts = await Promise.all(shown.map((mesh) => this.#cullings.get(mesh)!.readCounts(camera)));
    return counts.find((read) => read !== null) ?? null;
  }

  destroy(): void {
    // three.js frees the attributes that a shader added only if the geometry goes before the object.
    for (const geometry of this.#geometries) geometry.dispose();
    for (const [mesh, culling] of this.#cullings) {
      culling.dispose();
      mesh.dispatchEvent({ type: 'dispose' });
    }
    for (const attribute of this.#attributes.values()) attribute.dispose();
  }

  #uploadMorphs({ mesh }: ModelPart, { vertices }: Shape): Surface['morphs'] {
    const morphs = packMorphs(vertices);
    if (!morphs) return undefined;
    const { floats, ...layout } = morphs;
    const { context } = this.#poses;
    const most = mostBoundBytes(context.device);
    if (floats.byteLength > most)
      throw new RangeError(
        `${NAME}: the morph targets of ${labelOf(mesh.name)} take ${floats.byteLength} bytes, and the device's maxStorageBufferBindingSize and maxBufferSize allow ${most}`,
      );
    const buffer = context.createBuffer('crowd morph targets', floats.byteLength, STORAGE | COPY_DST);
    writeAll(context.device, buffer, 0, floats);
    return { ...layout, buffer };
  }

  /** One node for each buffer, so that a shader binds it once however often it reads it. three.js would name each by its id, and so no
   * two meshes or crowds would have the same shader. */
  #createLoad(): Load {
    const nodes = new Map<GPUBuffer, { element(index: Node): unknown }>();
    return (buffer, type, index) => {
      if (!this.#attributes.has(buffer))
        this.#attributes.set(
          buffer,
          adoptBuffer(this.#renderer, new StorageBufferAttribute(1, MATRIX_WORDS), buffer),
        );
      if (!nodes.has(buffer)) {
        const node = storage(this.#attributes.get(buffer)!, type as 'vec4');
        nodes.set(buffer, node.toReadOnly().setName(`crowdBuffer${nodes.size}`));
      }
      return nodes.get(buffer)!.element(index) as Node<typeof type>;
    };
  }
}
