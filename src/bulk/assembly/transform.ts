export function transformPoints(): void {}
