import { packingOf } from '../../src/layout/packed/shape.ts';
import { partOf } from './probe.ts';
import { type Tolerance, type Verdict, worstOf } from './tolerance.ts';

/** A tolerance for each field of a struct. Where a decision is excused, the other fields are too. */
export function fields<Args extends readonly unknown[]>(
  byName: Readonly<Record<string, Tolerance<Args>>>,
): Tolerance<Args> {
  const entries = Object.entries(byName);
  return {
    rule: entries.map(([name, { rule }]) => `${name}: ${rule}`).join('; '),
    reason: [...new Set(entries.map(([, { reason }]) => reason))].join(' '),
    signFree: entries.filter(([, { signFree }]) => signFree?.length).map(([name]) => name),
    judge(result) {
      const { shape, signature } = result;
      if (shape.kind !== 'struct')
        throw new TypeError(`${signature.name} does not return a struct, so it cannot be judged by fields`);
      let end = 0;
      const parts = shape.fields.map((field) => {
        if (!Object.hasOwn(byName, field.name))
          throw new TypeError(`${signature.name} has no tolerance for its field ${field.name}`);
        const start = end;
        end += packingOf(field.shape).width;
        return { start, end, judge: byName[field.name].judge(partOf(result, field.shape, start)) };
      });
      const check = (actual: ArrayLike<number>): Verdict => {
        const scalars = Array.from(actual);
        const verdicts = parts.map((part) => {
          const verdict = part.judge.check(scalars.slice(part.start, part.end));
          return { ...verdict, index: part.start + verdict.index };
        });
        return verdicts.find(({ excused }) => excused) ?? worstOf(verdicts);
      };
      const outcomes = parts.flatMap(({ judge }) => judge.outcome ?? []);
      return {
        inBand: parts.some(({ judge }) => judge.inBand),
        outcome: outcomes.length > 0 ? outcomes.join() : undefined,
        check,
      };
    },
  };
}
