// The registration of a whole compute shader.

import { mustBe } from '../../src/core/describe.ts';
import { checkKeys, isRecord } from '../../src/core/options.ts';
import { locationOf, originOf } from '../../src/wgsl/origin.ts';
import { closureOf, type Snippet } from '../../src/wgsl/snippet.ts';
import type { Domain } from '../domains/basic.ts';
import { checkTolerance, type Tolerance } from '../tolerances/tolerance.ts';
import { Shader } from './reflect.ts';

/** The arguments of `dispatchWorkgroups`. */
type Workgroups = number | readonly number[];

/** Its margins get the bindings, and the index of the element that is being judged. */
type KernelTolerance<Bindings> = Tolerance<[bindings: Bindings, index: number]>;

/** A compute shader and its meaning, with the dispatches on which they must agree, and how closely. */
export interface KernelRegistration<Bindings extends object> {
  /** One word, for reports and `--filter`. The default is the name of the entry point. */
  readonly name?: string;
  /** The whole shader. A `wgsl` template may supply twinmath's functions. */
  readonly code: string;
  /** The entry point, which is needed if the shader has several. A list runs in order, on the same bindings. */
  readonly entryPoint?: string | readonly string[];
  /** The values of `override` declarations, by name. */
  readonly overrides?: Readonly<Record<string, number | boolean>>;
  /**
   * Draws the value of each binding for one dispatch, by the name of the shader's variable. An output that it leaves out
   * starts as poison, and a binding that the entry point does not use needs no value.
   *
   * Structs are objects, and vectors and arrays are plain arrays. An array of scalars, vectors or matrices may also be a
   * tightly packed typed array, which reaches the reference as a `Float64Array`, `Uint32Array` or `Int32Array`. A
   * texture is a `KernelTexture`, and a sampler is a `GPUSamplerDescriptor`.
   */
  readonly bindings: Domain<Bindings>;
  /** The bindings of edge cases, by name. */
  readonly cases?: Readonly<Record<string, NoInfer<Bindings>>>;
  /** The arguments of `dispatchWorkgroups`: one to three counts, or a function that gives them for each dispatch. */
  readonly workgroups: Workgroups | ((bindings: NoInfer<Bindings>, entryPoint: string) => Workgroups);
  /**
   * Gives what each output holds afterwards, by name. Whatever it leaves out, the kernel must leave alone. It gets its own
   * copy of the bindings, rounded as the GPU gets them, and may change that copy.
   */
  readonly reference: (bindings: NoInfer<Bindings>) => object;
  /**
   * One of `tolerances`, which judges each element, or an object with one for each output. A struct that holds arrays is
   * judged field by field, so a name here, in `unordered` or in `unchecked` may be that of a field, as in `queue.items`.
   *
   * Each must pass the gates, on elements from 16 dispatches with a fixed seed. A kernel that works in place has one more
   * gate: a field that is left as it was must be rejected in three quarters of the elements in which it should change.
   */
  readonly tolerance:
    | KernelTolerance<NoInfer<Bindings>>
    | Readonly<Record<string, KernelTolerance<NoInfer<Bindings>>>>;
  /**
   * The arrays whose elements may come in any order. Each of the reference's elements must match a different element of
   * the result, so a duplicate cannot stand in for one that is missing.
   */
  readonly unordered?: readonly string[];
  /** The outputs that may hold anything afterwards, each with the reason, as in `{ scratch: 'It holds partial sums.' }`. */
  readonly unchecked?: Readonly<Record<string, string>>;
}

/** The parity test of a whole compute shader, as `defineKernelMirror` makes it and `runParity` takes it. */
export interface KernelMirror extends KernelRegistration<object> {
  /** What reports and `--filter` call it. */
  readonly name: string;
  /** The file and line where it was defined, if they are known. */
  readonly definedAt: string | undefined;
}

const KEYS = [
  'name',
  'code',
  'entryPoint',
  'overrides',
  'bindings',
  'cases',
  'workgroups',
  'reference',
  'tolerance',
  'unordered',
  'unchecked',
];

export function isKernelMirror(value: unknown): value is KernelMirror {
  return typeof value === 'object' && value !== null && 'definedAt' in value && 'workgroups' in value;
}

/** Each tolerance, by the output that it is for. The name '' stands for all of them. */
export function tolerancesOf({ tolerance }: Pick<KernelMirror, 'tolerance'>): [string, Tolerance][] {
  return (typeof tolerance.judge === 'function' ? [['', tolerance]] : Object.entries(tolerance)) as [
    string,
    Tolerance,
  ][];
}

const isNames = (value: unknown): boolean =>
  Array.isArray(value) && value.every((name) => typeof name === 'string');

/** Throws for what is wrong whatever the shader says. A mirror may be spread into another, with the key that it gained. */
export function checkKernelRegistration(label: string, registration: KernelRegistration<object>): void {
  checkKeys<object>(
    label,
    registration ?? null,
    isKernelMirror(registration) ? [...KEYS, 'definedAt'] : KEYS,
  );
  const {
    name = 'kernel',
    code,
    entryPoint = '',
    overrides = {},
    bindings,
    cases = {},
    workgroups,
  } = registration;
  const { reference, tolerance, unordered = [], unchecked = {} } = registration;
  const demand = (key: keyof typeof registration, holds: boolean, wanted: string): void => {
    if (!holds) throw new TypeError(mustBe(`${label}: ${key}`, registration[key], wanted));
  };
  // A name goes into the replay command as it is.
  demand(
    'name',
    typeof name === 'string' && /^\p{XID_Continue}[\p{XID_Continue}.-]*$/u.test(name),
    'one word',
  );
  demand('code', typeof code === 'string', 'a string of WGSL');
  demand(
    'entryPoint',
    isNames([entryPoint].flat()) && [entryPoint].flat().length > 0,
    'a name, or a list of at least one',
  );
  demand(
    'overrides',
    isRecord(overrides) &&
      Object.values(overrides).every((value) => typeof value === 'boolean' || Number.isFinite(value)),
    'an object of finite numbers and booleans',
  );
  demand('bindings', typeof bindings === 'function', 'a function that draws the value of each binding');
  demand('cases', isRecord(cases), 'an object of bindings, by name');
  demand(
    'workgroups',
    /^(number|function)$/.test(typeof workgroups) || Array.isArray(workgroups),
    'a count, up to three counts, or a function that gives them',
  );
  demand('reference', typeof reference === 'function', 'a function');
  demand(
    'tolerance',
    isRecord(tolerance) && Object.keys(tolerance).length > 0,
    'one of `tolerances`, or one for each output by name',
  );
  for (const [output, each] of tolerancesOf(registration))
    checkTolerance(`${label}: tolerance.${output}`, each);
  demand('unordered', isNames(unordered), 'a list of the names of outputs');
  demand(
    'unchecked',
    isRecord(unchecked) &&
      Object.values(unchecked).every((reason) => typeof reason === 'string' && reason.trim()),
    'an object that gives, for each output by name, the reason why it is not checked',
  );
}

/**
 * Defines the parity test of a whole compute shader, or kernel. It pairs the shader with a TypeScript reference that
 * says what it leaves in its buffers and textures.
 */
export function defineKernelMirror<Bindings extends object>(
  registration: KernelRegistration<Bindings>,
): KernelMirror {
  const general = registration as unknown as KernelRegistration<object>;
  checkKernelRegistration('defineKernelMirror', general);
  // A byte order mark, which a file may start with, is not blank space to WGSL.
  const code = general.code.replace(/^\ufeff/, '');
  const name =
    general.name ?? [general.entryPoint ?? new Shader(code).entryPoints[0] ?? 'kernel'].flat().join('-');
  const definedAt = locationOf({ name, code, dependencies: [], origin: originOf(new Error(), false) });
  return { ...general, name, code, definedAt };
}

/** Throws if a snippet is a whole shader, or a function that reads one's bindings. */
export function refuseWholeShader(snippet: Snippet): void {
  const code = closureOf([snippet])
    .map((part) => part.code)
    .join('\n');
  // Most snippets are ruled out without being tokenized, which matters when hundreds are defined at once.
  if (!/@\s*(binding|compute)/.test(code)) return;
  const shader = new Shader(code);
  const { name } = snippet;
  const isFunction = shader.isFunction(name);
  const bindings = isFunction ? shader.bindingsOf(name) : shader.bindings;
  const isEntry = shader.entryPoints.some((entry) => entry === name || !isFunction);
  if (bindings.length === 0 && !isEntry) return;
  const fault = isEntry
    ? 'is a whole compute shader'
    : `uses the ${bindings.length > 1 ? 'bindings' : 'binding'} ${bindings.join(', ')}`;
  throw new TypeError(
    `defineMirror: ${isFunction ? name : 'the snippet'} ${fault}; it must be a function of its arguments alone. To check a compute shader with its buffers and textures, use defineKernelMirror.`,
  );
}
