import * as typegpu from 'typegpu';
import type { BaseData } from 'typegpu/data';
import { closureOf, type Snippet } from '../../wgsl/snippet.ts';
import { faultInVersion, refusal } from '../peers.ts';

/** `uses` has the functions and structs that the snippet names, which TypeGPU may rename to avoid a clash. */
export function tgpuFunction<Args extends BaseData[] | [], Result extends BaseData>(
  { name, code, dependencies }: Snippet,
  parameters: Args,
  result: Result,
  uses: Record<string, unknown>,
): typegpu.TgpuFn<(...args: Args) => Result> {
  // TypeGPU exports no version, but `computeFn` came with the oldest one that we support.
  if (!typegpu.tgpu?.computeFn) return refusal(faultInVersion('typegpu', undefined)!);
  // Constants go in the body as they are written, so that no bit is lost on the way through a number.
  const constants = closureOf(dependencies.filter((snippet) => !(snippet.name in uses)));
  const source = code.replace('{', `{${constants.map((constant) => `\n  ${constant.code}`).join('')}`);
  return typegpu.tgpu.fn(parameters, result)(source).$uses(uses).$name(name);
}
