// The arguments of composeHierarchy, which are the same on the CPU and the GPU.

import type { ArrayCall } from '../../arrays/call.ts';
import { type Input, streamsOf } from '../../arrays/forms.ts';
import type { Operation, Sample } from '../../arrays/operation.ts';
import type { ArrayArgument } from '../../arrays/pieces.ts';
import type { ArrayStream } from '../../arrays/streams.ts';
import { checkSeparate, type Strided } from '../../arrays/strides.ts';
import { mat4x4f, vec3f, vec4f } from '../../layout/primitives.ts';
import {
  createHierarchy,
  type Forest,
  forestOf,
  type Hierarchy,
  type Parents,
  buildForest,
} from './forest.ts';

export const COMPOSE_HIERARCHY: Operation = {
  name: 'composeHierarchy',
  parameters: [
    { name: 'rotations', type: vec4f },
    { name: 'translations', type: vec3f },
    { name: 'scales', type: vec3f },
    { name: 'parents' },
  ],
  result: mat4x4f,
};

/** Throws unless each local has an element for every node, or repeats, and `worlds` is apart from them. */
export function checkLocals(locals: readonly Input<Strided>[], worlds: Strided, count: number): void {
  for (const local of locals) {
    if (local.count !== count && !local.repeats)
      throw new RangeError(
        `${local.label} has ${local.count} elements, but there are ${count} nodes; it must have as many, or 1`,
      );
  }
  checkSeparate(streamsOf(locals), [worlds], count);
}

/** The forest of a call on arrays, its rotations, translations and scales, and the stream for its matrices. */
export function readHierarchy(
  call: ArrayCall,
  parents: Parents | Hierarchy,
): [Forest, ArrayArgument[], ArrayStream] {
  const forest = forestOf(parents) ?? buildForest(parents, 'composeHierarchy: parents');
  const locals = [call.input(0), call.input(1), call.input(2)];
  const [worlds] = call.outputs(forest.count);
  checkLocals(locals, worlds, forest.count);
  return [forest, locals, worlds];
}

export const samples: readonly Sample[] = [
  {
    operation: COMPOSE_HIERARCHY,
    args: (count, floats) => [
      [0.2, 0.4, 0.4, 0.8],
      floats(3 * count),
      [1, 1, 1],
      createHierarchy(new Int32Array(count).map((_, node) => (node - 1) >> 3)),
    ],
  },
];
