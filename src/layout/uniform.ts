// WGSL's address space constraints for `var<uniform>`. Some compilers lift them as an extension, so a shader
// that compiles on one device proves nothing about the next.

import { type Member, type Placed, roundUp } from './placement.ts';
import { type StructSchema, typeName } from './types.ts';

export interface UniformFault {
  /** The field at fault, unless it is the outermost type itself. */
  readonly at?: { readonly struct: StructSchema; readonly field: string };
  readonly cause: string;
}

/** WebGPU's default `maxUniformBufferBindingSize`. */
const MAX_UNIFORM_BYTES = 65_536;

function faultOfType({ schema, element, stride, runtimeSized }: Placed): string | undefined {
  if (schema.kind === 'scalar' && schema.name.startsWith('atomic'))
    return `a uniform cannot hold ${schema.name}; use a storage buffer`;
  if (!element) return undefined;
  if (runtimeSized)
    return 'a uniform cannot hold a runtime-sized array; give it a count or use a storage buffer';
  if (stride % 16 === 0) return faultOfType(element);
  const fix = element.members.length
    ? `pad it to ${roundUp(stride, 16)} bytes`
    : 'use elements such as vec4f';
  return (
    faultOfType(element) ??
    `${typeName(element.schema)} has an array stride of ${stride}, and a uniform needs a multiple of 16; ${fix}`
  );
}

function faultOfOffset({ offset, placed }: Member, before: Member | undefined): string | undefined {
  if (placed.width === 0 && offset % 16 !== 0)
    return `it starts at byte ${offset}, and in a uniform ${placed.element ? 'an array' : 'a struct'} starts at a multiple of 16; pad up to byte ${roundUp(offset, 16)}`;
  if (before?.placed.schema.kind !== 'struct') return undefined;
  const free = before.offset + roundUp(before.placed.size, 16);
  if (offset >= free) return undefined;
  return `it starts at byte ${offset}, and in a uniform the struct before it takes a multiple of 16 bytes; pad up to byte ${roundUp(free, placed.align)}`;
}

/** Every reason why the type is not a portable uniform. Structs in `seen` are passed over, and the rest join it. */
export function uniformFaults(root: Placed, seen = new Set<object>()): UniformFault[] {
  const faults: UniformFault[] = [];
  const visit = (placed: Placed): void => {
    const { schema, element, members } = placed;
    if (element) return visit(element);
    if (schema.kind !== 'struct' || seen.has(placed)) return;
    seen.add(placed);
    members.forEach((member, i) => {
      const at = { struct: schema, field: member.name };
      for (const cause of [faultOfType(member.placed), faultOfOffset(member, members[i - 1])])
        if (cause) faults.push({ at, cause: `${schema.name}.${member.name}: ${cause}` });
      visit(member.placed);
    });
  };
  const cause = faultOfType(root);
  if (cause) faults.push({ cause });
  if (root.size > MAX_UNIFORM_BYTES) {
    faults.push({
      cause: `${typeName(root.schema)} takes ${root.size} bytes, and a uniform may take ${MAX_UNIFORM_BYTES}; use a storage buffer`,
    });
  }
  visit(root);
  return faults;
}
