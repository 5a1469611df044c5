import { expect, test } from '@playwright/test';

const PAGE = 'demo/reference.html';

test('the reference finds a function, and shows both signatures, its fallback and its tolerance', async ({
  page,
}) => {
  await page.goto(PAGE);
  const [search, names] = [page.getByRole('searchbox'), page.locator('h3')];
  expect(await names.count()).toBeGreaterThan(400);

  await search.fill('mat4 inverse');
  await expect(names.first()).toHaveText('mat4Inverse');
  await expect(page.locator('#vec3Add')).toHaveCount(0);
  for (const text of [
    'function mat4Inverse(m: Mat4, out?: Mat4): Mat4',
    'fn mat4Inverse(m: mat4x4f) -> mat4x4f',
    'the identity if m is singular',
    '× 2^-23 ×',
  ])
    await expect(page.locator('#mat4Inverse')).toContainText(text);

  await search.fill('gimbal');
  await page.reload();
  await expect(names).toHaveText(['quatToEuler']);

  // A link to something that the search hides ends the search.
  await page.getByRole('link', { name: 'quatFromEuler' }).click();
  await expect(page.locator('#quatFromEuler:target')).toBeInViewport();
  await expect(search).toHaveValue('');

  await search.fill('pcg32create');
  await expect(page.locator('#pcg32Create')).toContainText('CPU only');

  await search.fill('<img src=x>');
  await expect(page.getByRole('status')).toHaveText('Nothing matches “<img src=x>”');
  await expect(page.locator('h3, img')).toHaveCount(0);
});
