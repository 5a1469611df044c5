// Holds the samples of docs/animation.md that load a file to the vertices that three.js skins.

import { url as mannequinUrl } from '@pmndrs/viverse/dist/assets/mannequin.js';
import { url as walkUrl } from '@pmndrs/viverse/dist/assets/walk.js';
import { MeshoptDecoder } from 'meshoptimizer';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { afterAll, test, vi } from 'vitest';
import { expectClose } from '../support/close.ts';
import { playWithThree } from '../support/three-rig.ts';
import { importRecipe } from './recipes.ts';

/** The time that the samples play. */
const TIME = 2.5;

// three.js reports a download's progress with a class that Node lacks.
vi.stubGlobal('ProgressEvent', Event);
afterAll(() => vi.unstubAllGlobals());

const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
const [{ scene }, { animations }] = await Promise.all(
  [mannequinUrl, walkUrl].map((url) => loader.loadAsync(url)),
);
const expected = playWithThree(scene, animations[0], TIME, scene.getObjectsByProperty('isSkinnedMesh', true));

test.each(['twinmath/gltf', 'twinmath/three'])(
  'the sample for %s plays a clip from one file on a quantised mesh from another',
  async (entry) => {
    const { skinned } = await importRecipe('docs/animation.md', entry);
    expectClose(
      skinned.flatMap(({ positions }) => [...positions]),
      expected,
      1e-4,
    );
  },
);
