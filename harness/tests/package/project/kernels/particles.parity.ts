import { defineKernelMirror, domains, scales, tolerances } from 'twinmath/parity';

const code = `
struct Particle { position: vec3f, age: f32, velocity: vec3f, bounces: u32 }
struct Params { gravity: vec3f, dt: f32, drag: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(1) @binding(0) var<storage, read_write> particles: array<Particle>;
override restitution = 0.5;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&particles)) { return; }
  var p = particles[id.x];
  if (p.position.y < 0.0 && p.velocity.y < 0.0) {
    p.velocity.y *= -restitution;
    p.bounces++;
  }
  p.velocity += (params.gravity - params.drag * p.velocity) * params.dt;
  p.position += p.velocity * params.dt;
  p.age += params.dt;
  particles[id.x] = p;
}`;

export const particleStep = defineKernelMirror({
  name: 'particleStep',
  code,
  overrides: { restitution: 0.75 },
  bindings: (random) => ({
    params: { gravity: [0, -9.81, 0], dt: random.between(0.004, 0.04), drag: random.between(0, 2) },
    particles: Array.from({ length: random.integer(1, 200) }, () => ({
      position: domains.vec3s(0.1, 100)(random),
      age: random.between(0, 10),
      velocity: domains.vec3s(0.1, 30)(random),
      bounces: random.integer(0, 5),
    })),
  }),
  workgroups: ({ particles }) => Math.ceil(particles.length / 64),
  reference({ params: { gravity, dt, drag }, particles }) {
    for (const p of particles) {
      if (p.position[1] < 0 && p.velocity[1] < 0) {
        p.velocity[1] *= -0.75;
        p.bounces++;
      }
      for (let axis = 0; axis < 3; axis++) {
        p.velocity[axis] += (gravity[axis] - drag * p.velocity[axis]) * dt;
        p.position[axis] += p.velocity[axis] * dt;
      }
      p.age += dt;
    }
    return { particles };
  },
  tolerance: tolerances.floats({ k: 8, scale: scales.terms, reason: 'A few products and sums.' }),
});
