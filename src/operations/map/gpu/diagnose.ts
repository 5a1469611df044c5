import { linesOf } from '../../../wgsl/origin.ts';
import type { Snippet } from '../../../wgsl/snippet.ts';

/**
 * Why a snippet does not compile, at the line of the snippet that holds the fault. It compiles the snippet
 * alone, so that no generated code is in the way. It gives undefined if the snippet does compile.
 */
export async function explainCompileError(device: GPUDevice, snippet: Snippet): Promise<string | undefined> {
  const lines = linesOf(snippet);
  device.pushErrorScope('validation');
  const module = device.createShaderModule({
    label: snippet.name,
    code: lines.map(({ text }) => text).join('\n'),
  });
  const [{ messages }] = await Promise.all([module.getCompilationInfo(), device.popErrorScope()]);
  const error = messages.find(({ type }) => type === 'error');
  if (!error) return undefined;
  if (error.lineNum === 0) return `${snippet.name} does not compile: ${error.message}`;
  const { owner, text, location } = lines[Math.min(error.lineNum, lines.length) - 1];
  const indent = text.slice(0, error.linePos - 1).replace(/[^\t]/g, ' ');
  const width = Math.max(1, Math.min(error.length, text.length - indent.length));
  // naga follows its message with an excerpt of its own, numbered by the whole module's lines.
  const message = error.message.replace(/^\s*[\d ]*[┌│·].*\n?/gmu, '').trim();
  return [
    `${owner} does not compile: ${message}`,
    `  at ${location}`,
    `  ${text}`,
    `  ${indent}${'^'.repeat(width)}`,
  ].join('\n');
}
