import { packingOf, resultFields } from '../../src/arrays/packing.ts';
import { checkKeys } from '../../src/core/options.ts';
import { fieldsOf } from '../../src/layout/types.ts';
import { partOf } from './probe.ts';
import {
  checkTolerance,
  evenPrecisions,
  type Judge,
  type Tolerance,
  type Verdict,
  worstOf,
} from './tolerance.ts';

interface Part {
  readonly start: number;
  readonly end: number;
  readonly judge: Judge;
}

class FieldsJudge implements Judge {
  private readonly parts: readonly Part[];

  constructor(parts: readonly Part[]) {
    this.parts = parts;
  }

  get inBand(): boolean {
    return this.parts.some(({ judge }) => judge.inBand);
  }

  get outcome(): string | undefined {
    return this.parts.flatMap(({ judge }) => judge.outcome ?? []).join() || undefined;
  }

  check(actual: ArrayLike<number>): Verdict {
    const verdicts = this.parts.map(({ start, end, judge }): Verdict => {
      const { accepted, error, bound, index, excused } = judge.check(
        Array.prototype.slice.call(actual, start, end),
      );
      return { accepted, error, bound, index: start + index, excused };
    });
    return verdicts.find(({ excused }) => excused) ?? worstOf(verdicts);
  }
}

/** A tolerance for each field of a struct. Where a decision is excused, the other fields are too. */
export function fields<Args extends readonly unknown[]>(
  byName: Readonly<Record<string, Tolerance<Args>>>,
): Tolerance<Args> {
  const entries = Object.entries(byName);
  for (const [name, tolerance] of entries) checkTolerance(`tolerances.fields: ${name}`, tolerance);
  return {
    rule: entries.map(([name, { rule }]) => `${name}: ${rule}`).join('; '),
    reason: [...new Set(entries.map(([, { reason }]) => reason))].join(' '),
    byField: byName,
    hasBoundary: entries.some(([, { hasBoundary }]) => hasBoundary),
    signFree: entries.filter(([, { signFree }]) => signFree?.length).map(([name]) => name),
    precisionsOf: (whole) =>
      resultFields(whole).flatMap(
        ({ name, type }) => byName[name]?.precisionsOf?.(type) ?? evenPrecisions(type),
      ),
    judge(result) {
      const { type, signature } = result;
      if (type.kind !== 'struct')
        throw new TypeError(`${signature.name} does not return a struct, so it cannot be judged by fields`);
      checkKeys<object>(`${signature.name}'s tolerance by fields`, byName, Object.keys(type.fields));
      let end = 0;
      const parts = fieldsOf(type).map((field) => {
        if (!Object.hasOwn(byName, field.name))
          throw new TypeError(`${signature.name} has no tolerance for its field ${field.name}`);
        const start = end;
        end += packingOf(field.type).width;
        return { start, end, judge: byName[field.name].judge(partOf(result, field.type, start)) };
      });
      return new FieldsJudge(parts);
    },
  };
}
