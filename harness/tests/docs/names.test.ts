import * as math from 'twinmath';
import * as bulk from 'twinmath/bulk';
import * as compute from 'twinmath/compute';
import * as layout from 'twinmath/layout';
import * as node from 'twinmath/node';
import * as shader from 'twinmath/wgsl';
import { expect, test } from 'vitest';
import { read, sourcesIn } from '../../build/generate/files.ts';
import { PAGES, partsOf } from './pages.ts';

const firstWord = (name) => /^(?:[a-z\d]+(?=[A-Z])|[A-Z\d]+_)/.exec(name)?.[0];

const exported = Object.keys({ ...math, ...bulk, ...compute, ...layout, ...node, ...shader });
const ourWords = new Set(exported.map(firstWord).filter(Boolean));

/** Every word of our code, outside its comments: exports, and also options, methods and WebGPU's names. */
const known = new Set(
  ['src', 'parity', 'harness']
    .flatMap((folder) => sourcesIn(folder, '.ts', true).map((file) => read(`${folder}/${file}`)))
    .flatMap((source) => source.replace(/\/\*[^]*?\*\/|\/\/.*/g, '').match(/\w+/g) ?? []),
);

/** The docs also write `noiseValue` for `noiseValue2` and `noiseValue3`, and `packX` for any packer. */
const exists = (name) => known.has(name) || known.has(`${name}2`) || /^(un)?packX$/.test(name);

/** The names in some code that start as ours do, but that we do not have. */
function unknownNames(code) {
  return [...code.matchAll(/(?<=(\w*\.)?)\b\w+/g)]
    .filter(([name, owner]) => {
      const isOurs = ['bulk.', 'compute.', 'shader.'].includes(owner);
      return (isOurs || (!owner && ourWords.has(firstWord(name)))) && !exists(name);
    })
    .map(([text]) => text);
}

test('a wrong name is noticed', () => {
  expect(unknownNames('mat4Invert(m), EULER_XYX, bulk.cullAll, vec3Add, a.rayMarch')).toEqual([
    'mat4Invert',
    'EULER_XYX',
    'cullAll',
  ]);
});

// The changelog has to name what has gone.
test.each(PAGES.filter((page) => page !== 'CHANGELOG.md'))(
  'every name of ours in the code spans of %s exists',
  (page) => {
    expect(partsOf(page, 'codespan').flatMap(({ text }) => unknownNames(text))).toEqual([]);
  },
);
