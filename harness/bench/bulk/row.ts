import { createArena } from 'twinmath/bulk';
import { copyInto } from '../arena.ts';
import { checkAgreement, fastest, race } from '../race.ts';
import { figure, versus } from '../table.ts';

type Words = Float32Array | Uint32Array | Uint16Array;

/** Does the work, and gives the part of `out` that holds the answer. */
export type Loop<Out extends Words> = (inputs: readonly Float32Array[], out: Out) => ArrayLike<number>;

/** One operation, by twinmath and by each peer. */
export interface BulkRow<Out extends Words = Words> {
  readonly count: number;
  readonly inputs: readonly Float32Array[];
  readonly out: Out;
  /** Times faster than the best peer: in an arena, and from ordinary arrays. */
  readonly targets?: readonly [arena: number, ordinary: number];
  readonly twinmath: Loop<Out>;
  readonly peers: Readonly<Record<string, Loop<Out>>>;
  /** Throws unless two answers agree. The default compares number by number. */
  readonly check?: (label: string, actual: ArrayLike<number>, expected: ArrayLike<number>) => void;
}

export async function measureRow<Out extends Words>(
  name: string,
  row: BulkRow<Out>,
): Promise<Record<string, string>> {
  const { count, inputs, out, targets, twinmath, peers, check = checkAgreement } = row;
  const arena = createArena([...inputs, out].reduce((sum, { byteLength }) => sum + byteLength + 16, 0));
  const resident = inputs.map((input) => copyInto(arena, input));
  const residentOut = arena[
    out instanceof Float32Array ? 'float32' : out instanceof Uint32Array ? 'uint32' : 'uint16'
  ](out.length) as Out;
  const loops = {
    ...Object.fromEntries(Object.entries(peers).map(([peer, loop]) => [peer, () => loop(inputs, out)])),
    ordinary: () => twinmath(inputs, out),
    arena: () => twinmath(resident, residentOut),
  };
  const expected = Float64Array.from(loops.arena());
  for (const [contender, loop] of Object.entries(loops)) {
    out.fill(0);
    check(`${name} by ${contender}`, loop(), expected);
  }

  // A copy reads and writes each byte, so half of all that is moved makes the same traffic.
  const moved =
    inputs.reduce((sum, { length }) => sum + length, (expected.length * out.BYTES_PER_ELEMENT) / 4) >> 1;
  const source = new Float32Array(moved).fill(1);
  const target = new Float32Array(moved);
  const times: Record<string, number> = await race({ ...loops, copy: () => target.set(source) });
  const [peer, peerTime] = fastest(times, Object.keys(peers));
  const each = (time: number): string => figure((1e6 * time) / count);
  const gain = (time: number, target?: number): string =>
    target ? versus(peerTime / time, target) : (peerTime / time).toFixed(2);
  return {
    Operation: name,
    'Best peer, ns': `${each(peerTime)} ${peer}`,
    'Arena, ns': each(times.arena),
    'Arrays, ns': each(times.ordinary),
    'Copy, ns': each(times.copy),
    'Arena, ×': gain(times.arena, targets?.[0]),
    'Arrays, ×': gain(times.ordinary, targets?.[1]),
  };
}
