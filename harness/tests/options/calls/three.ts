import * as nodes from 'twinmath/three';
import type { Calls } from '../call.ts';

/** Apart from `cullInstancedMesh` and `createCrowd`, which check their options first, only the constructors of structs take an object. */
const calls: Calls = (callee) => {
  const run = Reflect.get(nodes, callee);
  if (callee === 'cullInstancedMesh')
    return { run, args: [undefined, undefined, { levels: [{ minSize: 0 }] }] };
  if (callee === 'createCrowd') {
    const clips = [{ clip: { tracks: [] }, scene: { isObject3D: true } }];
    return { run, args: [undefined, undefined, clips, { count: 1, levels: [{ minSize: 0 }] }] };
  }
  const members: { name: string }[] | undefined = run.structTypeNode?.membersLayout;
  return members && { run, args: [Object.fromEntries(members.map(({ name }) => [name, 0]))] };
};

export default calls;
