// The part of the scene API that twinmath/bulk and twinmath/compute both export.

export type { SceneDraw, SceneLevel, SceneMesh } from './meshes.ts';
export { createScene, type Instance, type Placement, type Scene } from './scene.ts';
export type { SceneView } from './view.ts';
