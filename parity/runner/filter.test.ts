import { expect, test } from 'vitest';
import { select } from './filter.ts';

const listings = [
  { name: 'quatMultiply', family: 'quat' },
  { name: 'quatMultiplyAll', family: 'quat' },
  { name: 'mat2Inverse', family: 'mat2' },
  { name: 'floatToHalf', family: 'half' },
  { name: 'cullSpheres', family: 'operations' },
];

test.each([
  ['quatMultiply', ['quatMultiply']],
  ['MULTIPLY', ['quatMultiply', 'quatMultiplyAll']],
  [' mat2,, operations ', ['mat2Inverse', 'cullSpheres']],
  [' , ', listings.map(({ name }) => name)],
])('%j picks %j', (filter, names) => {
  expect(select(listings, filter)).toEqual({ names: new Set(names), fault: undefined });
});

test.each([
  ['mat2, qaut', 'No function matches "qaut". Did you mean quat?'],
  ['cullSferes mat2', 'No function matches "cullSferes". Did you mean cullSpheres?'],
  ['zzz mat2 zzz halv', 'No function matches "zzz". No function matches "halv". Did you mean half?'],
])('%j names every term that matches nothing', (filter, fault) => {
  expect(select(listings, filter)).toEqual({ names: new Set(['mat2Inverse']), fault });
});
