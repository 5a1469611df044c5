// A depth pyramid on the GPU. Its kernels are in shaders/operations/occlusion.wgsl.

import { Context } from '../../../../compute/context.ts';
import { STORAGE_BINDING, TEXTURE_BINDING } from '../../../../compute/flags.ts';
import { pyramidLevel } from '../../../../compute/kernels.generated.ts';
import { type Launch, launch } from '../../../../compute/launch.ts';
import { record } from '../../../../compute/record.ts';
import { mustBe } from '../../../../core/describe.ts';
import { checkKeys, checkWhole } from '../../../../core/options.ts';
import { f32 } from '../../../../layout/primitives.ts';
import type { GpuOccluders } from '../../gpu/occluders.ts';
import { type DepthDirection, GPU_STEP } from '../../occluders.ts';
import { type DepthPyramidOptions, levelSizes, readDirection } from '../description.ts';
import { createOcclusion } from './phases.ts';

export type { DepthPyramidOptions } from '../description.ts';
export { sphereOccluded } from './snippets.ts';

/** The options of a GPU pyramid's `build`. */
export interface PyramidBuildOptions {
  /**
   * Which layer of an array texture to read, such as one cascade of a shadow map. It is needed if there are several. A
   * compatibility-mode device cannot read one layer of an array, so `build` refuses that there.
   */
  readonly layer?: number;
}

/** A depth pyramid on the GPU, which says what a depth texture hides. */
export interface DepthPyramid {
  /** Which way the depth that it is built from runs. */
  readonly depth: DepthDirection;
  /**
   * The pyramid's texture, to bind for `sphereOccluded`. It is a new view after each `build` that changes the size, so
   * bind it after the build.
   */
  readonly view: GPUTextureView;
  /**
   * Records the work that builds the pyramid from a depth texture, which needs `TEXTURE_BINDING`. Until that has run,
   * the pyramid hides nothing. A multisampled pixel hides only what all of its samples hide. The pyramid takes 5.3 bytes
   * a pixel, and its working memory at least 1.25.
   */
  build(encoder: GPUCommandEncoder, depthTexture: GPUTexture, options?: PyramidBuildOptions): void;
  /** Frees the pyramid's texture and buffers. Submit what it has recorded first. */
  destroy(): void;
}

/** WGSL loads a sample with the same call as a texel, so only the type of the texture differs. */
function multisampled(kernel: typeof pyramidLevel): typeof pyramidLevel {
  const texture = { sampleType: 'unfilterable-float', multisampled: true } as const;
  return {
    ...kernel,
    textures: { ...kernel.textures!, depth: ['texture_multisampled_2d<f32>', { texture }] },
  };
}

const MULTISAMPLED_LEVEL = /* @__PURE__ */ multisampled(pyramidLevel);

interface Levels {
  readonly texture: GPUTexture;
  readonly view: GPUTextureView;
  /** For each level, its view and its launch, which has an invocation for each texel of the next level. */
  readonly mips: readonly (Pick<Launch, 'count' | 'workgroupSize' | 'workgroups'> & {
    view: GPUTextureView;
  })[];
}

function createLevels(device: GPUDevice, width: number, height: number): Levels {
  const sizes = levelSizes(width, height);
  const texture = device.createTexture({
    label: 'twinmath depth pyramid',
    size: [width, height],
    format: 'r32float',
    mipLevelCount: sizes.length,
    usage: TEXTURE_BINDING | STORAGE_BINDING,
  });
  const mips = sizes.map((_, baseMipLevel) => {
    const [across, down] = sizes[baseMipLevel + 1] ?? [1, 1];
    return {
      view: texture.createView({ baseMipLevel, mipLevelCount: 1 }),
      count: across * down,
      workgroupSize: 64,
      workgroups: [Math.ceil(across / 8), Math.ceil(down / 8)] as const,
    };
  });
  return { texture, view: texture.createView(), mips };
}

/** Checks the arguments of `build`, and gives the layer. */
function layerOf(texture: GPUTexture, options: PyramidBuildOptions | undefined): number {
  checkKeys('build: options', options, ['layer']);
  if (typeof texture?.createView !== 'function')
    throw new TypeError(mustBe('build: depthTexture', texture, 'a GPUTexture, and not a view of one'));
  if (!texture.format.startsWith('depth'))
    throw new TypeError(mustBe("build: depthTexture's format", texture.format, 'a depth format'));
  if (!(texture.usage & TEXTURE_BINDING))
    throw new TypeError(
      'build: depthTexture cannot be read; its usage must have GPUTextureUsage.TEXTURE_BINDING',
    );
  const last = texture.depthOrArrayLayers - 1;
  return checkWhole('build: layer', options?.layer ?? (last > 0 ? undefined : 0), 0, last);
}

/** More than a format's rounding, and that of taking forward depth from 1. */
function slackOf(format: GPUTextureFormat, reverseZ: boolean): number {
  if (format === 'depth16unorm') return 2 ** -15;
  return reverseZ && format.startsWith('depth32float') ? 0 : 2 ** -22;
}

/**
 * A depth pyramid for occlusion culling on the GPU. Build it from a depth texture, and give it to a culler as a view's
 * `occluders`, or to `sphereOccluded` in your own shaders.
 */
export function createDepthPyramid(device: GPUDevice, options: DepthPyramidOptions): DepthPyramid {
  const depth = readDirection(options);
  const reverseZ = depth === 'ReverseZ';
  const context = new Context('createDepthPyramid', device);
  // Bind groups are kept by their views, so each layer of a texture keeps one.
  const sources = new WeakMap<GPUTexture, GPUTextureView[]>();
  let levels = createLevels(device, 1, 1);

  function sourceOf(texture: GPUTexture, baseArrayLayer: number): GPUTextureView {
    let views = sources.get(texture);
    if (!views) sources.set(texture, (views = []));
    const range = { baseArrayLayer, arrayLayerCount: 1, mipLevelCount: 1 };
    return (views[baseArrayLayer] ??= texture.createView({
      aspect: 'depth-only',
      dimension: '2d',
      ...range,
    }));
  }

  const pyramid: DepthPyramid & GpuOccluders = {
    depth,
    [GPU_STEP]: createOcclusion(context, () => levels.view),
    get view() {
      return levels.view;
    },

    build(encoder, texture, buildOptions) {
      const layer = layerOf(texture, buildOptions);
      if (texture.depthOrArrayLayers > 1 && texture.textureBindingViewDimension)
        throw new RangeError(
          'build: depthTexture has several layers; on a compatibility-mode device it must be a texture of its own',
        );
      record(context, encoder, 'build', () => {
        const { width, height, sampleCount: samples } = texture;
        // The old texture is not destroyed, since an encoder may still hold it.
        if (width !== levels.texture.width || height !== levels.texture.height)
          levels = createLevels(device, width, height);
        const params = { reverseZ: Number(reverseZ), slack: slackOf(texture.format, reverseZ), samples };
        // Each level reads one of these, and writes the other for the next.
        const pingPong = [0, 1].flatMap((i) =>
          context.scratch(`pyramid ${i}`, [[f32, levels.mips[i]?.count ?? 1]]),
        );
        const source = sourceOf(texture, layer);
        return levels.mips.map(({ view: level, ...grid }, i) =>
          launch({
            ...grid,
            kernel: samples > 1 ? MULTISAMPLED_LEVEL : pyramidLevel,
            params: { ...params, fromDepth: Number(i === 0) },
            textures: { depth: source, level },
            streams: { values: pingPong[1 - (i & 1)], coarser: pingPong[i & 1] },
          }),
        );
      });
    },

    destroy() {
      levels.texture.destroy();
      context.destroy();
    },
  };
  return pyramid;
}
