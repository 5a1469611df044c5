import { place } from '../placement.ts';
import { uniformFaults } from '../uniform.ts';
import { WgslError } from './cursor.ts';
import { attempt, placeOfField } from './module.ts';
import { ProjectFile } from './project.ts';

/** One way in which a `var<uniform>` breaks WGSL's layout rules, as `checkUniforms` reports it. */
export interface UniformProblem {
  /** `'unreadable'` when the uniform's type or a part of the source could not be read, so that nothing is known of it. */
  readonly kind: 'unportable' | 'unreadable';
  /** The file at fault, if the source came from one. */
  readonly file?: string;
  /** The line number, from 1. It is that of the field at fault, if there is one. */
  readonly line: number;
  /** What is wrong, and how to mend it. */
  readonly cause: string;
}

export function uniformProblems(module: ProjectFile): UniformProblem[] {
  const reported = new Set<object>();
  const unread = module.faults.map(({ file, line, cause }): UniformProblem => ({
    kind: 'unreadable',
    file,
    line,
    cause,
  }));
  const problems = module.bindings.flatMap((binding): UniformProblem[] => {
    if (binding.space !== 'uniform') return [];
    const type = attempt(() => module.typeOf(binding));
    const prefix = `var<uniform> ${binding.name}: `;
    if (type instanceof WgslError) {
      const { file, line, cause, noLayout } = type;
      return [{ kind: noLayout ? 'unportable' : 'unreadable', file, line, cause: prefix + cause }];
    }
    return uniformFaults(place(type), reported).map(({ at, cause }) => {
      const { source, line } = at ? placeOfField(at.struct, at.field) : binding.at;
      return { kind: 'unportable', file: source.file, line, cause: prefix + cause };
    });
  });
  return [...problems, ...unread];
}

/**
 * Every way in which a `var<uniform>` of the source breaks the rules that hold on all devices. A struct that several
 * uniforms share is reported once. It throws only for a source that is too long or is not text.
 *
 * It must understand the whole source. So it reports as `'unreadable'` anything at module scope that is not a
 * declaration, such as an `#include`, and any comment or bracket that is never closed.
 */
export function checkUniforms(source: string): UniformProblem[] {
  return uniformProblems(new ProjectFile(source));
}
