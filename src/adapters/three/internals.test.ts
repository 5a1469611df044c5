// A three.js that is not as the adapter knows it changes no pixel without a word.

import * as oldest from 'three-oldest/webgpu';
import * as newest from 'three/webgpu';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { device } from '../../../harness/tests/support/gpu.ts';
import { createRenderer } from '../../../harness/tests/support/three-renderer.ts';
import { complaints, describeOnEachThree } from '../../../harness/tests/support/three-stage.ts';
import * as versions from './version.ts';

/** Takes a name from an object and its classes, and gives the function that puts it back. */
function hide(object, name) {
  const hidden = [];
  for (let owner = object; name in owner; owner = Object.getPrototypeOf(owner)) {
    if (!Object.hasOwn(owner, name)) continue;
    hidden.push([owner, Object.getOwnPropertyDescriptor(owner, name)]);
    delete owner[name];
  }
  return () => hidden.forEach(([owner, descriptor]) => Object.defineProperty(owner, name, descriptor));
}

const drawnWholeFor = (name) => [
  expect.stringMatching(`every instance is drawn, because three.js r\\d+ has no ${name}`),
];

describeOnEachThree((stage) => {
  const { version, three, cullInstancedMesh, tsl, box, field, twins } = stage;
  const unlit = new three.MeshBasicMaterial();
  const few = () => field(box, unlit);
  beforeEach(() => void (stage.scene = new three.Scene()));

  test.each([
    ['finishRender', ({ backend }) => backend],
    ['_currentRenderBundle', (renderer) => renderer],
    ['device', ({ backend }) => backend],
    ['getForRenderCacheKey', ({ _nodes }) => _nodes],
    ['getInstanceIndex', (renderer) => renderer.backend.createNodeBuilder(few(), renderer)],
  ])('without %s, the call warns', async (name, ownerIn) => {
    const restore = hide(ownerIn(stage.renderer), name);
    let pair;
    try {
      pair = twins(few);
    } finally {
      restore();
    }
    expect(complaints.splice(0)).toEqual(drawnWholeFor(name));
    expect(await pair.expectSame()).toBe(null);
  });

  test('without a name that shows only in a render, that render warns', async () => {
    const pair = twins(few);
    const draw = vi.spyOn(stage.renderer.backend, 'draw');
    await pair.expectCulled();
    onTestFinished(hide(draw.mock.lastCall[0], 'getIndirectOffset'));
    draw.mockRestore();
    expect(await pair.expectSame()).toBe(null);
    expect(complaints.splice(0)).toEqual(drawnWholeFor('getIndirectOffset'));
  });

  test('a shader that reads the built-in index in some other way is noticed', async () => {
    const material = new three.MeshBasicNodeMaterial();
    const index = new three.Node('uint');
    index.generate = (builder) => builder.getBuiltin('instance_index', 'instanceIndex', 'u32', 'attribute');
    material.colorNode = tsl.varying(tsl.hash(index));
    expect(await twins(() => field(box, material)).expectSame()).toBe(null);
    expect(complaints.splice(0)).toEqual([expect.stringContaining('gets its instance_index from elsewhere')]);
  });

  test('what comes from a second copy of three.js is said to', async () => {
    const other = version === 'newest' ? oldest : newest;
    expect(() => cullInstancedMesh(stage.renderer, field(box, new other.MeshBasicNodeMaterial(), 1))).toThrow(
      'a MeshBasicNodeMaterial comes from a second copy of three.js',
    );
    cullInstancedMesh(await createRenderer(other, { device }), few());
    expect(complaints.splice(0)).toEqual([expect.stringContaining('the renderer comes from a second copy')]);
  });

  if (version === 'newest')
    test('a revision newer than those tested gets one warning, and is culled', async () => {
      const revision = vi.spyOn(versions, 'revision').mockReturnValue(999);
      onTestFinished(() => revision.mockRestore());
      const own = await createRenderer(three, { device });
      stage.target = stage.target.clone();
      cullInstancedMesh(own, few()).dispose();
      const pair = twins(few, {}, own);
      await pair.expectCulled();
      expect(complaints.splice(0)).toEqual([expect.stringContaining('three.js r999 is newer than r')]);
      pair.culling.dispose();
    });
});
