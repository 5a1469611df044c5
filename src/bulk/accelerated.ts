export function mat4TransformPoint(call: { count: number }): boolean {
  return call.count === 0;
}
