import { emit, namesUsed } from './files.ts';
import type { MathExport } from './read-math.ts';

const MATRIX_DEFAULT = /= newMatrix\((\d+)[^)]*\)$/;

function wrapper({ name, doc, typeParameters, parameters, returnType }: MathExport): string {
  const generics = typeParameters.map((text) =>
    text.replace(/^(Out extends .*?)=[^]*/, '$1= Float64Array<ArrayBuffer>'),
  );
  const declared = parameters.map(({ name: parameter, text }, i) => {
    if (MATRIX_DEFAULT.test(text)) return text.replace(MATRIX_DEFAULT, '= new Float64Array($1) as Out');
    // Another default may name something private, so the wrapped function is left to supply it.
    const defaulted = /^\w+(?:: (.+?))? = /s.exec(text);
    return defaulted ? `${parameter}?: ${defaulted[1] ?? `Parameters<typeof math.${name}>[${i}]`}` : text;
  });
  const call = `math.${name}(${parameters.map((parameter) => parameter.name).join(', ')})`;
  return `${doc}\nexport function ${name}<${generics.join(', ')}>(${declared.join(', ')})${returnType} {\n  return ${call};\n}`;
}

/** Wraps each function whose `out` defaults to a new matrix, so that the default is a Float64Array. */
export function emitF64(math: readonly MathExport[]): void {
  const makers = math.filter(({ parameters }) => parameters.some(({ text }) => MATRIX_DEFAULT.test(text)));
  const code = makers.map(wrapper).join('\n');
  const used = (kind: MathExport['kind']): string[] =>
    namesUsed(
      code,
      math.filter((item) => item.kind === kind).map(({ name }) => name),
    );
  const imports = [...used('type').map((name) => `type ${name}`), ...used('constant')];
  emit('src/math/f64.generated.ts', [
    "import * as math from './index.ts';",
    `import { ${imports.join(', ')} } from './index.ts';`,
    "export * from './index.ts';",
    code,
  ]);
}
