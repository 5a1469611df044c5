// One case of a kernel: what each binding holds beforehand, and what the reference says that it holds afterwards.

import { packingOf } from '../../src/arrays/packing.ts';
import { mustBe } from '../../src/core/describe.ts';
import { checkKeys, checkWhole } from '../../src/core/options.ts';
import { isRuntimeSized } from '../../src/layout/schema.ts';
import { F32_MAX } from '../../src/math/index.ts';
import { scalarNames } from '../report/text.ts';
import { inCase } from '../runner/cases.ts';
import { Random } from '../runner/random.ts';
import { bufferStore } from './buffers.ts';
import type { Plan } from './plan.ts';
import type { BufferResource, TextureResource } from './reflect.ts';
import { checkFields, type Scalars, type Store } from './store.ts';
import { textureStore } from './textures.ts';

/** A buffer or a texture. */
export interface Filled {
  readonly resource: BufferResource | TextureResource;
  readonly store: Store;
  /** Whether `bindings` gave it. If not, it is an output that is all poison. */
  readonly isGiven: boolean;
  /** What the GPU is given. */
  readonly bytes: DataView<ArrayBuffer>;
  /** For each part, the values that those bytes hold. */
  readonly before: readonly Scalars[];
}

const SAMPLER_KEYS = [
  'addressModeU',
  'addressModeV',
  'addressModeW',
  'magFilter',
  'minFilter',
  'mipmapFilter',
  'lodMinClamp',
  'lodMaxClamp',
  'maxAnisotropy',
  'label',
] as const;
const RESULT = "the reference's result";

export class Dispatch {
  readonly plan: Plan;
  readonly label: string;
  readonly filled = new Map<string, Filled>();
  readonly samplers = new Map<string, GPUSamplerDescriptor>();
  /** What the reference gives for each part that the kernel can write, by its path. */
  readonly expected: ReadonlyMap<string, Scalars>;
  /** For each pass. */
  readonly workgroups: readonly (readonly number[])[];
  private readonly sizes = new Map<string, number>();

  constructor(plan: Plan, label: string, given: object) {
    this.plan = plan;
    this.label = label;
    checkFields('bindings', given, plan.shader.bindings);
    for (const [name, value] of Object.entries(given)) {
      if (value === undefined) continue;
      const resource = plan.resource(name);
      if (resource.kind !== 'sampler') this.fill(resource, value, true);
      else {
        checkKeys<GPUSamplerDescriptor>(`bindings.${name}`, value, SAMPLER_KEYS);
        this.samplers.set(name, value);
      }
    }
    const used = plan.passes.flatMap(({ resources }) => resources);
    const missing = used.find(
      ({ name, writable }) => !writable && !this.filled.has(name) && !this.samplers.has(name),
    );
    if (missing) throw new TypeError(`bindings.${missing.name} is missing; the kernel reads it`);

    const results = this.resultsFor(this.values());
    for (const resource of [...used, ...Object.keys(results).map((name) => plan.resource(name))]) {
      const { name } = resource;
      if (resource.kind === 'sampler' || this.filled.has(name)) continue;
      if (results[name] === undefined && !plan.isUnchecked(name))
        throw new TypeError(
          `The kernel can write ${name}, and the reference does not give it. Return it, give it in bindings if it must stay as it is, or name it in unchecked with the reason.`,
        );
      if (results[name] === undefined && (resource.kind === 'texture' || isRuntimeSized(resource.type)))
        throw new TypeError(`bindings.${name} is missing; nothing else says how large it is`);
      this.fill(resource, results[name], false);
    }
    this.expected = this.flatten(results);
    for (const { store, bytes, before } of this.filled.values()) {
      store.parts.forEach((part, p) =>
        before[p].forEach((value, k) => {
          if (value === undefined) part.poison(bytes, k, this.expected.get(part.path)?.[k]);
        }),
      );
    }
    const { workgroups } = plan.mirror;
    this.workgroups = plan.passes.map(({ entryPoint }) => {
      const counts = [
        typeof workgroups === 'function' ? workgroups(this.values(), entryPoint) : workgroups,
      ].flat();
      if (counts.length < 1 || counts.length > 3)
        throw new RangeError(mustBe('workgroups', counts, 'one to three counts'));
      return counts.map((count) => checkWhole('A count of workgroups', count));
    });
  }

  private fill(resource: Filled['resource'], value: unknown, isGiven: boolean): void {
    const label = `${isGiven ? 'bindings' : RESULT}.${resource.name}`;
    const store =
      resource.kind === 'buffer'
        ? bufferStore(resource, value, label, !isGiven)
        : textureStore(resource, value, label);
    const bytes = new DataView(new ArrayBuffer(store.byteLength));
    const before = store.flatten(isGiven ? value : undefined, label).map((flat, p) => {
      const part = store.parts[p];
      const gap = resource.writable ? -1 : flat.indexOf(undefined);
      if (gap >= 0) {
        const { width } = packingOf(part.type);
        const name = scalarNames(part.type, part.nameOf(Math.floor(gap / width)))[gap % width];
        throw new TypeError(`bindings.${name} is missing; only an output may start as poison`);
      }
      // Reading it back gives the reference the very values that the GPU gets.
      part.write(bytes, flat);
      return part.read(bytes).map((rounded, k) => (flat[k] === undefined ? undefined : rounded));
    });
    this.filled.set(resource.name, { resource, store, isGiven, bytes, before });
  }

  /** A fresh copy of the bindings, in which `change` may move each float. */
  values(change?: (value: number) => number): object {
    const values = [...this.filled].flatMap(([name, { store, isGiven, before }]) => {
      if (!isGiven) return [];
      const flats = before.map((flat, p) => {
        const { scalars, width } = packingOf(store.parts[p].type);
        return change
          ? flat.map((value, k) => (value && scalars[k % width] === 'f32' ? change(value) : value))
          : flat;
      });
      return [[name, store.build(flats)] as const];
    });
    return Object.fromEntries([...values, ...this.samplers]);
  }

  /** Calls the reference, which may change `values`. */
  resultsFor(values: object): Readonly<Record<string, unknown>> {
    const { mirror, shader } = this.plan;
    const results = mirror.reference(values);
    if (results instanceof Promise) throw new TypeError(mustBe(RESULT, results, 'the outputs themselves'));
    checkFields(RESULT, results, shader.bindings);
    const fixed = Object.keys(results).find((name) => !this.plan.resource(name).writable);
    if (fixed) throw new TypeError(`The reference gives ${fixed}, which the shader cannot write`);
    return results as Record<string, unknown>;
  }

  flatten(results: Readonly<Record<string, unknown>>): Map<string, Scalars> {
    const outputs = [...this.filled].filter(([, { resource }]) => resource.writable);
    return new Map(
      outputs.flatMap(([name, { store }]) =>
        store
          .flatten(results[name], `${RESULT}.${name}`)
          .map((flat, p) => [store.parts[p].path, flat] as const),
      ),
    );
  }

  /** The largest scalar of a binding, or of one field over all its elements, leaving out those that mean unbounded. */
  sizeOf(name: string): number {
    if (!this.sizes.has(name)) {
      let size = -1;
      for (const { store, before, isGiven } of this.filled.values()) {
        store.parts.forEach(({ type, path }, p) => {
          const named = scalarNames(type, path).map((scalar) =>
            `${scalar.replace(/\[\d+]/g, '')}.`.startsWith(`${name}.`),
          );
          before[p].forEach((value = 0, k) => {
            if (isGiven && named[k % named.length])
              size = Math.max(size, Math.abs(value) < F32_MAX ? Math.abs(value) : 0);
          });
        });
      }
      if (size < 0) throw new RangeError(`bindings has no ${name} to take a scale from`);
      this.sizes.set(name, size);
    }
    return this.sizes.get(name)!;
  }
}

/** `count` random dispatches. A longer run starts with those of a shorter one. */
export function* randomDispatches(plan: Plan, seed: number, count: number): Generator<Dispatch> {
  const random = new Random(seed, plan.mirror.name);
  for (let n = 0; n < count; n++) {
    const label = `random #${n}`;
    yield inCase(label, () => new Dispatch(plan, label, plan.mirror.bindings(random)));
  }
}
