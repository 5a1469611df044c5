import { expect, test } from 'vitest';
import { read } from '../../build/generate/files.ts';
import { checker, isOurs, moduleOf, targetOf } from '../../build/program.ts';
import { collectEntries } from './collect.ts';
import { indexByName, linkNames, resolveInGuide } from './links.ts';
import { renderPages } from './render.ts';

const entries = collectEntries();
const pages = renderPages(entries);
const entry = (name) => entries.find((next) => next.name === name);
const codeOf = (name, label) => entry(name).rows.find((row) => row.label === label).code;

const published = Object.entries(JSON.parse(read('package.json')).exports).filter(
  ([path]) => path !== './package.json',
);
const nameOf = (path) => path.replace('.', 'twinmath');

test.each(published.filter(([, files]) => files.default).map(([path]) => nameOf(path)))(
  'every export of %s is in the reference, and nothing else is said to be',
  async (module) => {
    const values = await import(/* @vite-ignore */ module);
    const types = checker.getExportsOfModule(moduleOf(module)).map(({ name }) => name);
    const isNamespace = (name) => values[name]?.[Symbol.toStringTag] === 'Module';
    const membersOf = (name) =>
      checker
        .getExportsOfModule(targetOf(checker.tryGetMemberInModuleExports(name, moduleOf(module))))
        .map((member) => (member.name in values[name] ? `${name}.${member.name}` : member.name));
    // The Vite plugin is also its entry's default export.
    const exported = [...new Set([...Object.keys(values), ...types])]
      .filter((name) => name !== 'default')
      .flatMap((name) => (isNamespace(name) ? membersOf(name) : name));

    const listed = entries.filter(({ modules }) => modules.includes(module));
    expect(new Set(listed.map(({ name }) => name.replace(/^bulk\./, '')))).toEqual(new Set(exported));
    for (const { name, page } of listed) expect(pages.get(page)).toContain(`{#${name}}`);
  },
);

test('the overview names every entry of the package', () => {
  for (const [path] of published)
    expect(read('harness/site/reference/index.md')).toContain(`\`${nameOf(path)}\``);
});

test('every link between entries leads to one', () => {
  const links = [...pages].flatMap(([page, text]) =>
    [...text.matchAll(/href="(?![./]*docs\/)([^"]+\.html#[^"]+)"/g)].map(
      ([, href]) => new URL(href, `file:///${page}`),
    ),
  );
  expect(links.length).toBeGreaterThan(2000);
  const leads = ({ pathname, hash }) => pages.get(pathname.slice(1, -'.html'.length))?.includes(`{${hash}}`);
  expect(links.filter((link) => !leads(link)).map(String)).toEqual([]);
});

test('every function and method has a description', () => {
  const bare = entries.filter(
    ({ doc, section, name, page }) =>
      !doc &&
      page !== 'supporting' &&
      (section === 'Functions' || (section === 'Objects' && name.includes('.'))),
  );
  expect(bare.map(({ name }) => name)).toEqual([]);
});

test('each math function and constant has a description, and WGSL or a reason to have none', () => {
  const has = ({ rows }, label) => rows.some((row) => row.label === label);
  const math = entries.filter(({ modules, section }) => modules.includes('twinmath') && section !== 'Types');
  expect(
    math.filter((next) => !next.doc || has(next, 'WGSL') === has(next, 'CPU only')).map(({ name }) => name),
  ).toEqual([]);
  const code = math.flatMap(({ rows }) => rows.map((row) => row.code ?? ''));
  expect(code.filter((text) => /\b(Out|In\d|NoInfer|Filled|MatrixFrom|AllocatedFor)\b/.test(text))).toEqual(
    [],
  );
});

test('each mirror gives its size, and the careful inverse is larger than the unchecked one that it points to', () => {
  const sizeOf = ({ rows }) => rows.find((row) => row.label === 'Instructions')?.text;
  const mirrored = entries.filter(({ rows }) => rows.some((row) => row.label === 'Tolerance'));
  expect(
    mirrored.filter((next) => !/^[\d,]+ on RDNA2 .* on Mali$/.test(sizeOf(next))).map(({ name }) => name),
  ).toEqual([]);
  const [careful, unchecked] = ['mat4Inverse', 'mat4InverseUnchecked'].map(entry);
  expect(parseInt(sizeOf(careful), 10)).toBeGreaterThan(parseInt(sizeOf(unchecked), 10));
  expect(careful.doc).toContain(unchecked.name);
});

test.each([
  'mat4Multiply(a: Mat4, b: Mat4, out?: Mat4): Mat4',
  'mat4TryInverse(m: Mat4, out?: Mat4): Mat4 | null',
  'vec3Set(out: Vec3, x: number, y: number, z: number): Vec3',
  'rayIntersectPlane(ray: RayInput, plane: Plane, out?: RayHit): RayHit',
  'vec3Equals(a: Vec3, b: Vec3, tolerance: number = EPSILON): boolean',
  'scene.add(mesh: number, placement?: Placement): number',
])('%s', (signature) => {
  expect(codeOf(/[\w.]+/.exec(signature)[0], 'TypeScript')).toBe(signature);
});

test('every export has a guide', () => {
  expect(
    entries
      .filter(({ modules, guides }) => modules.length > 0 && guides.length === 0)
      .map(({ name }) => name),
  ).toEqual([]);
});

test.each([
  ['bulk.moveCapsule', 'collisions'],
  ['MoveCapsuleOptions', 'collisions'],
  ['compute.encode.sortIndices', 'operations'],
  ['scene.addMany', 'scene-edits'],
  ['instancedCulling.readCounts', 'three'],
  ['pointGrid.destroy', 'neighbours'],
  ['rotor4Slerp', 'rotors'],
  ['createSceneCuller', 'scene'],
  ['vec3f', 'layouts'],
  ['vec4Floor', 'contract'],
])('the guide of %s is %s', (name, guide) => {
  expect(entry(name).guides[0].guide.file).toBe(`docs/${guide}.md`);
});

test('an interface lists every field and method that it has, with its description', () => {
  const types = entries.filter(({ rows }) => /^(interface|class) /.test(rows[0].code));
  const missing = types.flatMap(({ name, symbol, rows }) => {
    const listed = rows.map((row) => row.code ?? row.text).join('\n');
    const isShown = (member) => {
      const [doc] = member.getDocumentationComment(checker);
      const isMethod = listed.includes(`.${member.name}}`);
      return isMethod || (listed.includes(` ${member.name}`) && listed.includes(doc?.text ?? ''));
    };
    return checker
      .getDeclaredTypeOfSymbol(symbol)
      .getProperties()
      .filter(
        (member) =>
          isOurs(member) && !/^(private|protected|#|readonly #)/.test(member.declarations[0].getText()),
      )
      .filter((member) => !isShown(member))
      .map((member) => `${name}.${member.name}`);
  });
  expect(types.length).toBeGreaterThan(100);
  expect(missing).toEqual([]);
});

test('a guide links our names, but not in a heading, a sample or a link, nor those that others may have', () => {
  const resolve = resolveInGuide('docs/three.md', indexByName(entries));
  expect(linkNames('`` a`b `` `cullAabbs(f, b)`', resolve)).toBe(
    '`` a`b `` [`cullAabbs(f, b)`](../reference/bulk.html#bulk.cullAabbs)',
  );
  const same = '## `vec3Add`\n\n```ts\n`vec3Add`\n```\n\n[see `vec3Add`](a.md) `scene.add` `Sphere` `link`';
  expect(linkNames(same, resolve)).toBe(same);
});

test('a name of three.js is not linked to ours', () => {
  expect(pages.get('three')).toContain('camera: Camera)');
});

test('text stays text', () => {
  const text = '<img src="x">';
  const doc = `${text} \`${text}\`\n\n${text}\n\n{@link <img>}`;
  const rows = [
    { label: text, code: `${text} /* ${text} */` },
    { label: 'Tolerance', text: doc },
  ];
  const page = renderPages([{ ...entry('vec3Add'), modules: [text], doc, rows }]).get('math/vec3');
  expect(page).not.toContain('<img');
  expect(page).toContain('&#60;img');
});
