// Finds, from the types alone, every place where the public API takes an object with named keys.

import { relative, sep } from 'node:path';
import ts from 'typescript-5';
import { ROOT } from '../../build/generate/files.ts';
import { checker, fileOf, isOurs, isPublic, moduleOf } from '../../build/program.ts';

/** An object on the way into an argument. */
export interface Shape {
  /** The name of its type, if that has one. */
  readonly type: string | undefined;
  readonly keys: readonly string[];
  /** The file that declares its first key, from the root. */
  readonly file: string;
}

/** From a list to an item, or from an object of that shape to one of its keys. */
export type Step = number | { readonly shape: Shape; readonly key: string };

export interface Site extends Shape {
  /** The function, such as `link` or `createScene().add`. */
  readonly callee: string;
  /** The way from its list of arguments to the object. */
  readonly steps: readonly Step[];
}

/** How many calls and members lead from an export to a method, at most. */
const MAX_DEPTH = 4;

const nameOf = (type: ts.Type): string | undefined =>
  [type.aliasSymbol?.name, type.getSymbol()?.name].find((name) => name && !name.startsWith('__'));

function membersOf(given: ts.Type): ts.Type[] {
  const type = checker.getBaseConstraintOfType(given) ?? given;
  const members = type.isUnion() ? type.types : [type];
  return members.filter(({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
}

/** Whether a caller writes it as an object literal: it is no function, class instance or host object. */
function isLiteral(type: ts.Type): boolean {
  const properties = type.getProperties();
  return (
    properties.length > 0 &&
    type.getCallSignatures().length === 0 &&
    !type.getNumberIndexType() &&
    (properties.every(isOurs) || /^GPU\w+(Descriptor|Options)$/.test(nameOf(type) ?? '')) &&
    !properties.some(({ flags }) => flags & ts.SymbolFlags.Method) &&
    !((type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class)
  );
}

function sitesIn(
  given: ts.Type,
  callee: string,
  steps: readonly Step[],
  above: readonly ts.Type[],
  isData: (shape: Shape) => boolean,
): Site[] {
  return membersOf(given).flatMap((type) => {
    if (above.includes(type)) return [];
    const inside = (part: ts.Type, step: Step): Site[] =>
      sitesIn(part, callee, [...steps, step], [...above, type], isData);
    if (checker.isTupleType(type) || checker.isArrayType(type))
      return checker.getTypeArguments(type as ts.TypeReference).flatMap(inside);
    if (!isLiteral(type)) return [];
    const properties = type.getProperties();
    const shape = {
      type: nameOf(type) ?? nameOf(given),
      keys: properties.map(({ name }) => name),
      file: relative(ROOT, fileOf(properties[0])).replaceAll(sep, '/'),
    };
    if (isData(shape)) return [];
    return [
      { ...shape, callee, steps },
      ...properties.flatMap((key) => inside(checker.getTypeOfSymbol(key), { shape, key: key.name })),
    ];
  });
}

/** `isData` picks the objects that are values and not options. They are left out, with all that they hold. */
export function findSites(entry: string, isData: (shape: Shape) => boolean): Site[] {
  const sites: Site[] = [];
  const returned = new Set<ts.Type>();

  function visit(given: ts.Type, path: string, depth: number): void {
    for (const type of membersOf(given)) {
      for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
        signature.parameters.forEach((parameter, i) => {
          const declaration = parameter.valueDeclaration as ts.ParameterDeclaration | undefined;
          const found = sitesIn(
            checker.getTypeOfSymbol(parameter),
            path,
            declaration?.dotDotDotToken ? [] : [i],
            [],
            isData,
          );
          sites.push(...found);
        });
        // The shader nodes of other engines have types that go on without end, and none of our methods.
        const result = checker.getAwaitedType(signature.getReturnType());
        if (!result || returned.has(result) || /three|typegpu/.test(entry)) continue;
        returned.add(result);
        visit(result, `${path}()`, depth + 1);
      }
      for (const member of depth < MAX_DEPTH ? type.getProperties() : [])
        if (isOurs(member) && isPublic(member))
          visit(checker.getTypeOfSymbol(member), `${path}.${member.name}`, depth + 1);
    }
  }

  for (const exported of checker.getExportsOfModule(moduleOf(entry)))
    visit(checker.getTypeOfSymbol(exported), exported.name, 0);
  return sites;
}
