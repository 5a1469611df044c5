export { defineSnippet } from './define.ts';
export { link, type LinkOptions, wgsl } from './link.ts';
export type { FunctionSnippet, Snippet } from './snippet.ts';
export * from './snippets.generated.ts';
