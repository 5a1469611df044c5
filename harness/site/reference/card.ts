import { type Markup, markup } from '../../../parity/report/markup.ts';
import type { Mirror } from '../../../parity/runner/mirror.ts';
import type { Entry } from './entry.ts';

const linkTo = (name: string): Markup => markup`<a href="#${name}">${name}</a>`;

/** A doc comment's text, with its code spans and links. */
function prose(text: string): Markup {
  return markup`${text.split(/(`[^`]+`|\{@link [^}]+\})/).map((part, i) => {
    if (i % 2 === 0) return part;
    return markup`<code>${part.startsWith('`') ? part.slice(1, -1) : linkTo(part.slice(7, -1).trim())}</code>`;
  })}`;
}

/** A declaration, with links to the types that it names. */
function declaration(code: string, own: string, types: ReadonlySet<string>): Markup {
  return markup`<pre>${code.split(/(\/\*[^]*?\*\/|\w+)/).map((part) => {
    if (part.startsWith('/*')) return markup`<i>${part}</i>`;
    if (part === own) return markup`<b>${part}</b>`;
    return types.has(part) ? linkTo(part) : part;
  })}</pre>`;
}

function toleranceRows({ tolerance, cases, exactCases }: Mirror): Markup {
  const edges = Object.keys({ ...cases, ...exactCases });
  return markup`<dt>Tolerance</dt><dd><span class="rule">${tolerance.rule}</span>
    <span class="why">${prose(tolerance.reason)}</span></dd>
    ${edges.length > 0 ? markup`<dt>Edge cases</dt><dd class="why">${edges.join(' · ')}</dd>` : ''}`;
}

/** All that the reference says of one name. */
export function card(entry: Entry, mirror: Mirror | undefined, types: ReadonlySet<string>): Markup {
  const { name, modules, paragraphs, typescript, wgsl, cpuOnly, plainLoop } = entry;
  const inBulk = plainLoop ? `A plain loop. ${plainLoop}` : 'Wasm SIMD, for f32 arrays.';
  return markup`<article id="${name}">
    <header><h3>${linkTo(name)}</h3>${modules.map((module) => markup`<span class="module">${module}</span>`)}</header>
    ${paragraphs.map((paragraph) => markup`<p>${prose(paragraph)}</p>`)}
    <dl>
      <dt>TypeScript</dt><dd>${declaration(typescript, name, types)}</dd>
      ${wgsl && markup`<dt>WGSL</dt><dd>${declaration(wgsl, name, types)}</dd>`}
      ${cpuOnly && markup`<dt>CPU only</dt><dd class="why">${prose(cpuOnly)}</dd>`}
      ${mirror && markup`<dt>In bulk</dt><dd class="why">${prose(inBulk)}</dd>`}
      ${mirror && toleranceRows(mirror)}
    </dl>
  </article>`;
}
