// The lines of generated JavaScript, and the names in it.

/** A line of JavaScript, and the line of WGSL that it stands for, from 1. */
export interface Line {
  readonly text: string;
  readonly source?: number;
}

/** JavaScript's reserved words, and the globals that generated code uses. WGSL allows some of them as names. */
const RESERVED =
  `arguments await break case catch class const continue debugger default delete do else enum eval export
  extends false finally for function if implements import in instanceof interface let new null package private protected
  public return static super switch this throw true try typeof var void while with yield Math`.split(/\s+/);

/** Gives out names, each once. WGSL's have no `$`, so the compiler's own names and endings use that. */
export class Names {
  private readonly counts = new Map<string, number>(RESERVED.map((word) => [word, 1]));
  /** The names of a program, if these are those of one function in it. */
  private readonly outer: Names | undefined;

  constructor(outer?: Names) {
    this.outer = outer;
  }

  /** `inner` are the names of a function that will refer to this one, so they must not hide it. */
  take(name: string, inner?: Names): string {
    const count = Math.max(...[this, this.outer, inner].map((names) => names?.counts.get(name) ?? 0));
    this.counts.set(name, count + 1);
    return count === 0 && name ? name : `${name}$${count}`;
  }
}

/** The code of one function. Its variables are all `var`, since the typed tree has no scopes. */
export class Code {
  readonly lines: Line[] = [];
  readonly names: Names;
  /** The line of WGSL that is being written. */
  source: number | undefined;
  private indent = '';

  constructor(program: Names) {
    this.names = new Names(program);
  }

  write(text: string, at: number = this.lines.length): void {
    this.lines.splice(at, 0, { text: this.indent + text, source: this.source });
  }

  /** Keeps the present value of an expression in a variable, or the value that it had before the line `at`. */
  hold(text: string, at?: number): string {
    const name = this.names.take('');
    this.write(`var ${name} = ${text};`, at);
    return name;
  }

  block(head: string, body: () => void): void {
    const { source, indent } = this;
    this.write(`${head} {`);
    this.indent += '  ';
    body();
    this.indent = indent;
    this.lines.push({ text: `${indent}}` });
    this.source = source;
  }
}
