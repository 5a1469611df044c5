import * as layout from 'twinmath/layout';
import { callsOf } from '../call.ts';

const list = layout.array(layout.f32, 1);
const bytes = new ArrayBuffer(4);

export default callsOf(layout, {
  readStruct: [list, bytes],
  readField: [list, bytes, 0],
  readElement: [list, bytes, 0],
  writeStruct: [list, bytes, [1]],
  writeField: [list, bytes, 0, 1],
  writeElement: [list, bytes, 0, 1],
});
