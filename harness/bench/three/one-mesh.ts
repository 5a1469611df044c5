// cullInstancedMesh beside three.js's own meshes and @three.ez/instanced-mesh, in a page. The last of those needs
// WebGLRenderer, so it gets a baseline of its own. `npm run bench three:20000` sets the number of instances.

import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { WebGLRenderer } from 'three';
import * as three from 'three/webgpu';
import { cullInstancedMesh } from 'twinmath/three';
import { countDifferent, createStage, readPixels, scatter } from '../../tests/support/three-field.ts';
import { figure, printTable } from '../table.ts';
import { createRenderer, describeSetting, HEIGHT, WIDTH } from './frame.ts';

/** The pixels of this frame are compared. A quick contender goes on for longer, so that its code is warm. */
const FRAMES = 6;
const LEAST_MS = 5000;

interface Api {
  readonly name: string;
  render(scene: three.Scene, camera: three.Camera): void;
  /** It waits for the frame to end. */
  read(): Promise<Uint32Array>;
  readonly contenders: Record<string, (field: three.InstancedMesh) => three.Object3D>;
}

/** Copies the field's instances into another kind of mesh. */
function copy<Mesh extends three.BatchedMesh | InstancedMesh2>(field: three.InstancedMesh, mesh: Mesh): Mesh {
  const [matrix, color] = [new three.Matrix4(), new three.Color()];
  for (let i = 0; i < field.count; i++) {
    field.getMatrixAt(i, matrix);
    field.getColorAt(i, color);
    mesh.setMatrixAt(i, matrix);
    mesh.setColorAt(i, color);
  }
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

async function webgpu(): Promise<Api> {
  const renderer = await createRenderer();
  return {
    name: 'WebGPU',
    render: (scene, camera) => renderer.render(scene, camera),
    read: () => readPixels(renderer, renderer.getRenderTarget()!),
    contenders: {
      InstancedMesh: (field) => field,
      BatchedMesh(field) {
        const mesh = new three.BatchedMesh(field.count, 12, 0, field.material as three.Material);
        const id = mesh.addGeometry(field.geometry);
        for (let i = 0; i < field.count; i++) mesh.addInstance(id);
        mesh.sortObjects = false;
        return copy(field, mesh);
      },
      cullInstancedMesh(field) {
        cullInstancedMesh(renderer, field);
        return field;
      },
      'cullInstancedMesh, with occlusion'(field) {
        cullInstancedMesh(renderer, field, { occlusion: true });
        return field;
      },
    },
  };
}

function webgl(): Api {
  const renderer = new WebGLRenderer();
  renderer.setSize(WIDTH, HEIGHT);
  renderer.shadowMap.enabled = true;
  const gl = renderer.getContext();
  function ez(field: three.InstancedMesh): InstancedMesh2 {
    const mesh = new InstancedMesh2(field.geometry, field.material, { capacity: field.count, renderer });
    return copy(field, mesh.addInstances(field.count) as InstancedMesh2);
  }
  return {
    name: 'WebGL',
    render: (scene, camera) => renderer.render(scene, camera),
    read() {
      const bytes = new Uint8Array(4 * WIDTH * HEIGHT);
      gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      return Promise.resolve(new Uint32Array(bytes.buffer));
    },
    contenders: {
      InstancedMesh: (field) => field,
      '@three.ez/instanced-mesh': ez,
      '@three.ez/instanced-mesh, with its BVH'(field) {
        const mesh = ez(field);
        mesh.computeBVH();
        return mesh;
      },
    },
  };
}

/** The best times of a few frames of a turning camera, and one frame's pixels. */
async function measure(
  api: Api,
  mesh: three.Object3D,
): Promise<{ cpu: number; frame: number; pixels: Uint32Array }> {
  const scene = createStage(three, 40, 512).scene.add(mesh);
  const camera = new three.PerspectiveCamera(50, WIDTH / HEIGHT, 0.5, 300);
  const best = { cpu: Infinity, frame: Infinity, pixels: new Uint32Array() as Uint32Array };
  const end = performance.now() + LEAST_MS;
  for (let frame = 1; frame <= FRAMES || performance.now() < end; frame++) {
    const angle = (frame % FRAMES) / 10;
    camera.position.set(25 * Math.sin(angle), 12, 25 * Math.cos(angle));
    camera.lookAt(0, 0, 0);
    // WebGPURenderer renews its shadow maps once for each animation frame.
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    api.render(scene, camera);
    best.cpu = Math.min(best.cpu, performance.now() - start);
    const pixels = await api.read();
    if (frame === FRAMES) best.pixels = pixels;
    best.frame = Math.min(best.frame, performance.now() - start);
  }
  return best;
}

export default async function run(filter = '200000'): Promise<void> {
  const count = Number(filter);
  const rows = [];
  for (const create of [webgpu, webgl]) {
    const api = await create();
    let plain: Uint32Array | undefined;
    for (const [name, make] of Object.entries(api.contenders)) {
      const field = new three.InstancedMesh(
        new three.TetrahedronGeometry(0.8),
        new three.MeshLambertMaterial(),
        count,
      );
      const { cpu, frame, pixels } = await measure(api, make(scatter(three, field)));
      rows.push({
        API: api.name,
        Mesh: name,
        'render(), CPU ms': figure(cpu),
        'Whole frame, ms': figure(frame),
        "Pixels unlike InstancedMesh's": countDifferent((plain ??= pixels), pixels),
      });
    }
  }
  printTable(`${count} lit tetrahedra and one shadow map, ${await describeSetting()}`, rows);
}
