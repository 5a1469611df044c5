import { sphereOccluded } from '../structures/scene/occlusion/gpu/snippets.ts';
import { sceneInstanceMatrix, sceneInstancePoint } from '../structures/scene/gpu/snippets.ts';
import type { Snippet } from '../wgsl/snippet.ts';
import * as snippets from '../wgsl/snippets.generated.ts';

/** What a shader can import from twinmath, through WESL or as a plain file. */
export function librarySnippets(): Snippet[] {
  return [...Object.values(snippets), sceneInstanceMatrix, sceneInstancePoint, sphereOccluded];
}
