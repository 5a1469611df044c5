import { expect, test } from '@playwright/test';

const results = (page) => page.getByRole('listbox').getByRole('link');
const openSearch = (page) => page.getByRole('button', { name: 'Search' }).click();

/** What stands under an entry's heading. */
const entryOf = (page, name) => page.locator(`[id="${name}"] + .entry`);

async function openEntry(page, query, name) {
  await openSearch(page);
  await page.getByRole('searchbox').fill(query);
  await expect(results(page).first()).toHaveAttribute('href', new RegExp(`#${name}$`));
  await results(page).first().click();
  await expect(entryOf(page, name)).toBeInViewport();
}

test.beforeEach(({ page }) => page.goto('reference/'));

test('an entry leads to its guide, and a name in the guide leads back', async ({ page }) => {
  for (const [name, guide] of [
    ['defineMirror', 'parity'],
    ['bulk.cullAabbs', 'operations'],
  ]) {
    await openEntry(page, name, name);
    await entryOf(page, name).locator('dt:text-is("Guide") + dd a').first().click();
    await expect(page).toHaveURL(new RegExp(`/docs/${guide}.html`));
    await page.locator(`.vp-doc a[href$="#${name}"]`).first().click();
    await expect(entryOf(page, name)).toBeInViewport();
  }
});

test("a function's options are one click away, each with its description", async ({ page }) => {
  await openEntry(page, 'moveCapsule', 'bulk.moveCapsule');
  await entryOf(page, 'bulk.moveCapsule').getByRole('link', { name: 'MoveCapsuleOptions' }).first().click();
  await expect(entryOf(page, 'MoveCapsuleOptions')).toBeInViewport();
  await expect(entryOf(page, 'MoveCapsuleOptions')).toContainText(/default[^;]+maxSlopeDeg\?: number;/);
});

test('the entry and the search outlast a followed type, Back and a reload', async ({ page }) => {
  await openEntry(page, 'rayIntersectSphere', 'rayIntersectSphere');
  await entryOf(page, 'rayIntersectSphere').getByRole('link', { name: 'RaySpan' }).first().click();
  await expect(entryOf(page, 'RaySpan')).toBeInViewport();

  for (const step of [() => page.goBack(), () => page.reload()]) {
    await step();
    await expect(entryOf(page, 'rayIntersectSphere')).toBeInViewport();
    await openSearch(page);
    await expect(page.getByRole('searchbox')).toHaveValue('rayIntersectSphere');
    await expect(results(page).first()).toContainText('rayIntersectSphere');
    await page.keyboard.press('Escape');
  }
});

test('a method of the dispatcher has its own signature at each level', async ({ page }) => {
  await openEntry(page, 'compute.cullSpheres', 'compute.cullSpheres');
  await expect(entryOf(page, 'compute.cullSpheres').locator('pre')).toHaveText(
    /^compute\.cullSpheres\(\s+frustum: [^()]+options\?: JobOptions,\s+\): Promise<Uint32Array>$/,
  );
  await expect(entryOf(page, 'compute.encode.cullSpheres').locator('pre')).toHaveText(
    /^compute\.encode\.cullSpheres\(\s+encoder: GPUCommandEncoder,[^()]+\): void$/,
  );
});

test('a function shows each of its forms, its fallback and its tolerance', async ({ page }) => {
  await openEntry(page, 'mat4 inverse', 'mat4Inverse');
  for (const text of [
    'mat4Inverse(m: Mat4, out?: Mat4): Mat4',
    'fn mat4Inverse(m: mat4x4f) -> mat4x4f',
    'bulk.mat4Inverse( m: ArrayInput<FloatArray>, // 16 each out?: ArrayOutput<FloatArray>, // 16 each ): FloatArray',
    'compute.map(shader.mat4Inverse, [m], out)',
    'the identity if m is singular',
    '× 2^-23 ×',
  ])
    await expect(entryOf(page, 'mat4Inverse')).toContainText(text);

  await openEntry(page, 'pcg32create', 'pcg32Create');
  await expect(entryOf(page, 'pcg32Create')).toContainText('CPU only');
});
