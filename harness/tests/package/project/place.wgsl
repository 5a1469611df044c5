import twinmath::{quatRotateVec3};

struct Corner { @builtin(position) position: vec4f, @location(0) turn: vec4f }

@vertex fn place(@builtin(vertex_index) i: u32, @location(0) turn: vec4f) -> Corner {
  let corners = array(vec3f(0, -4, 0), vec3f(4, 0, 0), vec3f(0, 4, 0));
  return Corner(vec4f(quatRotateVec3(turn, corners[i]).xy, 0, 1), turn);
}

fn angleOf(turns: f32) -> f32 { return radians(360 * turns); }
