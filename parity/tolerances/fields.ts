import { resultFields } from '../../src/arrays/packing.ts';
import { mustBe } from '../../src/core/describe.ts';
import { checkKeys, isRecord } from '../../src/core/options.ts';
import { spansOf } from '../runner/sample.ts';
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
  if (!isRecord(byName))
    throw new TypeError(
      mustBe('tolerances.fields: byName', byName, 'an object with a tolerance for each field'),
    );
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
      const parts = spansOf(type).map(({ name, type: field, start, end }) => {
        if (!Object.hasOwn(byName, name))
          throw new TypeError(`${signature.name} has no tolerance for its field ${name}`);
        return { start, end, judge: byName[name].judge(partOf(result, field, start)) };
      });
      return new FieldsJudge(parts);
    },
  };
}
