// All that cullInstancedMesh uses of three.js beyond its public API. Any revision may rename these things, so each
// interface has a table of its names, which are looked for before they are used.
//
// The mesh is never changed. When the renderer comes to it, a stand-in for each level of detail is rendered instead.
// three.js builds, updates and binds a stand-in as it would the mesh, and only the draw at the end is replaced.

import { instancedBufferAttribute } from 'three/tsl';
import {
  type BufferGeometry,
  EventDispatcher,
  InstancedBufferAttribute,
  type InstancedMesh,
  type Material,
  MathUtils,
  type NodeBuilder,
  type Object3D,
  type TypedArray,
  WebGPURenderer,
} from 'three/webgpu';
import { COPY_DST, COPY_SRC, STORAGE, VERTEX } from '../../compute/flags.ts';
import type {
  InstanceDraw,
  InstanceInput,
  InstanceMatrices,
  InstanceShader,
  StandInListener,
} from './draw.ts';
import { FROM_SECOND_COPY, revision } from './version.ts';

interface VertexBuffer {
  readonly array: TypedArray;
  /** An interleaved buffer has a stride, and an attribute a size. */
  readonly stride?: number;
  readonly itemSize?: number;
}

/** Every name of an interface, each with the first revision in which it must be there. */
type Names<Shape> = Readonly<Record<keyof Shape, number>>;
const ALWAYS = 0;

interface RenderContext {
  readonly depth: boolean;
  readonly stencil: boolean;
  /** There is none for a canvas. */
  readonly depthTexture: object | null;
  readonly viewportValue: Readonly<Record<'x' | 'y' | 'width' | 'height' | 'minDepth' | 'maxDepth', number>>;
  readonly scissor: boolean;
  readonly occlusionQueryCount: number;
}
const RENDER_CONTEXT: Names<RenderContext> = {
  depth: ALWAYS,
  stencil: ALWAYS,
  depthTexture: ALWAYS,
  viewportValue: ALWAYS,
  scissor: ALWAYS,
  occlusionQueryCount: ALWAYS,
};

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
const OPEN_PASS: Names<OpenPass> = {
  encoder: ALWAYS,
  descriptor: ALWAYS,
  currentStencilRef: 188,
  currentBlendColor: 188,
  currentBlendAlpha: 188,
  currentPass: ALWAYS,
  currentSets: ALWAYS,
};

interface Shaders {
  readonly vertexShader: string;
  readonly fragmentShader: string;
}
const SHADERS: Names<Shaders> = { vertexShader: ALWAYS, fragmentShader: ALWAYS };

interface DrawParameters {
  readonly vertexCount: number;
  readonly firstVertex: number;
  readonly instanceCount: number;
}
const DRAW_PARAMETERS: Names<DrawParameters> = {
  vertexCount: ALWAYS,
  firstVertex: ALWAYS,
  instanceCount: ALWAYS,
};

interface RenderObject {
  readonly object: Object3D;
  readonly material: Material;
  readonly context: RenderContext;
  getNodeBuilderState(): Shaders;
  getDrawParameters(): DrawParameters | null;
  getAttributes(): unknown[];
  getVertexBuffers(): VertexBuffer[];
  getIndirect(): object | null;
  getIndirectOffset(): number;
}
const RENDER_OBJECT: Names<RenderObject> = {
  object: ALWAYS,
  material: ALWAYS,
  context: ALWAYS,
  getNodeBuilderState: ALWAYS,
  getDrawParameters: ALWAYS,
  getAttributes: ALWAYS,
  getVertexBuffers: ALWAYS,
  getIndirect: ALWAYS,
  getIndirectOffset: ALWAYS,
};

interface Backend {
  readonly device: GPUDevice;
  readonly textureUtils: { getDepthBuffer(depth: boolean, stencil: boolean): GPUTexture };
  get(context: RenderContext): OpenPass;
  get(resource: object): { buffer?: GPUBuffer; texture?: GPUTexture };
  updateScissor(context: RenderContext): void;
  createNodeBuilder: (object: Object3D, renderer: unknown) => NodeBuilder & { getInstanceIndex(): string };
  updateAttribute: (attribute: VertexBuffer & { readonly data?: VertexBuffer }) => void;
  draw: (renderObject: RenderObject, info: unknown) => void;
}
const BACKEND: Names<Backend> = {
  device: ALWAYS,
  textureUtils: ALWAYS,
  get: ALWAYS,
  updateScissor: ALWAYS,
  createNodeBuilder: ALWAYS,
  updateAttribute: ALWAYS,
  draw: ALWAYS,
};

interface Internals {
  readonly backend: Backend;
  readonly _callDepth: number;
  readonly _currentRenderBundle: object | null;
  readonly _nodes: { getForRenderCacheKey: (renderObject: RenderObject) => number | string };
  readonly _pipelines: { getForRender: (renderObject: RenderObject, ...rest: unknown[]) => unknown };
}
const INTERNALS: Names<Internals> = {
  backend: ALWAYS,
  _callDepth: ALWAYS,
  _currentRenderBundle: ALWAYS,
  _nodes: ALWAYS,
  _pipelines: ALWAYS,
};

const SHADOW_FLAG = 'isShadowPassMaterial';
/** A store to the variable of TSL's `positionLocal`, or to a part of it. */
const POSITION_STORE = /\bpositionLocal(\.\w+|\[.*?])? = /g;
/** One from the geometry, and one by the instance's matrix. */
const USUAL_POSITION_STORES = 2;
/** A fragment shader with one of these writes its own depth, or leaves a mark outside the render's targets. */
const FRAGMENT_EFFECT = /frag_depth|read_write|texture_storage/;

/** It takes the place of the ids in a pipeline's vertex layout. The draw binds a list instead. */
const IDS = /* @__PURE__ */ new Uint32Array(1);

const standIns = /* @__PURE__ */ new WeakMap<Object3D, StandInListener>();
/** How often three.js has written to each vertex buffer. Its `version` can run a frame ahead of that. */
const uploads = /* @__PURE__ */ new WeakMap<VertexBuffer, number>();

const internalsOf = (renderer: WebGPURenderer): Internals => renderer as unknown as Internals;

const lacks = (name: string): string => `three.js r${revision()} has no ${name}, which the culling needs`;

function faultInNames(owner: object, names: Readonly<Record<string, number>>): string | undefined {
  for (const name in names)
    if (Reflect.get(owner, name) === undefined && revision() >= names[name]) return lacks(name);
  return undefined;
}

/** Why this renderer cannot cull, as far as that shows outside a render. Ask before anything else in this file. */
export function faultInRenderer(renderer: WebGPURenderer, mesh: InstancedMesh): string | undefined {
  const internals = internalsOf(renderer);
  const { backend } = internals;
  if (backend && 'isWebGLBackend' in backend) return 'the renderer has fallen back to WebGL';
  if (!(renderer instanceof WebGPURenderer)) return `the renderer ${FROM_SECOND_COPY}`;
  return (
    faultInNames(internals, INTERNALS) ??
    faultInNames(backend, BACKEND) ??
    faultInNames(backend.textureUtils, { getDepthBuffer: ALWAYS }) ??
    faultInNames(internals._nodes, { getForRenderCacheKey: ALWAYS }) ??
    faultInNames(internals._pipelines, { getForRender: ALWAYS }) ??
    faultInNames(backend.createNodeBuilder(mesh, renderer), { getInstanceIndex: ALWAYS }) ??
    // A shadow's material cannot be had outside its pass, but the method that reads the flag can.
    (String(Reflect.get(WebGPURenderer.prototype, 'renderObject')).includes(SHADOW_FLAG)
      ? undefined
      : lacks(SHADOW_FLAG))
  );
}

function faultInRenderObject(renderObject: RenderObject): string | undefined {
  const fault =
    faultInNames(renderObject, RENDER_OBJECT) ?? faultInNames(renderObject.getNodeBuilderState(), SHADERS);
  if (fault) return fault;
  // In a culled draw, the built-in is only a place in the list.
  return /@builtin\(\s*instance_index/.test(renderObject.getNodeBuilderState().vertexShader)
    ? "a shader gets its instance_index from elsewhere than three.js's getInstanceIndex"
    : undefined;
}

function faultInDraw(backend: Backend, renderObject: RenderObject): string | undefined {
  return (
    faultInRenderObject(renderObject) ??
    faultInNames(renderObject.context, RENDER_CONTEXT) ??
    faultInNames(backend.get(renderObject.context), OPEN_PASS) ??
    faultInNames(renderObject.getDrawParameters() ?? DRAW_PARAMETERS, DRAW_PARAMETERS) ??
    faultInNames(backend.get(renderObject.getVertexBuffers()[0]), { buffer: ALWAYS })
  );
}

export function deviceOf(renderer: WebGPURenderer): GPUDevice {
  return internalsOf(renderer).backend.device;
}

export function isRecordingBundle(renderer: WebGPURenderer): boolean {
  return internalsOf(renderer)._currentRenderBundle !== null;
}

export function isShadowPass({ overrideMaterial }: { readonly overrideMaterial: object | null }): boolean {
  return overrideMaterial !== null && SHADOW_FLAG in overrideMaterial;
}

/** Whether a vertex buffer steps with the instance. */
export function isPerInstance(buffer: object): boolean {
  const flag =
    'isInterleavedBuffer' in buffer ? 'isInstancedInterleavedBuffer' : 'isInstancedBufferAttribute';
  return Reflect.get(buffer, flag) === true;
}

/**
 * An object that follows the mesh in everything but its geometry, and calls none of its hooks. With no listener,
 * three.js draws all of its instances.
 */
export function createStandIn(
  mesh: InstancedMesh,
  geometry?: BufferGeometry,
  listener?: StandInListener,
): InstancedMesh {
  // Its listeners must not join the mesh's. A dispatcher makes its table of them when it gets its first.
  const events = new EventDispatcher<{ unused: object }>();
  events.addEventListener('unused', () => {});
  // three.js 0.185 caches an instanced shader by the uuid, and ties the shader's motion vectors to one object.
  const own = {
    uuid: MathUtils.generateUUID(),
    onBeforeRender() {},
    onAfterRender() {},
    ...(geometry && { geometry }),
  };
  const standIn = Object.create(
    mesh,
    Object.getOwnPropertyDescriptors(Object.assign(own, events)),
  ) as InstancedMesh;
  if (listener) standIns.set(standIn, listener);
  return standIn;
}

/** three.js's buffer of an attribute. If a kernel could not read it, three.js is first given a copy that one can. */
function readableBuffer(backend: Backend, attribute: VertexBuffer): GPUBuffer {
  const held = backend.get(attribute);
  const old = held.buffer!;
  if (old.usage & STORAGE) return old;
  const { device } = backend;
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
  if (FRAGMENT_EFFECT.test(renderObject.getNodeBuilderState().fragmentShader)) return undefined;
  const { colorAttachments, depthStencilAttachment: depth } = backend.get(context).descriptor;
  const stores = [
    ...colorAttachments.map(({ storeOp }) => storeOp),
    depth?.depthStoreOp,
    depth?.stencilStoreOp,
  ];
  if (stores.includes('discard')) return undefined;
  const texture = context.depthTexture
    ? backend.get(context.depthTexture).texture
    : backend.textureUtils.getDepthBuffer(context.depth, context.stencil);
  return texture?.width === width && texture.height === height && texture.depthOrArrayLayers === 1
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

function describeShader(renderObject: RenderObject): InstanceShader {
  const { vertexShader } = renderObject.getNodeBuilderState();
  return {
    vertexBufferCount: renderObject.getVertexBuffers().length,
    attributeCount: renderObject.getAttributes().length,
    movesVertices: (vertexShader.match(POSITION_STORE)?.length ?? 0) > USUAL_POSITION_STORES,
  };
}

function describeDraw(
  { backend, _callDepth: nesting }: Internals,
  renderObject: RenderObject,
  draw: (renderObject: RenderObject) => void,
): InstanceDraw | undefined {
  const shared = renderObject.getDrawParameters();
  if (!shared) return undefined;
  // three.js writes those of the next group over them, before this draw is recorded.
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
      const own: Partial<RenderObject> = {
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
  const { backend, _nodes: nodes, _pipelines: pipelines } = internals;
  const { createNodeBuilder, updateAttribute, draw } = backend;
  const { getForRenderCacheKey } = nodes;
  const { getForRender } = pipelines;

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

  // One invalid pipeline would lose the whole frame. three.js skips an object that has none.
  pipelines.getForRender = (renderObject, ...rest) => {
    const listener = standIns.get(renderObject.object);
    if (listener) {
      const fault = faultInRenderObject(renderObject);
      if (fault) return listener.onFault(fault);
      if (!listener.accepts(describeShader(renderObject))) return undefined;
    }
    return getForRender.call(pipelines, renderObject, ...rest);
  };

  backend.updateAttribute = (attribute) => {
    const written = attribute.data ?? attribute;
    uploads.set(written, (uploads.get(written) ?? 0) + 1);
    updateAttribute.call(backend, attribute);
  };

  backend.draw = (renderObject, info) => {
    const listener = standIns.get(renderObject.object);
    if (!listener) return draw.call(backend, renderObject, info);
    const fault = faultInDraw(backend, renderObject);
    if (fault) return listener.onFault(fault);
    const described = describeDraw(internals, renderObject, (replaced) => draw.call(backend, replaced, info));
    if (described) listener.onDraw(described);
  };
}
