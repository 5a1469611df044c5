// createCrowd beside SkinnedMesh clones with a mixer each, in a page. The filter is the number of characters.

import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import * as three from 'three/webgpu';
import { createCrowd, type Crowd } from 'twinmath/three';
import { files } from '../../site/demo/crowd/character.ts';
import { Clones, countUnlike } from '../../tests/support/three-clones.ts';
import { createStage, look } from '../../tests/support/three-field.ts';
import { figure, printTable } from '../table.ts';
import { createRenderer, describeSetting, HEIGHT, timeFrame, WIDTH } from './frame.ts';

const [WARM_FRAMES, FRAMES] = [5, 15];
const SECONDS = 1 / 60;
const SPACING = 1.5;
/** The CPU's time does not depend on the triangles, and a software adapter would take minutes to draw them all. */
const TRIANGLE_STEP = 200;

type Characters = Pick<Crowd | Clones, 'setMatrixAt' | 'update'> & Pick<Clones, 'play'>;

async function loadMannequin(): Promise<{ model: three.Object3D; clips: three.AnimationClip[] }> {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  const [{ scene }, ...motions] = await Promise.all(files.map((file) => loader.parseAsync(file, '')));
  scene.updateMatrixWorld();
  for (const mesh of scene.getObjectsByProperty('isSkinnedMesh', true) as three.SkinnedMesh[]) {
    const { index } = mesh.geometry;
    mesh.geometry.setIndex([...index!.array].filter((_, i) => Math.floor(i / 3) % TRIANGLE_STEP === 0));
    mesh.castShadow = mesh.receiveShadow = true;
    // The clones copy it, and three.js culls each by it. It has room for the poses.
    mesh.computeBoundingSphere();
    mesh.boundingSphere!.radius *= 1.3;
  }
  return { model: scene, clips: motions.map(({ animations }) => animations[0]) };
}

const matrix = new three.Matrix4();

function placeAll(characters: Characters, count: number, frame: number): void {
  const side = Math.ceil(Math.sqrt(count));
  for (let i = 0; i < count; i++) {
    const [x, z] = [(i % side) - side / 2, Math.floor(i / side) - side / 2];
    matrix.makeRotationY(i + frame / 50).setPosition(SPACING * x, 0, SPACING * z);
    characters.setMatrixAt(i, matrix);
  }
}

/** What the program does in each frame, besides moving the clock and rendering. */
const SCENARIOS: Record<string, (characters: Characters, count: number, frame: number) => void> = {
  'Each plays its clip in place': () => {},
  'All move, and 1% start a fade': (characters, count, frame) => {
    placeAll(characters, count, frame);
    for (let i = frame; i < count; i += 100) characters.play(i, 1 - (i % 2), { fade: 0.3 });
  },
};

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

export default async function run(filter = '2000'): Promise<void> {
  const count = Number(filter);
  const renderer = await createRenderer();
  const { model, clips } = await loadMannequin();
  const clones = new Clones(three, model, clips, count);
  const crowd = createCrowd(renderer, model, clips, { count });
  const camera = look(new three.PerspectiveCamera(50, WIDTH / HEIGHT, 0.5, 300), [0, 4, 20], [0, 0, 0]);
  const contenders = [
    { characters: clones, scene: createStage(three, 20, 256).scene.add(clones.group) },
    { characters: crowd, scene: createStage(three, 20, 256).scene.add(crowd) },
  ];
  for (const { characters } of contenders) {
    placeAll(characters, count, 0);
    for (let i = 0; i < count; i++) characters.play(i, i % 2, { time: i / 997, speed: 0.8 + (i % 5) / 10 });
  }

  const rows = [];
  for (const [scenario, change] of Object.entries(SCENARIOS)) {
    const times: number[][] = [[], []];
    const pixels: Uint32Array[] = [];
    for (let frame = 0; frame < WARM_FRAMES + FRAMES; frame++) {
      for (const [i, { characters, scene }] of contenders.entries()) {
        const start = performance.now();
        change(characters, count, frame);
        characters.update(SECONDS);
        const before = performance.now() - start;
        const drawn = await timeFrame(renderer, scene, camera);
        if (frame >= WARM_FRAMES) times[i].push(before + drawn.cpu);
        pixels[i] = drawn.pixels;
      }
    }
    const [clonesMs, crowdMs] = times.map(median);
    rows.push({
      'In each frame': scenario,
      'In view': (await crowd.readCounts(camera))![0],
      'Clones, CPU ms': figure(clonesMs),
      'createCrowd, CPU ms': figure(crowdMs),
      'Times as fast': figure(clonesMs / crowdMs),
      'Pixels that differ': countUnlike(pixels[0], pixels[1]),
    });
  }
  printTable(
    `${count} mannequins and one shadow map: the program's changes, update() and render(), the median of ${FRAMES} frames, ${await describeSetting()}`,
    rows,
  );
}
