// What the generated nodes are made with. There is one node per declaration, so three.js emits each once.

import { nodeObject } from 'three/tsl';
// An older three.js lacks some of the classes, and to import those by name would be a SyntaxError.
import * as three from 'three/webgpu';
import type {
  ArrayNode,
  Color,
  Matrix2,
  Matrix3,
  Matrix4,
  Node,
  NodeBuilder,
  StructTypeNode,
  Vector2,
  Vector3,
  Vector4,
} from 'three/webgpu';
import { checkKeys } from '../../../core/options.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';
import { refusal } from '../../peers.ts';
import { VERSION_FAULT } from '../version.ts';

interface PlainValues {
  float: number;
  int: number;
  uint: number;
  bool: boolean;
  vec2: Vector2;
  vec3: Vector3 | Color | Node<'color'>;
  vec4: Vector4;
  mat2: Matrix2;
  mat3: Matrix3;
  mat4: Matrix4;
}

type ArrayType = `array<${string}`;
type ElementOf<Type> = Type extends `array<vec${infer Size}<${string}` ? `vec${Size}` : 'float';

/** A node of a type. An array, such as a 4D rotor or a frustum's planes, is read with `element`. */
export type TslOutput<Type extends string> = Type extends ArrayType
  ? Node<Type> & { element(index: Node | number): Node<ElementOf<Type>> }
  : Node<Type>;

/** A node of a type, or a plain value of it, which becomes a constant. */
export type TslInput<Type extends string> =
  | Node<Type>
  | (Type extends ArrayType
      ? ArrayNode<ElementOf<Type>>
      : Type extends keyof PlainValues
        ? PlainValues[Type]
        : never);

/** What may stand among the includes of `wgslFn`. */
export interface Include {
  readonly structTypeNode?: StructTypeNode;
  build(builder: NodeBuilder): void;
}

/** A function as a node. Call it in TSL, or list it among the includes of your own `wgslFn`. */
export type TslFunction<Args extends unknown[], Result> = ((...args: Args) => Result) & Include;

type Fields = Record<string, string>;

/** A node of a struct, whose fields are read with `get`. */
export type TslStructNode<Name extends string, Members extends Fields> = {
  get<Key extends keyof Members>(field: Key): TslOutput<Members[Key]>;
} & Node<Name>;

/**
 * A struct's constructor. Call it with every field to make a value, or list it among the includes of your own `wgslFn`.
 */
export type TslStruct<Name extends string, Members extends Fields> = TslFunction<
  [fields: { [Key in keyof Members]: TslInput<Members[Key]> }],
  TslStructNode<Name, Members>
> & { readonly structTypeNode: StructTypeNode };

function includable<Call extends object>(call: Call, node: Node): Call & Include {
  return Object.assign(call, { build: (builder: NodeBuilder) => void node.build(builder, 'void') });
}

/** The node of each snippet, and of each of twinmath's structs. `toTsl` may ask for one that an export has too. */
const ofSnippets = /* @__PURE__ */ new WeakMap<Snippet, Include>();
const ofStructs = /* @__PURE__ */ new Map<string, Include>();

function once<Key, Made extends Include>(
  known: { get(key: Key): Include | undefined; set(key: Key, made: Include): unknown },
  key: Key,
  make: () => Made,
): Made {
  if (VERSION_FAULT) return refusal(VERSION_FAULT);
  if (!known.get(key)) known.set(key, make());
  return known.get(key) as Made;
}

/** A constant or a private helper, which only other WGSL refers to. */
export function tslCode(snippet: Snippet, includes: Include[]): Include {
  return once(ofSnippets, snippet, () => new three.CodeNode(snippet.code, includes, 'wgsl'));
}

/** three.js cannot read an array type of WGSL: it would mistake the type of the array, and of its elements. */
class ArrayValueNode extends three.Node {
  readonly array: Node;

  constructor(type: string, array: Node) {
    super(type);
    this.array = array;
  }

  override isCacheable(): boolean {
    return false;
  }

  override getElementType(builder: NodeBuilder): string {
    return /vec\d/.exec(this.getNodeType(builder))?.[0] ?? 'float';
  }

  override generate(builder: NodeBuilder): string {
    return this.array.build(builder) as string;
  }
}

function typed(type: string, node: Node): Node {
  return type.startsWith('array<') ? new ArrayValueNode(type, node) : node;
}

function withFields(node: Node, { membersLayout }: StructTypeNode): Node {
  const get = node.get.bind(node);
  const typeOf = (key: string): string => membersLayout.find(({ name }) => name === key)?.type ?? '';
  return Object.assign(node, { get: (key: string) => typed(typeOf(key), get(key)) });
}

export function newStruct<Name extends string, Members extends Fields>(
  name: Name,
  members: Members,
): TslStruct<Name, Members> {
  const structTypeNode = new three.StructTypeNode(members, name);
  const create = (fields: Record<string, unknown>): Node => {
    checkKeys<object>(name, fields, Object.keys(members));
    // three.js would put a zero for a field that is missing, or is a number and not a node.
    const values = Object.entries(members).map(([key, type]) => {
      if (fields[key] === undefined) throw new TypeError(`${name}: the field ${key} is missing`);
      return [key, typed(type, nodeObject(fields[key] as Node))];
    });
    return withFields(new three.StructNode(structTypeNode, Object.fromEntries(values)), structTypeNode);
  };
  return Object.assign(includable(create, structTypeNode), { structTypeNode }) as TslStruct<Name, Members>;
}

export function tslStruct<Name extends string, Members extends Fields>(
  name: Name,
  members: Members,
): TslStruct<Name, Members> {
  return once(ofStructs, name, () => newStruct(name, members));
}

class MirrorNode extends three.FunctionNode<Node[]> {
  structs: readonly StructTypeNode[] = [];
  hasState = false;

  override isPure(): boolean {
    return !this.hasState;
  }

  /** three.js asks for the type of a result's field before it has built the include that declares it. */
  override generateNodeType(builder: NodeBuilder): string {
    for (const struct of this.structs) struct.getNodeType(builder);
    return super.generateNodeType(builder);
  }
}

/** A type's name in TSL, or a struct. */
type ResultType = string | { readonly structTypeNode: StructTypeNode };

/** If it `hasState`, three.js must not merge or drop its calls. */
export function newFunction<Args extends unknown[], Result>(
  { name, code }: Pick<Snippet, 'name' | 'code'>,
  arity: number,
  includes: Include[],
  result: ResultType,
  hasState = false,
): TslFunction<Args, Result> {
  const node = new MirrorNode(code, includes, 'wgsl');
  node.hasState = hasState;
  if (typeof result !== 'string')
    node.structs = [result, ...includes].flatMap((next) => next.structTypeNode ?? []);
  const call = (...args: Args): Result => {
    // three.js would put a zero for an argument that is missing.
    if (args.length !== arity) throw new TypeError(`${name} takes ${arity} arguments, not ${args.length}`);
    const inputs = args.map((value) => nodeObject(value as Node));
    const value = new three.FunctionCallNode(node, inputs);
    return (
      typeof result === 'string' ? typed(result, value) : withFields(value, result.structTypeNode)
    ) as Result;
  };
  return includable(call, node);
}

export function tslFunction<Args extends unknown[], Result>(
  snippet: Snippet,
  arity: number,
  includes: Include[],
  result: ResultType,
): TslFunction<Args, Result> {
  return once(ofSnippets, snippet, () => newFunction(snippet, arity, includes, result));
}
