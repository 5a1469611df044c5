import type { MathExport } from '../../build/generate/read-math.ts';

/** `Name extends Constraint = Default` */
const TYPE_PARAMETER = /^(\w+) extends (.+?)(?: = (.+))?$/s;

/**
 * A math function's signature for reading. Its type parameters only carry an array's kind from argument to
 * result, so each gives way to what it must extend, and the result is the one that comes without `out`.
 */
export function readableSignature({ name, typeParameters, parameters, returnType }: MathExport): string {
  const generics = new Map(
    typeParameters.map((text) => {
      const [, generic, constraint, otherwise = constraint] = TYPE_PARAMETER.exec(text)!;
      const result = otherwise.startsWith('MatrixFrom') ? constraint.replace('Writable', '') : otherwise;
      return [generic, { constraint, result }];
    }),
  );
  const plain = (type: string, form: 'constraint' | 'result'): string =>
    type
      .replace(/(?:NoInfer|Filled)<(\w+)>/, '$1')
      .replace(/\w+/g, (word) => generics.get(word)?.[form] ?? word)
      .replace(
        /\b(Readonly|Writable)(?=(Vec|Mat|Quat|Plane|Sphere|Aabb|Obb|Ray|Frustum|Rotor|Bivector))/g,
        '',
      );
  const shown = parameters.map(({ name: parameter, text }) => {
    if (parameter !== 'out') return plain(text, 'constraint');
    const [, type, initial] = /^out: (\w+)( =)?/.exec(text)!;
    return `out${initial ? '?' : ''}: ${plain(type, 'result')}`;
  });
  return `function ${name}(${shown.join(', ')})${plain(returnType, 'result')}`;
}
