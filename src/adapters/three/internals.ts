// All that cullInstancedMesh and createCrowd use of three.js beyond its public API. Any revision may rename these things, so each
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
  Mesh,
  type Node,
  type NodeBuilder,
  NodeMaterial,
  type Object3D,
  StackNode,
  type TypedArray,
  WebGPURenderer,
} from 'three/webgpu';
import { STORAGE } from '../../compute/flags.ts';
import type {
  BufferPlace,
  InstanceDraw,
  InstanceInput,
  InstanceShader,
  InstanceSource,
  OpenRender,
  RenderListener,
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
  /** What three.js believes the pass to have, and so does not set again. */
  currentSets: { readonly attributes: Record<number, VertexBuffer | undefined> };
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
  getAttributes(): unknown[];
  getVertexBuffers(): VertexBuffer[];
  getDrawParameters: () => DrawParameters | null;
  getIndirect: () => object | null;
  getIndirectOffset: () => number;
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

/** Those of them that are needed before there is a pipeline. */
const SHADER_METHODS = { getNodeBuilderState: ALWAYS, getAttributes: ALWAYS, getVertexBuffers: ALWAYS };

interface Backend {
  readonly device: GPUDevice;
  readonly textureUtils: { getDepthBuffer(depth: boolean, stencil: boolean): GPUTexture };
  get(context: RenderContext): OpenPass;
  get(resource: object): { buffer?: GPUBuffer; texture?: GPUTexture };
  updateScissor(context: RenderContext): void;
  createNodeBuilder: (object: Object3D, renderer: unknown) => NodeBuilder & { getInstanceIndex(): string };
  updateAttribute: (attribute: VertexBuffer & { readonly data?: VertexBuffer }) => void;
  draw: (renderObject: RenderObject, info: unknown) => void;
  copyFramebufferToTexture: (texture: unknown, context: RenderContext, ...rest: unknown[]) => void;
  finishRender: (context: RenderContext) => void;
}
const BACKEND: Names<Backend> = {
  device: ALWAYS,
  textureUtils: ALWAYS,
  get: ALWAYS,
  updateScissor: ALWAYS,
  createNodeBuilder: ALWAYS,
  updateAttribute: ALWAYS,
  draw: ALWAYS,
  copyFramebufferToTexture: ALWAYS,
  finishRender: ALWAYS,
};

interface Internals {
  readonly backend: Backend;
  readonly info: unknown;
  readonly _currentRenderBundle: object | null;
  readonly _nodes: { getForRenderCacheKey: (renderObject: RenderObject) => number | string };
  readonly _pipelines: { getForRender: (renderObject: RenderObject, ...rest: unknown[]) => unknown };
}
const INTERNALS: Names<Internals> = {
  backend: ALWAYS,
  info: ALWAYS,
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

interface ShaderFacts {
  readonly fault: string | undefined;
  readonly movesVertices: boolean;
  readonly hasFragmentEffect: boolean;
}

/** It takes the place of the ids in a pipeline's vertex layout. The draw binds a list instead. */
const IDS = /* @__PURE__ */ new Uint32Array(1);

const standIns = /* @__PURE__ */ new WeakMap<Object3D, StandInListener>();
/** The version of each counts three.js's writes to it, since an attribute's own can run a frame ahead of those. */
const sources = /* @__PURE__ */ new WeakMap<GPUBuffer, InstanceSource>();
const shaderFacts = /* @__PURE__ */ new WeakMap<Shaders, ShaderFacts>();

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

function readShaders(shaders: Shaders): ShaderFacts {
  const fault = faultInNames(shaders, SHADERS);
  if (fault) return { fault, movesVertices: true, hasFragmentEffect: true };
  const { vertexShader, fragmentShader } = shaders;
  return {
    // In a culled draw, the built-in is only a place in the list.
    fault: /@builtin\(\s*instance_index/.test(vertexShader)
      ? "a shader gets its instance_index from elsewhere than three.js's getInstanceIndex"
      : undefined,
    movesVertices: (vertexShader.match(POSITION_STORE)?.length ?? 0) > USUAL_POSITION_STORES,
    hasFragmentEffect: FRAGMENT_EFFECT.test(fragmentShader),
  };
}

function factsOf(renderObject: RenderObject): ShaderFacts {
  const shaders = renderObject.getNodeBuilderState();
  let facts = shaderFacts.get(shaders);
  if (!facts) shaderFacts.set(shaders, (facts = readShaders(shaders)));
  return facts;
}

/** The names that show only in a render. They are looked for at its first stand-in. */
function faultInRender(backend: Backend, renderObject: RenderObject): string | undefined {
  return (
    faultInNames(renderObject, RENDER_OBJECT) ??
    faultInNames(renderObject.context, RENDER_CONTEXT) ??
    faultInNames(backend.get(renderObject.context), OPEN_PASS) ??
    faultInNames(backend.get(renderObject.context).currentSets, { attributes: ALWAYS }) ??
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

function sourceOf(backend: Backend, attribute: VertexBuffer): InstanceSource {
  const buffer = backend.get(attribute).buffer!;
  let source = sources.get(buffer);
  // A shader may write to a storage buffer at any time.
  if (!source)
    sources.set(
      buffer,
      (source = { buffer, words: buffer.size / 4, version: buffer.usage & STORAGE ? NaN : 0 }),
    );
  return source;
}

/** three.js keeps them in a storage buffer, in a vertex buffer or, if they are few, among its uniforms. */
function matricesOf(
  backend: Backend,
  { instanceMatrix }: InstancedMesh,
  bound: VertexBuffer[],
): InstanceDraw['matrices'] {
  if ('isStorageInstancedBufferAttribute' in instanceMatrix) return sourceOf(backend, instanceMatrix);
  const found = bound.find(({ array }) => array === instanceMatrix.array);
  return found ? sourceOf(backend, found) : (instanceMatrix.array as Float32Array);
}

function inputOf(backend: Backend, attribute: VertexBuffer): InstanceInput {
  const { array, itemSize, stride = itemSize! } = attribute;
  return {
    source: array === IDS ? undefined : sourceOf(backend, attribute),
    // three.js pads each instance's part to whole words.
    width: Math.ceil((stride * array.BYTES_PER_ELEMENT) / 4),
  };
}

function depthTextureOf(backend: Backend, context: RenderContext): GPUTexture | undefined {
  const { x, y, width, height, minDepth, maxDepth } = context.viewportValue;
  if (x !== 0 || y !== 0 || minDepth !== 0 || maxDepth !== 1) return undefined;
  if (!context.depth || context.occlusionQueryCount > 0) return undefined;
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
function interrupt(backend: Backend, context: RenderContext, work: () => void): void {
  const open = backend.get(context);
  const { descriptor, currentStencilRef = 0, currentBlendColor: color, currentBlendAlpha: a = 0 } = open;
  open.currentPass.end();
  work();
  for (const attachment of descriptor.colorAttachments) attachment.loadOp = 'load';
  descriptor.depthStencilAttachment!.depthLoadOp = 'load';
  if (context.stencil) descriptor.depthStencilAttachment!.stencilLoadOp = 'load';
  if (descriptor.timestampWrites) descriptor.timestampWrites.beginningOfPassWriteIndex = undefined;
  const pass = (open.currentPass = open.encoder.beginRenderPass(descriptor));
  const nothingSet = { attributes: {}, bindingGroups: [], pipeline: null, index: null };
  open.currentSets = nothingSet;
  pass.setStencilReference(currentStencilRef);
  if (color) pass.setBlendConstant([color.r, color.g, color.b, a]);
  if (context.scissor) backend.updateScissor(context);
}

function describeRender(backend: Backend, context: RenderContext): OpenRender {
  let depth: { readonly texture: GPUTexture | undefined } | undefined;
  return {
    encoder: backend.get(context).encoder,
    depthTexture: () => (depth ??= { texture: depthTextureOf(backend, context) }).texture,
    interrupt: (work) => interrupt(backend, context, work),
  };
}

function describeShader(renderObject: RenderObject): InstanceShader {
  return {
    vertexBufferCount: renderObject.getVertexBuffers().length,
    attributeCount: renderObject.getAttributes().length,
    movesVertices: factsOf(renderObject).movesVertices,
  };
}

/** What three.js takes for an attribute that holds a draw's arguments. */
const INDIRECT = {};

function describeDraw(
  backend: Backend,
  render: OpenRender,
  renderObject: RenderObject,
  draw: (renderObject: RenderObject) => void,
): InstanceDraw | undefined {
  const parameters = renderObject.getDrawParameters();
  if (!parameters) return undefined;
  const bound = renderObject.getVertexBuffers();
  const slots: number[] = [];
  for (let slot = 0; slot < bound.length; slot++) if (isPerInstance(bound[slot])) slots.push(slot);

  function record(inputs: readonly BufferPlace[], drawArguments: BufferPlace): void {
    const { currentPass, currentSets } = backend.get(renderObject.context);
    // three.js would bind a vertex buffer from its start, so it is told that it has bound its own already.
    slots.forEach((slot, i) => {
      currentPass.setVertexBuffer(slot, inputs[i].page.buffer, 4 * inputs[i].start);
      currentSets.attributes[slot] = bound[slot];
    });
    backend.get(INDIRECT).buffer = drawArguments.page.buffer;
    const { getDrawParameters, getIndirect, getIndirectOffset } = renderObject;
    renderObject.getDrawParameters = () => parameters;
    renderObject.getIndirect = () => INDIRECT;
    renderObject.getIndirectOffset = () => 4 * drawArguments.start;
    try {
      draw(renderObject);
    } finally {
      renderObject.getDrawParameters = getDrawParameters;
      renderObject.getIndirect = getIndirect;
      renderObject.getIndirectOffset = getIndirectOffset;
      for (const slot of slots) currentSets.attributes[slot] = undefined;
    }
  }

  return {
    render,
    // three.js writes those of the next group over these.
    instanceCount: parameters.instanceCount,
    vertexCount: parameters.vertexCount,
    firstVertex: parameters.firstVertex,
    material: renderObject.material,
    hasFragmentEffect: factsOf(renderObject).hasFragmentEffect,
    matrices: matricesOf(backend, renderObject.object as InstancedMesh, bound),
    inputs: slots.map((slot) => inputOf(backend, bound[slot])),
    record,
  };
}

/** Makes the backend hand over the draws of stand-ins, and tell of the renders that they are in. */
function watchRenders({ backend, info }: Internals, watcher: RenderListener): void {
  const { updateAttribute, draw, copyFramebufferToTexture, finishRender } = backend;
  const drawNow = (renderObject: RenderObject): void => draw.call(backend, renderObject, info);
  const renders = new WeakMap<GPUCommandEncoder, OpenRender>();
  const renderOf = (context: RenderContext): OpenRender | undefined =>
    renders.get(backend.get(context).encoder);

  backend.updateAttribute = (attribute) => {
    updateAttribute.call(backend, attribute);
    const source = sources.get(backend.get(attribute.data ?? attribute).buffer!);
    if (source) source.version++;
  };

  backend.draw = (renderObject, ...rest) => {
    const { object, context } = renderObject;
    const listener = standIns.get(object);
    let render = renderOf(context);
    if (!listener) {
      if (render) watcher.beforeDraw(render, object, renderObject.material);
      return draw.call(backend, renderObject, ...rest);
    }
    if (!render) {
      const fault = faultInRender(backend, renderObject);
      if (fault) return listener.onFault(fault);
      render = describeRender(backend, context);
      renders.set(render.encoder, render);
    }
    const described = describeDraw(backend, render, renderObject, drawNow);
    if (described) listener.onDraw(described);
  };

  backend.copyFramebufferToTexture = (texture, context, ...rest) => {
    const render = renderOf(context);
    if (render) watcher.beforeCopy(render);
    copyFramebufferToTexture.call(backend, texture, context, ...rest);
  };

  backend.finishRender = (context) => {
    const render = renderOf(context);
    if (!render) return finishRender.call(backend, context);
    watcher.beforeSubmit(render);
    renders.delete(render.encoder);
    finishRender.call(backend, context);
    watcher.afterSubmit(render);
  };
}

/** Makes the renderer know stand-ins. Call it once for each renderer. Other objects are drawn as before. */
export function supportStandIns(renderer: WebGPURenderer, watcher: RenderListener): void {
  const internals = internalsOf(renderer);
  const { backend, _nodes: nodes, _pipelines: pipelines } = internals;
  const { createNodeBuilder } = backend;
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
      const fault = faultInNames(renderObject, SHADER_METHODS) ?? factsOf(renderObject).fault;
      if (fault) return listener.onFault(fault);
      if (!listener.accepts(describeShader(renderObject))) return undefined;
    }
    return getForRender.call(pipelines, renderObject, ...rest);
  };

  watchRenders(internals, watcher);
}

/** Makes TSL statements for a vertex shader. `withPrevious` is whether they must also set `positionPrevious`. */
export type VertexPrelude = (withPrevious: boolean) => void;

interface PreludeBuilder {
  /** `position` is the stack of statements in which a material places its vertices. */
  readonly context: { readonly position?: { addToStack(node: Node, index: number): void } };
  prebuild: () => void;
  needsPreviousData(): boolean;
  addStack(): void;
  removeStack(): Node;
}
const PRELUDE_BUILDER: Names<PreludeBuilder> = {
  context: ALWAYS,
  prebuild: ALWAYS,
  needsPreviousData: ALWAYS,
  addStack: ALWAYS,
  removeStack: ALWAYS,
};
const POSITION_STACK = 'context.position';

const preludes = /* @__PURE__ */ new WeakMap<WebGPURenderer, WeakMap<BufferGeometry, VertexPrelude>>();

/** Why this renderer cannot cull, or cannot take preludes. Ask before the two functions below. */
export function faultInPreludes(renderer: WebGPURenderer): string | undefined {
  const mesh = new Mesh() as InstancedMesh;
  return (
    faultInRenderer(renderer, mesh) ??
    faultInNames(internalsOf(renderer).backend.createNodeBuilder(mesh, renderer), PRELUDE_BUILDER) ??
    faultInNames(StackNode.prototype, { addToStack: ALWAYS }) ??
    (String(Reflect.get(NodeMaterial.prototype, 'setupVertex')).includes(POSITION_STACK)
      ? undefined
      : lacks(POSITION_STACK))
  );
}

function supportPreludes(renderer: WebGPURenderer): WeakMap<BufferGeometry, VertexPrelude> {
  const own = new WeakMap<BufferGeometry, VertexPrelude>();
  const { backend, _nodes: nodes } = internalsOf(renderer);
  const { createNodeBuilder } = backend;
  const { getForRenderCacheKey } = nodes;

  backend.createNodeBuilder = (object, ...rest) => {
    const created = createNodeBuilder.call(backend, object, ...rest);
    const prelude = own.get((object as Mesh | null)?.geometry as BufferGeometry);
    if (!prelude) return created;
    const builder = created as unknown as PreludeBuilder;
    const { prebuild } = builder;
    builder.prebuild = () => {
      prebuild.call(builder);
      const { position } = builder.context;
      if (!position) throw new Error('a material with its own setupVertex cannot draw a crowd');
      builder.addStack();
      prelude(builder.needsPreviousData());
      position.addToStack(builder.removeStack(), 0);
    };
    return created;
  };

  // three.js would share the shader with any geometry that has the same attributes.
  nodes.getForRenderCacheKey = (renderObject) => {
    const key = getForRenderCacheKey.call(nodes, renderObject);
    const { geometry } = renderObject.object as Mesh;
    return own.has(geometry) ? `${key} prelude ${geometry.id}` : key;
  };
  preludes.set(renderer, own);
  return own;
}

/** Whatever material draws this geometry, a shadow's included, its vertex shader starts with the prelude. */
export function setVertexPrelude(
  renderer: WebGPURenderer,
  geometry: BufferGeometry,
  prelude: VertexPrelude,
): void {
  (preludes.get(renderer) ?? supportPreludes(renderer)).set(geometry, prelude);
}

/** Makes the renderer bind `buffer` for a new attribute. It then makes no buffer, and never reads the attribute's array. */
export function adoptBuffer<Attribute extends object>(
  renderer: WebGPURenderer,
  attribute: Attribute,
  buffer: GPUBuffer,
): Attribute {
  internalsOf(renderer).backend.get(attribute).buffer = buffer;
  return attribute;
}
