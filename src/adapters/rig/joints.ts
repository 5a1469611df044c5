// Numbers the joints of a file's skeleton.
//
// Every node is a joint, and a joint has one inverse bind matrix. A node may need several, if skins bind it differently
// or if it also carries a mesh with no skin. Each further matrix gets a joint of its own: a child that never moves.

import { mat4Identity } from '../../math/index.ts';

export const IDENTITY: ArrayLike<number> = /* @__PURE__ */ mat4Identity();

export class Joints<Node> {
  /** The node of each joint, and its inverse bind matrix. */
  readonly list: { readonly node: Node; readonly inverseBind: ArrayLike<number> }[] = [];
  /** Each node's joints, by their matrices as text. The first is the one that tracks move. */
  readonly #byNode = new Map<Node, Map<string, number>>();

  /** The joint whose skin matrix is the node's world matrix times `inverseBind`. It is added if there is none. */
  bind(node: Node, inverseBind: ArrayLike<number>): number {
    const own = this.#byNode.get(node) ?? new Map<string, number>();
    const key = Float32Array.from(inverseBind).join();
    if (!own.has(key)) own.set(key, this.list.push({ node, inverseBind }) - 1);
    this.#byNode.set(node, own);
    return own.get(key)!;
  }

  /** The joint that stands for a node, if it has one. */
  of(node: Node): number | undefined {
    return this.#byNode.get(node)?.values().next().value;
  }
}
