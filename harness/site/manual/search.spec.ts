import { expect, test } from '@playwright/test';

/** For each kind of query: the places in which the answer must be, and each query with an entry's name or a page. */
const QUERIES = {
  'a name, or a part of one': [
    1,
    {
      transformPoint: 'mat4TransformPoint',
      closestPoint: /ClosestPoint/,
      fromQuat: /mat[34]FromQuat$/,
      defineMirror: 'defineMirror',
      cullInstancedMesh: 'cullInstancedMesh',
      createweslbundle: 'createWeslBundle',
      'compute.cullSpheres': 'compute.cullSpheres',
      moveCaps: 'bulk.moveCapsule',
      'mat4 inverse': 'mat4Inverse',
      'look at': 'mat4LookAt',
      axisAngle: 'quatFromAxisAngle',
    },
  ],
  'the plain and common thing': [
    1,
    {
      reverseZ: 'mat4PerspectiveRadReverseZ',
      slerp: 'quatSlerpShortest',
      normalize: 'vec3Normalize',
      perspective: 'mat4PerspectiveRadWebGPU',
      cross: 'vec3Cross',
      length: 'vec3Length',
      lerp: /(vec3|scalar)Lerp$/,
      inverse: 'mat4Inverse',
    },
  ],
  "another library's name": [
    1,
    {
      makePerspective: /mat4(Perspective|OffAxis)/,
      perspectiveZO: 'mat4PerspectiveRadWebGPU',
      applyMatrix4: 'mat4TransformPoint',
      'mat4.multiply': 'mat4Multiply',
      'mat4.invert': 'mat4Inverse',
      scaleAndAdd: 'vec3AddScaled',
      setFromUnitVectors: 'quatFromTo',
      getNormalMatrix: 'mat3NormalFromMat4',
      makeRotationFromQuaternion: 'mat4FromQuat',
      distanceTo: 'vec3Distance',
    },
  ],
  'a guide by other forms of its words': [
    1,
    {
      upgrade: 'CHANGELOG.html',
      migrate: 'migrating.html',
      migration: 'migrating.html',
      install: 'installing.html',
      animate: /animat/,
      'how to write a parity test': /docs\/parity.html/,
      collision: 'collisions.html',
    },
  ],
  'a question': [
    3,
    {
      'getting started': 'installing.html',
      'how do I pick an object with the mouse': /docs\/(three|bvh).html/,
      'move a character': 'collisions.html',
      'invert a matrix': 'mat4Inverse',
      'rotate a vector by a quaternion': 'quatRotateVec3',
      'degrees to radians': 'degToRad',
      'distance between two points': /vec[23]Distance$/,
      'load a gltf animation': /animation.html|readRig/,
      'run my shader on the cpu': 'compile.html',
      'uniform buffer padding': 'layouts.html',
      'frustum culling': /operations.html|cullSpheres/,
      'cascaded shadow maps': /occlusion.html|computeCascades/,
      'use it in node': 'installing.html',
      'euler angles': /quat(From|To)Euler/,
      'breaking changes': 'CHANGELOG.html',
      'how do I sort on the gpu': /operations.html|sortIndices/,
      gimbal: 'quatToEuler',
    },
  ],
  'a slip of the fingers': [
    3,
    {
      perspectve: /mat4Perspective/,
      'frustrum culling': /operations.html|cullSpheres/,
      normlaize: 'vec3Normalize',
      normalise: 'vec3Normalize',
      mat4Mulitply: 'mat4Multiply',
      ocllusion: /occlusion/,
    },
  ],
};

const isAnswer = (href, answer) =>
  answer instanceof RegExp ? answer.test(href) : href.endsWith(`#${answer}`) || href.includes(`/${answer}#`);

test.beforeEach(async ({ page }) => {
  await page.goto('reference/');
  await page.getByRole('button', { name: 'Search' }).click();
});

for (const [kind, [places, queries]] of Object.entries(QUERIES))
  test(`the search finds ${kind}`, async ({ page }) => {
    const results = page.getByRole('listbox').getByRole('link');
    for (const [query, answer] of Object.entries(queries)) {
      await page.getByRole('searchbox').clear();
      await expect(results).toHaveCount(0);
      await page.getByRole('searchbox').fill(query);
      await expect(results.first(), query).toBeVisible();
      const first = (await results.evaluateAll((links) => links.map(({ href }) => href))).slice(0, places);
      expect
        .soft(
          first.some((href) => isAnswer(href, answer)),
          `${query} gave ${first.join(' ')}`,
        )
        .toBe(true);
    }
  });

test('a query that finds nothing is shown as text', async ({ page }) => {
  await page.getByRole('searchbox').fill('<img qqq=zzz>');
  await expect(page.getByText('No results for')).toContainText('<img qqq=zzz>');
  await expect(page.locator('img')).toHaveCount(0);
});
