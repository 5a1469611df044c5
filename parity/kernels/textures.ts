// A sampled or storage texture, whose texels the user sees as the numbers that the shader does.

import { mustBe } from '../../src/core/describe.ts';
import { checkKeys, checkWhole } from '../../src/core/options.ts';
import { primitiveOf } from '../../src/layout/types.ts';
import { F32_MAX, floatToHalf, halfToFloat, scalarClamp } from '../../src/math/index.ts';
import { POISON } from '../sides/side.ts';
import type { TextureResource } from './reflect.ts';
import { buildPart, flattenList, HALF_POISON, lengthOf, type Part, type Store } from './store.ts';

/**
 * A texture with one mip level and at most 2^24 texels, as `bindings` gives it and as a reference gets or returns it.
 *
 * A reference need not round or clamp its result to the format. A GPU need not round to nearest, so either neighbouring
 * value passes in a `unorm`, `snorm` or 16-bit float format.
 */
export interface KernelTexture<Texel = number | ArrayLike<number>> {
  /** A format with linear channels of 8, 16 or 32 bits. A sampled texture needs it. That of a storage texture is in the shader. */
  readonly format?: GPUTextureFormat;
  /** The width in texels. */
  readonly width: number;
  /** The height in texels. The default is 1. */
  readonly height?: number;
  /** The depth of a 3D texture, or the layers of an array. The default is 1. */
  readonly depthOrArrayLayers?: number;
  /**
   * The texels as the shader sees them, row after row and then layer after layer. A texel has a number for each channel,
   * or is a single number if there is only one. A storage texture that has no texels starts as poison.
   */
  readonly texels?: ArrayLike<Texel>;
}

/** How one channel is stored. */
interface Channel {
  readonly scalar: 'f32' | 'u32' | 'i32';
  readonly range: readonly [number, number];
  encode(value: number): number;
  decode(bits: number): number;
  /** How far storing may move a value. */
  rounding(value: number): number;
}

const FORMAT = /^(r|rg|rgba|bgra)(8|16|32)(unorm|snorm|uint|sint|float)$/;
const MAX_TEXELS = 2 ** 24;
/** Rounding moves a value by less than a whole step, so one that a code holds exactly must get that code. */
const ALMOST_ONE = 1 - 2 ** -20;
const word = new DataView(new ArrayBuffer(4));

function channelOf(bits: number, kind: string): Channel {
  if (kind === 'float' && bits === 32) {
    return {
      scalar: 'f32',
      range: [-F32_MAX, F32_MAX],
      encode: (value) => (word.setFloat32(0, value), word.getUint32(0)),
      decode: (code) => (word.setUint32(0, code), word.getFloat32(0)),
      rounding: () => 0,
    };
  }
  if (kind === 'float') {
    // A GPU may round to either neighbour, and flush what is below the smallest normal half.
    const rounding = (value: number): number =>
      Math.abs(value) < 2 ** -14 ? 2 ** -14 : 2 ** (Math.floor(Math.log2(Math.abs(value))) - 10) * ALMOST_ONE;
    return { scalar: 'f32', range: [-65504, 65504], encode: floatToHalf, decode: halfToFloat, rounding };
  }
  const isSigned = kind[0] === 's';
  const most = 2 ** (bits - Number(isSigned)) - 1;
  const integer = (code: number): number => (code > most ? code - 2 ** bits : code);
  if (kind.endsWith('int')) {
    const range = [isSigned ? -most - 1 : 0, most] as const;
    return {
      scalar: isSigned ? 'i32' : 'u32',
      range,
      encode: (value) => value,
      decode: integer,
      rounding: () => 0,
    };
  }
  return {
    scalar: 'f32',
    range: [isSigned ? -1 : 0, 1],
    encode: (value) => Math.round(value * most),
    decode: (code) => Math.max(-1, integer(code) / most),
    // Vulkan's "Conversion From Floating-Point to Normalized Fixed-Point" may give either neighbouring code.
    rounding: () => ALMOST_ONE / most,
  };
}

function sizeOf(texture: unknown, label: string): [number, number, number] {
  checkKeys<KernelTexture>(label, (texture ?? null) as KernelTexture, [
    'format',
    'width',
    'height',
    'depthOrArrayLayers',
    'texels',
  ]);
  const { width, height = 1, depthOrArrayLayers = 1 } = texture as KernelTexture;
  const size = Object.entries({ width, height, depthOrArrayLayers }).map(([key, value]) =>
    checkWhole(`${label}.${key}`, value, 1),
  );
  if (size[0] * size[1] * size[2] > MAX_TEXELS)
    throw new RangeError(`${label} has ${size.join(' × ')} texels; the limit is 2^24`);
  return [size[0], size[1], size[2]];
}

export function textureStore(
  { name, sampled, storage }: TextureResource,
  value: unknown,
  label: string,
): Store {
  const size = sizeOf(value, label);
  const [width, height, depth] = size;
  const given = value as KernelTexture;
  const format = storage?.format ?? given.format!;
  const [, order, bitsText, kind] = FORMAT.exec(format) ?? [];
  if (!order)
    throw new TypeError(
      mustBe(
        `${label}.format`,
        format,
        'one with linear channels of 8, 16 or 32 bits, such as rgba8unorm or r32float',
      ),
    );
  const [bits, channels] = [Number(bitsText), order.length];
  const channel = channelOf(bits, kind);
  if (sampled && sampled !== channel.scalar)
    throw new TypeError(mustBe(`${label}.format`, format, `one that the shader can read as ${sampled}`));

  const offsetOf = (k: number): number => ((order === 'bgra' && k % 2 === 0 ? k ^ 2 : k) * bits) / 8;
  const [get, set] = (['get', 'set'] as const).map((verb) => `${verb}Uint${bits}`) as [
    'getUint32',
    'setUint32',
  ];
  const clamp = (scalar: number): number => scalarClamp(scalar, ...channel.range);
  const length = width * height * depth;
  const part: Part = {
    path: name,
    type: primitiveOf(channel.scalar, channels),
    length,
    isList: true,
    hasHalves: false,
    nameOf: (i) =>
      `${name}(${[i % width, Math.floor(i / width) % height, Math.floor(i / width / height)].slice(0, depth > 1 ? 3 : 2).join(', ')})`,
    bitsOf: (bytes, k) => bytes[get](offsetOf(k), true),
    write(bytes, flat) {
      flat.forEach((scalar = 0, k) => {
        if (Number.isFinite(scalar) && clamp(scalar) !== scalar)
          throw new RangeError(
            mustBe(
              `A channel of ${part.nameOf(Math.floor(k / channels))}`,
              scalar,
              `from ${channel.range.join(' to ')} in ${format}`,
            ),
          );
        bytes[set](offsetOf(k), channel.encode(clamp(scalar)), true);
      });
    },
    poison(bytes, k, expected = 0) {
      // A narrow channel has no code to spare, so it gets the one that is half its range from the right answer.
      const far = channel.encode(clamp(expected)) ^ (1 << (bits - 1));
      bytes[set](offsetOf(k), bits === 32 ? POISON : kind === 'float' ? HALF_POISON : far, true);
    },
    read: (bytes) =>
      Array.from({ length: length * channels }, (_, k) => channel.decode(part.bitsOf(bytes, k))),
    unrounded(stored, expected) {
      const ideal = kind.endsWith('norm') ? clamp(expected) : expected;
      const reach = channel.rounding(ideal);
      if (reach === 0) return stored;
      const error = stored - ideal;
      return Math.abs(error) <= reach ? expected : expected + error - Math.sign(error) * reach;
    },
  };
  return {
    byteLength: (length * channels * bits) / 8,
    parts: [part],
    image: { format, size },
    flatten(texture, here) {
      if (texture === undefined) return [flattenList(part, undefined, here)];
      const other = sizeOf(texture, here);
      const { texels, format: named = format } = texture as KernelTexture;
      if (other.join() !== size.join())
        throw new RangeError(
          `${here} is ${other.join(' × ')} texels; it must be ${size.join(' × ')}, as in bindings`,
        );
      if (storage && named !== format)
        throw new TypeError(mustBe(`${here}.format`, named, `${format}, as in the shader`));
      if (texels !== undefined && lengthOf(part.type, texels, `${here}.texels`) !== length)
        throw new RangeError(mustBe(`${here}.texels`, texels, `${length} texels of ${channels} channels`));
      return [flattenList(part, texels, `${here}.texels`)];
    },
    build: ([flat]) => ({ ...given, texels: buildPart(part, flat, given.texels) }),
  };
}
