// Writes one WGSL function as a JavaScript function, statement for statement.

import type { Statement, TypedFunction } from '../../wgsl/tree/nodes.ts';
import type { Code } from './code.ts';
import { Expressions, type Shared } from './expressions.ts';

export function writeFunction(code: Code, shared: Shared, name: string, typed: TypedFunction): void {
  const expressions = new Expressions(code, shared);
  const { variables } = expressions;

  /** `turn` labels the body of the innermost loop, which `continue` leaves for the continuing block. */
  function write(node: Statement, turn?: string): void {
    const all =
      (statements: readonly Statement[], label = turn) =>
      (): void =>
        statements.forEach((statement) => write(statement, label));
    code.source = node.line;
    switch (node.kind) {
      case 'declare': {
        const { variable, value } = node;
        if (variable.kind === 'pointer') return void variables.set(variable, expressions.locate(value));
        const text = expressions.value(value, variable.kind === 'var');
        const path = code.names.take(variable.name);
        variables.set(variable, { path });
        return code.write(`var ${path} = ${text};`);
      }
      case 'assign':
        return expressions.store(
          node.target.type,
          expressions.locate(node.target),
          expressions.value(node.value, true),
        );
      case 'call':
        return void expressions.call(node);
      case 'if':
        code.block(`if (${expressions.value(node.condition)})`, all(node.accept));
        if (node.reject.length > 0) code.block('else', all(node.reject));
        return;
      case 'switch':
        return code.block(`switch (${expressions.value(node.selector)})`, () => {
          for (const { values, isDefault, body } of node.cases) {
            const labels = [...values.map((value) => `case ${value}:`), ...(isDefault ? ['default:'] : [])];
            code.block(labels.join(' '), all([...body, { ...node, kind: 'break' }]));
          }
        });
      case 'loop': {
        const label = code.names.take('');
        return code.block('for (;;)', () => {
          code.block(`${label}:`, all(node.body, label));
          all(node.continuing)();
        });
      }
      case 'break':
        return code.write('break;');
      case 'continue':
        return code.write(`break ${turn};`);
      case 'return':
        return code.write(node.value ? `return ${expressions.value(node.value)};` : 'return;');
    }
  }

  const parameters = typed.parameters.map((parameter) => {
    const path = code.names.take(parameter.name);
    variables.set(parameter, { path: parameter.kind === 'pointer' ? `${path}.value` : path });
    return path;
  });
  code.source = typed.line;
  code.block(`function ${name}(${parameters.join(', ')})`, () => typed.body.forEach((node) => write(node)));
}
