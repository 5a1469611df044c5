// WebGPU's flags, by value: Dawn does not make GPUBufferUsage and its kin global in Node.

export const MAP_READ = 0x1;
export const COPY_SRC = 0x4;
export const COPY_DST = 0x8;
export const VERTEX = 0x20;
export const UNIFORM = 0x40;
export const STORAGE = 0x80;
export const INDIRECT = 0x100;

export const TEXTURE_BINDING = 0x4;
export const STORAGE_BINDING = 0x8;
export const RENDER_ATTACHMENT = 0x10;

export const FRAGMENT_STAGE = 0x2;
export const COMPUTE_STAGE = 0x4;

export const MAP_MODE_READ = 0x1;
