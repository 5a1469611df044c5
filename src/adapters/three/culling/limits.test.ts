// What three.js can just fit on a device, and the culling cannot, is drawn whole.

import { expect, test } from 'vitest';
import { watchDevice } from '../../../../harness/tests/support/gpu.ts';
import { createRenderer } from '../../../../harness/tests/support/three-renderer.ts';
import { complaints, describeOnEachThree } from '../../../../harness/tests/support/three-stage.ts';

describeOnEachThree((stage) => {
  const { three, tsl, cullInstancedMesh, box, field, twins } = stage;

  /** A box with only its positions and these attributes, and a material that reads them all. */
  function reading(attributes) {
    const geometry = box.clone().deleteAttribute('normal').deleteAttribute('uv');
    const material = new three.MeshBasicNodeMaterial();
    const nodes = attributes.map((attribute, i) => {
      geometry.setAttribute(`extra${i}`, attribute);
      return tsl.attribute(`extra${i}`, 'float');
    });
    const sum = nodes.reduce((all, next) => all.add(next), tsl.hash(tsl.instanceIndex));
    material.colorNode = tsl.varying(sum);
    return [geometry, material];
  }
  const separate = (count) => Array.from({ length: count }, () => new three.Float32BufferAttribute(24, 1));
  function interleaved(count) {
    const data = new three.InterleavedBuffer(new Float32Array(24 * count), count);
    return Array.from({ length: count }, (_, i) => new three.InterleavedBufferAttribute(data, 1, i));
  }
  const uncolored = (geometry, material) =>
    Object.assign(field(geometry, material, 300), { instanceColor: null });

  test('eight vertex buffers leave none for the list', async () => {
    stage.scene = new three.Scene();
    const [geometry, material] = reading(separate(7));
    const pair = twins(() => uncolored(geometry, material));
    await stage.renderer.compileAsync(stage.scene, stage.camera);
    expect(await pair.expectSame()).toBe(null);
    expect(complaints.splice(0)).toEqual([expect.stringContaining('needs 9 vertex buffers')]);
    pair.culling.dispose();
  });

  test('no level is drawn twice if only a later one does not fit', async () => {
    stage.scene = new three.Scene();
    const [fits, material] = reading(interleaved(7));
    Object.assign(material, { transparent: true, opacity: 0.5 });
    const levels = [{ minSize: 0.05 }, { geometry: reading(separate(7))[0] }];
    const pair = twins(() => uncolored(fits, material), { levels });
    expect(await pair.expectSame()).toBe(null);
    expect(complaints.splice(0)).toEqual([expect.stringContaining('needs 9 vertex buffers')]);
    pair.culling.dispose();
  });

  test('sixteen vertex attributes leave none for the list', async () => {
    stage.scene = new three.Scene();
    const [geometry, material] = reading(interleaved(15));
    const pair = twins(() => uncolored(geometry, material));
    expect(await pair.expectSame()).toBe(null);
    expect(complaints.splice(0)).toEqual([expect.stringContaining('needs 17 vertex attributes')]);
    pair.culling.dispose();
  });

  test('matrices and instanced attributes must each fit a storage binding', async () => {
    const { device } = watchDevice({ maxStorageBufferBindingSize: 64 * 512 });
    const own = await createRenderer(three, { device });
    [stage.scene, stage.target] = [new three.Scene(), stage.target.clone()];
    expect(() => cullInstancedMesh(own, field())).toThrow('room for 1080 instances');
    const wide = new three.InstancedInterleavedBuffer(new Float32Array(300 * 32), 32);
    const [geometry, material] = reading([new three.InterleavedBufferAttribute(wide, 1, 0)]);
    const pair = twins(() => field(geometry, material, 300), {}, own);
    expect(await pair.expectSame()).toBe(null);
    expect(complaints.splice(0)).toEqual([expect.stringContaining('an instanced attribute is larger')]);
    pair.culling.dispose();
  });
});
