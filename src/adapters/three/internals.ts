// All that cullInstancedMesh uses of three.js beyond its public API. The tests run it on the oldest and newest versions.
//
// The mesh is never changed. When the renderer comes to it, a stand-in for each level of detail is rendered instead.
// three.js builds, updates and binds a stand-in as it would the mesh, and only the draw at the end is replaced.

import { instancedBufferAttribute } from 'three/tsl';
import {
  type BufferGeometry,
  InstancedBufferAttribute,
  type InstancedMesh,
  type Material,
  type NodeBuilder,
  type Object3D,
  type TypedArray,
  type WebGPURenderer,
} from 'three/webgpu';
import { COPY_DST, COPY_SRC, STORAGE, VERTEX } from '../../compute/flags.ts';
import type { InstanceDraw, InstanceInput, InstanceMatrices } from './draw.ts';

interface VertexBuffer {
  readonly array: TypedArray;
  /** An interleaved buffer has a stride, and an attribute a size. */
  readonly stride?: number;
  readonly itemSize?: number;
}

interface RenderContext {
  readonly depth: boolean;
  readonly stencil: boolean;
  /** There is none for a canvas. */
  readonly depthTexture: object | null;
  readonly viewportValue: Readonly<Record<'x' | 'y' | 'width' | 'height' | 'minDepth' | 'maxDepth', number>>;
  readonly scissor: boolean;
  readonly occlusionQueryCount: number;
}

/** What the backend keeps for a render context. */
interface OpenPass {
  readonly encoder: GPUCommandEncoder;
  readonly descriptor: Omit<GPURenderPassDescriptor, 'colorAttachments'> & {
    readonly colorAttachments: GPURenderPassColorAttachment[];
  };
  readonly currentStencilRef?: number;
  readonly currentBlendColor?: { r: number; g: number; b: number };
  readonly currentBlendAlpha?: number;
  currentPass: GPURenderPassEncoder;
  currentSets: object;
}

interface RenderObject {
  readonly object: Object3D;
  readonly material: Material;
  readonly context: RenderContext;
  getNodeBuilderState(): { readonly fragmentShader: string };
  getDrawParameters(): { vertexCount: number; firstVertex: number; instanceCount: number } | null;
  getVertexBuffers(): VertexBuffer[];
}

interface Backend {
  readonly device?: GPUDevice;
  readonly textureUtils: { getDepthBuffer(depth: boolean, stencil: boolean): GPUTexture };
  get(context: RenderContext): OpenPass;
  get(resource: object): { buffer?: GPUBuffer; texture?: GPUTexture };
  updateScissor(context: RenderContext): void;
  createNodeBuilder: (object: Object3D, renderer: unknown) => NodeBuilder & { getInstanceIndex(): string };
  updateAttribute: (attribute: VertexBuffer & { readonly data?: VertexBuffer }) => void;
  draw: (renderObject: RenderObject, info: unknown) => void;
}

interface Internals {
  readonly backend: Backend;
  readonly _callDepth: number;
  readonly _currentRenderBundle: object | null;
  readonly _nodes: { getForRenderCacheKey: (renderObject: RenderObject) => number | string };
}

type DrawHandler = (draw: InstanceDraw) => void;

/** It takes the place of the ids in a pipeline's vertex layout. The draw binds a list instead. */
const IDS = /* @__PURE__ */ new Uint32Array(1);

const standIns = /* @__PURE__ */ new WeakMap<Object3D, DrawHandler>();
/** How often three.js has written to each vertex buffer. Its `version` can run a frame ahead of that. */
const uploads = /* @__PURE__ */ new WeakMap<VertexBuffer, number>();

const internalsOf = (renderer: WebGPURenderer): Internals => renderer as unknown as Internals;

/** There is none on the WebGL fallback. */
export function deviceOf(renderer: WebGPURenderer): GPUDevice | undefined {
  return internalsOf(renderer).backend.device;
}

export function isRecordingBundle(renderer: WebGPURenderer): boolean {
  return internalsOf(renderer)._currentRenderBundle !== null;
}

export function isShadowPass({ overrideMaterial }: { readonly overrideMaterial: object | null }): boolean {
  return overrideMaterial !== null && 'isShadowPassMaterial' in overrideMaterial;
}

/** Whether a vertex buffer steps with the instance. */
export function isPerInstance(buffer: object): boolean {
  const flag =
    'isInterleavedBuffer' in buffer ? 'isInstancedInterleavedBuffer' : 'isInstancedBufferAttribute';
  return Reflect.get(buffer, flag) === true;
}

/** An object that follows the mesh in everything but its geometry, and whose draws go to `onDraw`. */
export function createStandIn(
  mesh: InstancedMesh,
  geometry: BufferGeometry | undefined,
  onDraw: DrawHandler,
): InstancedMesh {
  const own = { _listeners: {}, onBeforeRender() {}, onAfterRender() {}, ...(geometry && { geometry }) };
  const standIn = Object.create(mesh, Object.getOwnPropertyDescriptors(own)) as InstancedMesh;
  standIns.set(standIn, onDraw);
  return standIn;
}

/** three.js's buffer of an attribute. If a kernel could not read it, three.js is first given a copy that one can. */
function readableBuffer(backend: Backend, attribute: VertexBuffer): GPUBuffer {
  const held = backend.get(attribute);
  const old = held.buffer!;
  if (old.usage & STORAGE) return old;
  const device = backend.device!;
  const { label, size } = old;
  // The old one is left to the garbage collector, since a pass that is still open may have bound it.
  held.buffer = device.createBuffer({ label, size, usage: STORAGE | VERTEX | COPY_SRC | COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(old, 0, held.buffer, 0, size);
  device.queue.submit([encoder.finish()]);
  return held.buffer;
}

/** three.js keeps them in a storage buffer, in a vertex buffer or, if they are few, among its uniforms. */
function matricesOf(
  backend: Backend,
  { instanceMatrix }: InstancedMesh,
  bound: VertexBuffer[],
): InstanceMatrices {
  if ('isStorageInstancedBufferAttribute' in instanceMatrix)
    return { data: readableBuffer(backend, instanceMatrix) };
  const found = bound.find(({ array }) => array === instanceMatrix.array);
  if (!found) return { data: instanceMatrix.array as Float32Array<ArrayBuffer> };
  return { data: readableBuffer(backend, found), version: uploads.get(found) ?? 0 };
}

function inputOf(backend: Backend, attribute: VertexBuffer): InstanceInput {
  const { array, itemSize, stride = itemSize! } = attribute;
  if (array === IDS) return 'ids';
  // three.js pads each instance's part to whole words.
  return {
    buffer: readableBuffer(backend, attribute),
    width: Math.ceil((stride * array.BYTES_PER_ELEMENT) / 4),
  };
}

function depthTextureOf(backend: Backend, renderObject: RenderObject): GPUTexture | undefined {
  const { context } = renderObject;
  const { x, y, width, height, minDepth, maxDepth } = context.viewportValue;
  if (x !== 0 || y !== 0 || minDepth !== 0 || maxDepth !== 1) return undefined;
  if (!context.depth || context.occlusionQueryCount > 0) return undefined;
  // This finds a depthNode, a logarithmic depth buffer, and any other way of writing depth.
  if (renderObject.getNodeBuilderState().fragmentShader.includes('frag_depth')) return undefined;
  const { colorAttachments, depthStencilAttachment: depth } = backend.get(context).descriptor;
  const stores = [
    ...colorAttachments.map(({ storeOp }) => storeOp),
    depth?.depthStoreOp,
    depth?.stencilStoreOp,
  ];
  if (stores.includes('discard')) return undefined;
  const texture = context.depthTexture
    ? backend.get(context.depthTexture).texture!
    : backend.textureUtils.getDepthBuffer(context.depth, context.stencil);
  return texture.width === width && texture.height === height && texture.depthOrArrayLayers === 1
    ? texture
    : undefined;
}

/** three.js splits its pass in the same way for `copyFramebufferToTexture`. */
function interrupt<Result>(backend: Backend, context: RenderContext, work: () => Result): Result {
  const open = backend.get(context);
  const { descriptor, currentStencilRef = 0, currentBlendColor: color, currentBlendAlpha: a = 0 } = open;
  open.currentPass.end();
  const result = work();
  for (const attachment of descriptor.colorAttachments) attachment.loadOp = 'load';
  descriptor.depthStencilAttachment!.depthLoadOp = 'load';
  if (context.stencil) descriptor.depthStencilAttachment!.stencilLoadOp = 'load';
  if (descriptor.timestampWrites) descriptor.timestampWrites.beginningOfPassWriteIndex = undefined;
  const pass = (open.currentPass = open.encoder.beginRenderPass(descriptor));
  // three.js does not set again what it believes the pass to have.
  open.currentSets = { attributes: {}, bindingGroups: [], pipeline: null, index: null };
  pass.setStencilReference(currentStencilRef);
  if (color) pass.setBlendConstant([color.r, color.g, color.b, a]);
  if (context.scissor) backend.updateScissor(context);
  return result;
}

function describeDraw(
  { backend, _callDepth: nesting }: Internals,
  renderObject: RenderObject,
  draw: (renderObject: RenderObject) => void,
): InstanceDraw | undefined {
  const shared = renderObject.getDrawParameters();
  if (!shared) return undefined;
  // three.js writes those of the next group over them, before a late phase is recorded.
  const parameters = { ...shared };
  const bound = renderObject.getVertexBuffers();
  const slots = [...bound.keys()].filter((slot) => isPerInstance(bound[slot]));

  /** What three.js takes for an attribute that is in this buffer. */
  function attributeIn(buffer: GPUBuffer): VertexBuffer {
    const attribute = { array: IDS };
    backend.get(attribute).buffer = buffer;
    return attribute;
  }

  return {
    ...parameters,
    nesting,
    material: renderObject.material,
    depthTexture: () => depthTextureOf(backend, renderObject),
    interrupt: (work) => interrupt(backend, renderObject.context, work),
    render: backend.get(renderObject.context).encoder,
    matrices: matricesOf(backend, renderObject.object as InstancedMesh, bound),
    inputs: slots.map((slot) => inputOf(backend, bound[slot])),
    record(inputs, drawArguments) {
      const replaced = [...bound];
      slots.forEach((slot, i) => (replaced[slot] = attributeIn(inputs[i])));
      const indirect = attributeIn(drawArguments);
      const own = {
        getDrawParameters: () => parameters,
        getVertexBuffers: () => replaced,
        getIndirect: () => indirect,
        getIndirectOffset: () => 0,
      };
      draw(Object.create(renderObject, Object.getOwnPropertyDescriptors(own)) as RenderObject);
    },
  };
}

/** Makes the renderer know stand-ins. Call it once for each renderer. Other objects are drawn as before. */
export function supportStandIns(renderer: WebGPURenderer): void {
  const internals = internalsOf(renderer);
  const { backend, _nodes: nodes } = internals;
  const { createNodeBuilder, updateAttribute, draw } = backend;
  const { getForRenderCacheKey } = nodes;

  // In a stand-in's shader, `instanceIndex` is the instance's index in the mesh, and not its place in the list.
  backend.createNodeBuilder = (object, ...rest) => {
    const builder = createNodeBuilder.call(backend, object, ...rest);
    if (standIns.has(object)) {
      const id = instancedBufferAttribute(new InstancedBufferAttribute(IDS, 1), 'uint');
      builder.getInstanceIndex = () => id.build(builder, 'uint') as string;
    }
    return builder;
  };

  // So it must not share a shader with a mesh that is drawn whole.
  nodes.getForRenderCacheKey = (renderObject) => {
    const key = getForRenderCacheKey.call(nodes, renderObject);
    return standIns.has(renderObject.object) ? `${key} culled` : key;
  };

  backend.updateAttribute = (attribute) => {
    const written = attribute.data ?? attribute;
    uploads.set(written, (uploads.get(written) ?? 0) + 1);
    updateAttribute.call(backend, attribute);
  };

  backend.draw = (renderObject, info) => {
    const onDraw = standIns.get(renderObject.object);
    if (!onDraw) return draw.call(backend, renderObject, info);
    const described = describeDraw(internals, renderObject, (replaced) => draw.call(backend, replaced, info));
    if (described) onDraw(described);
  };
}
