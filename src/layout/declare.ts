import { placeBy, type Rules } from './offsets.ts';
import { place, type Placed, roundUp } from './placement.ts';
import { RESERVED_WORDS } from './reserved.ts';
import { type Schema, typeName } from './types.ts';

/** Members with such a name hold nothing. */
export const PADDING_NAME = /^_pad\d*$/;
const BUILT_IN_TYPE = /^(?:[fiu]32|f16|bool|array|atomic|(?:vec[234]|mat[234]x[234])[fhiu]?)$/;
/** A longer gap is one member with `@size`. */
const MOST_PADDING_MEMBERS = 16;

class Declarations {
  readonly texts = new Map<string, string>();
  private readonly alignments = new Map<Placed, number>();

  /** Declares the structs in a type, and returns the alignment that WGSL gives the type as declared. */
  add(placed: Placed, path: string): number {
    const { schema, element, stride } = placed;
    if (schema.kind === 'struct') return this.alignments.get(placed) ?? this.addStruct(placed, schema.name);
    const align = element ? this.add(element, path) : place(schema).align;
    const natural = element ? roundUp(element.size, align) : place(schema).stride;
    if (natural === stride) return align;
    const [parts, fix] = element
      ? ['elements', 'an array of four-component vectors, or of structs']
      : ['columns', 'an array of vec4f, one for each column'];
    throw new TypeError(
      `${path} has no WGSL form: std140 puts the ${parts} of ${typeName(schema)} ${stride} bytes apart, and WGSL ${natural}. Use ${fix}`,
    );
  }

  private addStruct(placed: Placed, name: string): number {
    if (RESERVED_WORDS.has(name) || BUILT_IN_TYPE.test(name))
      throw new TypeError(`a struct cannot be named ${name}, which WGSL reserves`);
    const taken = new Set(placed.members.map((member) => member.name));
    let text = `struct ${name} {\n`;
    let [end, align, pads] = [0, 1, 0];

    // Padding is members and never `@align`, which not every compiler honours.
    const padTo = (offset: number): void => {
      while (end < offset) {
        const gap = offset - end;
        const unit = placed.align < 4 || end % 4 !== 0 || gap < 4 ? 2 : 4;
        const size = end % 4 === 0 && gap > unit * MOST_PADDING_MEMBERS ? gap : unit;
        while (taken.has(`_pad${pads}`)) pads++;
        text += `  ${size > unit ? `@size(${size}) ` : ''}_pad${pads++}: ${unit === 2 ? 'f16' : 'u32'},\n`;
        end += size;
        align = Math.max(align, unit);
      }
    };

    for (const member of placed.members) {
      const path = `${name}.${member.name}`;
      if (RESERVED_WORDS.has(member.name)) throw new TypeError(`${path} has a name that WGSL reserves`);
      const memberAlign = this.add(member.placed, path);
      if (roundUp(end, memberAlign) !== member.offset) padTo(member.offset);
      text += `  ${member.name}: ${typeName(member.placed.schema)},\n`;
      end = member.offset + member.placed.size;
      align = Math.max(align, memberAlign);
    }
    if (!placed.runtimeSized && roundUp(end, align) !== placed.size) padTo(placed.size);
    text += '}';

    if ((this.texts.get(name) ?? text) !== text)
      throw new TypeError(`two different structs are named ${name}`);
    this.texts.set(name, text);
    this.alignments.set(placed, align);
    return align;
  }
}

/**
 * WGSL for each struct in one or more schemas, once, with the bytes that `rules` give it. Where WGSL would place a
 * field elsewhere, members named `_pad0`, `_pad1`, … fill the gap. It throws when no padding can do that. A shader with
 * f16 fields must start with its own `enable f16;`.
 *
 * It never writes `@align`, which Deno's compiler can get wrong. With `'std140'` it throws for matrices with two rows
 * and for arrays of scalars or `vec2`s, because no padding member can spread those out.
 */
export function declareWgsl(schemas: Schema | readonly Schema[], rules?: Rules): string {
  const declarations = new Declarations();
  for (const schema of [schemas].flat()) declarations.add(placeBy(schema, rules), typeName(schema));
  return [...declarations.texts.values()].join('\n\n');
}
