// The objects under a root, in the order in which a `Raycaster` visits them.

import type { BatchedMesh, InstancedMesh, LOD, Mesh, Object3D, Scene } from 'three';
import { BatchedFollower, type Follower, InstancedFollower, SingleFollower } from './followers.ts';
import { type Kind, kindOf } from './kinds.ts';
import { Shapes } from './shapes.ts';
import { Slots } from './slots.ts';

/** What is known of one object. */
export class Member {
  readonly object: Object3D;
  kind: Kind = 'none';
  /** The method from which its kind was found. */
  raycast: unknown;
  /** Its place in the order, and the place after its last descendant. */
  place = 0;
  end = 0;
  /** The `LOD` of which it is a level. That casts at one of its levels, whose hits are then listed twice. */
  lod: Member | undefined;
  follower: Follower<Member> | undefined;
  /** The last walk that met it. */
  seenAt = 0;

  constructor(object: Object3D) {
    this.object = object;
  }
}

export class Graph {
  readonly shapes = new Shapes();
  readonly slots = new Slots<Member>();
  /** The members that are left to their own `raycast`, in order. */
  readonly selfCasting: Member[] = [];
  readonly #root: Object3D;
  readonly #members = new Map<Object3D, Member>();
  readonly #order: Member[] = [];
  #walks = 0;
  #place = 0;
  /** How many members this walk has met. */
  #met = 0;

  constructor(root: Object3D) {
    this.#root = root;
  }

  update(): void {
    const { shapes, slots } = this;
    const root = this.#root;
    // A renderer, too, leaves the matrices of such a scene to the user.
    if (!(root as Scene).isScene || root.matrixWorldAutoUpdate) {
      root.parent?.updateWorldMatrix(true, false);
      root.updateMatrixWorld(root.parent !== null);
    }
    this.#walk();
    if (slots.isSparse) {
      for (const { follower } of this.#order) follower?.release();
      slots.clear();
      this.#walk();
    }
    shapes.finishUpdate((shape) => slots.reshape(shape));
    slots.commit(shapes.pool);
  }

  #walk(): void {
    this.#walks++;
    this.#place = this.#met = this.selfCasting.length = 0;
    this.shapes.startUpdate();
    this.#visit(this.#root, undefined);
    this.#order.length = this.#place;
    if (this.#members.size === this.#met) return;
    for (const member of this.#members.values()) {
      if (member.seenAt === this.#walks) continue;
      member.follower?.release();
      this.#members.delete(member.object);
    }
  }

  #visit(object: Object3D, lod: Member | undefined): void {
    const place = this.#place++;
    let member = this.#order[place];
    if (member?.object !== object) member = this.#order[place] = this.#memberOf(object);
    this.#classify(member);
    if (member.seenAt !== this.#walks) this.#met++;
    member.seenAt = this.#walks;
    member.place = place;
    member.lod = lod;
    const { kind, follower } = member;
    const coversLevels = kind === 'lod' && this.#coversLevels(object as LOD);
    if (kind === 'own' || (kind === 'lod' && !coversLevels)) this.selfCasting.push(member);
    follower?.follow((object as Mesh).material ? object.layers.mask | (lod?.object.layers.mask ?? 0) : 0);
    const { children } = object;
    for (let i = 0; i < children.length; i++) this.#visit(children[i], coversLevels ? member : undefined);
    member.end = this.#place;
  }

  #memberOf(object: Object3D): Member {
    let member = this.#members.get(object);
    if (!member) this.#members.set(object, (member = new Member(object)));
    return member;
  }

  #classify(member: Member): Kind {
    const { object } = member;
    // oxlint-disable-next-line typescript/unbound-method
    const { raycast } = object;
    if (raycast === member.raycast) return member.kind;
    member.raycast = raycast;
    const kind = kindOf(object);
    if (kind === member.kind) return kind;
    member.follower?.release();
    member.follower = this.#followerOf(member, kind);
    return (member.kind = kind);
  }

  #followerOf(member: Member, kind: Kind): Follower<Member> | undefined {
    const { slots, shapes } = this;
    const { object } = member;
    if (kind === 'mesh') return new SingleFollower(object as Mesh, member, slots, shapes);
    if (kind === 'instanced') return new InstancedFollower(object as InstancedMesh, member, slots, shapes);
    if (kind === 'batched') return new BatchedFollower(object as BatchedMesh, member, slots, shapes);
    return undefined;
  }

  /** Whether the tree holds all that the `raycast` of a `LOD` can hit. */
  #coversLevels(lod: LOD): boolean {
    return lod.levels.every(({ object }) => {
      if (object.parent !== lod) return false;
      const kind = this.#classify(this.#memberOf(object));
      return kind !== 'own' && kind !== 'lod';
    });
  }

  destroy(): void {
    this.slots.destroy();
    this.shapes.pool.destroy();
  }
}
