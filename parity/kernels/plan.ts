// A registration, held against what its shader declares.

import { mustBe } from '../../src/core/describe.ts';
import type { Tolerance } from '../tolerances/tolerance.ts';
import { pathsOf } from './buffers.ts';
import { type KernelMirror, tolerancesOf } from './mirror.ts';
import { type Resource, Shader } from './reflect.ts';
import { checkFields } from './store.ts';

/** Whether a name is that of a part, or of the binding or struct that holds it. */
const covers = (name: string, path: string): boolean => !name || path === name || path.startsWith(`${name}.`);

export class Plan {
  readonly mirror: KernelMirror;
  readonly shader: Shader;
  /** Each entry point in turn, with the bindings that it uses. */
  readonly passes: readonly { readonly entryPoint: string; readonly resources: readonly Resource[] }[];
  readonly constants: Readonly<Record<string, number>>;
  private readonly resources = new Map<string, Resource>();

  constructor(mirror: KernelMirror) {
    const shader = (this.shader = new Shader((this.mirror = mirror).code));
    const { entryPoints } = shader;
    const { entryPoint = entryPoints.length === 1 ? entryPoints[0] : undefined, overrides = {} } = mirror;
    if (entryPoints.length === 0) throw new TypeError('The shader has no @compute entry point.');
    this.passes = [entryPoint].flat().map((name) => {
      if (name === undefined || !entryPoints.includes(name))
        throw new TypeError(mustBe('entryPoint', name, entryPoints.join(' or ')));
      return {
        entryPoint: name,
        resources: shader.bindingsOf(name).map((binding) => this.resource(binding)),
      };
    });
    checkFields('overrides', overrides, shader.overrides);
    this.constants = Object.fromEntries(
      Object.entries(overrides).map(([name, value]) => [shader.keyOfOverride(name), Number(value)]),
    );
    for (const [name] of tolerancesOf(mirror)) if (name) this.checkOutput('tolerance', name);
    for (const name of mirror.unordered ?? []) this.checkOutput('unordered', name);
    for (const name of Object.keys(mirror.unchecked ?? {})) this.checkOutput('unchecked', name);
  }

  /** A binding is read only when it is needed, so that one of a kind that cannot be filled does no harm unused. */
  resource(name: string): Resource {
    if (!this.resources.has(name)) this.resources.set(name, this.shader.resource(name));
    return this.resources.get(name)!;
  }

  private checkOutput(key: string, name: string): void {
    const [binding] = name.split('.');
    const resource = this.shader.bindings.includes(binding) ? this.resource(binding) : undefined;
    if (!resource?.writable)
      throw new TypeError(
        `${key} names ${JSON.stringify(name)}, which is not a binding that the shader can write`,
      );
    const paths = resource.kind === 'buffer' ? pathsOf(resource) : [binding];
    if (!paths.some((path) => covers(name, path)))
      throw new TypeError(`${key} names ${JSON.stringify(name)}; it must name ${paths.join(' or ')}`);
  }

  /** The one with the longest name that covers the part, or the field of it that is for the part. */
  toleranceOf(path: string): Tolerance {
    const [found] = tolerancesOf(this.mirror)
      .filter(([name]) => covers(name, path))
      .sort(([a], [b]) => b.length - a.length);
    if (!found)
      throw new TypeError(`${path} has no tolerance; each output that the reference gives needs one`);
    const [name, whole] = found;
    const keys = path.split('.').slice(name.split('.').length);
    return keys.reduce(
      (outer, key) => (Object.hasOwn(outer.byField ?? {}, key) ? outer.byField![key] : outer),
      whole,
    );
  }

  isUnordered(path: string): boolean {
    return !!this.mirror.unordered?.some((name) => covers(name, path));
  }

  isUnchecked(path: string): boolean {
    return Object.keys(this.mirror.unchecked ?? {}).some((name) => covers(name, path));
  }
}
