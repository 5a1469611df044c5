// How every page of the manual looks.

import { expect, test } from '@playwright/test';
import { sourcesIn } from '../../build/generate/files.ts';

const PHONE = { width: 390, height: 664 };
const DESKTOP = { width: 1280, height: 800 };

const manualPages = () =>
  sourcesIn('out/site', '.html', true).filter((file) =>
    /^(docs|reference)\/|^(index|CHANGELOG)\./.test(file),
  );

/** The start of each part of the page whose content is wider than it is, and whether it has the shadow of that. */
const cutParts = (page) =>
  page.locator('.vp-doc :is(table, pre)').evaluateAll((parts) =>
    parts
      .filter((part) => part.scrollWidth > part.clientWidth + 1)
      .map((part) => ({
        text: part.textContent.slice(0, 60),
        hasShadow: getComputedStyle(part).backgroundAttachment.includes('local'),
      })),
  );

/** Markdown or tags of doc comments in the text. Code may have any sign, but for those tags. */
const rawMarkup = (page) =>
  page.locator('.vp-doc').evaluate((doc) => {
    const all = doc.textContent;
    const prose = doc.cloneNode(true);
    for (const code of prose.querySelectorAll('code')) code.remove();
    for (const pre of prose.querySelectorAll('pre')) pre.replaceWith(...pre.querySelectorAll('.doc, i'));
    const marks =
      /.{0,20}(`|\*\*\S|\/\*\*|\]\(\S+\)|\{#|&#?\w+;|\| --- |@(param|returns|example|see)\b).{0,20}/g;
    return [...(all.match(/\{@\w+.{0,20}/g) ?? []), ...(prose.textContent.match(marks) ?? [])];
  });

for (const size of [PHONE, DESKTOP])
  test(`at ${size.width} px, no page has raw markup, or cuts off a table or code with no sign`, async ({
    page,
  }) => {
    // The many pages of math are all alike, and a phone is their harder test.
    const pages = manualPages().filter((path) => size === PHONE || !path.includes('/math/'));
    expect(pages.length).toBeGreaterThan(30);
    await page.setViewportSize(size);
    // The pages are whole without their scripts, and load much sooner.
    await page.route('**/*.js', (route) => route.abort());
    for (const path of pages) {
      await page.goto(path);
      const [raw, cut, width] = await Promise.all([
        rawMarkup(page),
        cutParts(page),
        page.evaluate(() => document.documentElement.scrollWidth),
      ]);
      const unmarked = cut.filter(({ hasShadow }) => !hasShadow);
      expect.soft({ raw, unmarked, width }, path).toEqual({ raw: [], unmarked: [], width: size.width });
    }
  });

test('at 1,280 px, Migrating shows its column for three.js, and all of its code', async ({ page }) => {
  await page.setViewportSize(DESKTOP);
  await page.goto('docs/migrating.html');
  await expect(page.getByRole('columnheader', { name: 'three.js' }).first()).toBeVisible();
  expect(await cutParts(page)).toEqual([]);
});

for (const colorScheme of ['light', 'dark'])
  test(`in a ${colorScheme} theme, the shadow is at the edge that has more`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(PHONE);
    await page.goto('docs/migrating.html');
    for (const part of [page.locator('.vp-doc table').first(), page.locator('.vp-doc pre').first()]) {
      await part.scrollIntoViewIfNeeded();
      const { x, y, width } = await part.boundingBox();
      // This is in the padding above the first line of text.
      const colorAt = async (left) =>
        (await page.screenshot({ clip: { x: x + left, y: y + 4, width: 1, height: 1 } })).toString('hex');
      const shadows = async () => {
        const plain = await colorAt(width / 2);
        return [(await colorAt(6)) !== plain, (await colorAt(width - 6)) !== plain];
      };
      expect(await shadows()).toEqual([false, true]);
      await part.evaluate((element) => element.scrollTo(element.scrollWidth, 0));
      expect(await shadows()).toEqual([true, false]);
    }
  });

test("text is in the system's font, and no emoji font stands in for it", async ({ page }) => {
  for (const path of ['./', 'docs/installing.html', 'reference/bulk.html', 'nope.html']) {
    await page.goto(path);
    const lists = await page
      .locator('body, body *')
      .evaluateAll((all) => [...new Set(all.map((element) => getComputedStyle(element).fontFamily))]);
    expect(lists[0]).toMatch(/^system-ui/);
    expect(lists.filter((list) => /emoji/i.test(list))).toEqual([]);
  }
});
