import { mustBe } from '../../core/describe.ts';
import { LINE_BREAKS, type Token, tokenize } from '../../core/tokens.ts';

/** The longest source that is read, in UTF-16 code units. */
const MAX_SOURCE_LENGTH = 2 ** 22;

/** A file in UTF-16 that is read as UTF-8 has a NUL beside each letter. */
export const NOT_UTF_8 = 'there is a NUL character; WGSL is UTF-8 text, so save the file in that encoding';

/** The error for WGSL source that is wrong, or whose layout cannot be known. */
export class WgslError extends Error {
  /** Always `'WgslError'`. */
  override readonly name = 'WgslError';
  /** The file at fault, if the source came from one. */
  readonly file: string | undefined;
  /** The line number, from 1. */
  readonly line: number;
  /** The message, without the file and the line. */
  override readonly cause: string;
  /** Whether the WGSL is valid, and the only fault is that the type cannot be in a buffer. */
  readonly noLayout: boolean;

  constructor(file: string | undefined, line: number, cause: string, noLayout = false) {
    super(`${file === undefined ? 'line ' : `${file}:`}${line}: ${cause}`);
    this.file = file;
    this.line = line;
    this.cause = cause;
    this.noLayout = noLayout;
  }
}

export class Source {
  readonly text: string;
  readonly file: string | undefined;
  readonly tokens: readonly Token[];
  private readonly lineEnds: readonly number[];

  constructor(text: string, file?: string) {
    if (typeof text !== 'string') throw new TypeError(mustBe('source', text, 'a string of WGSL'));
    if (text.length > MAX_SOURCE_LENGTH)
      throw new RangeError(
        `${file ?? 'the source'} has ${text.length} characters; the limit is ${MAX_SOURCE_LENGTH}`,
      );
    this.text = text;
    this.file = file;
    this.lineEnds = Array.from(text.matchAll(LINE_BREAKS), ({ index }) => index);
    if (text.includes('\0')) throw new WgslError(file, this.lineAt(text.indexOf('\0')), NOT_UTF_8);
    this.tokens = tokenize(text);
  }

  lineAt(position: number): number {
    let [low, high] = [0, this.lineEnds.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.lineEnds[middle] < position) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  }
}

/** A place among the tokens of a source. */
export class Cursor {
  readonly source: Source;
  index: number;

  constructor(source: Source, index: number) {
    this.source = source;
    this.index = index;
  }

  /** The next token, or '' at the end. */
  get next(): string {
    return this.source.tokens[this.index]?.text ?? '';
  }

  get line(): number {
    const { tokens } = this.source;
    return this.source.lineAt(tokens[Math.min(this.index, tokens.length - 1)].start);
  }

  copy(): Cursor {
    return new Cursor(this.source, this.index);
  }

  fail(cause: string, noLayout = false): never {
    throw new WgslError(this.source.file, this.line, cause, noLayout);
  }

  unexpected(wanted: string): never {
    return this.fail(`expected ${wanted}, found ${this.next ? `'${this.next}'` : 'the end of the source'}`);
  }

  accept(text: string): boolean {
    if (this.next !== text) return false;
    this.index++;
    return true;
  }

  expect(text: string): void {
    if (!this.accept(text)) this.unexpected(`'${text}'`);
  }

  /** The end of a list, which may have a trailing comma. */
  close(text: string): void {
    this.accept(',');
    this.expect(text);
  }

  name(wanted: string): string {
    const { next } = this;
    if (!/^[_\p{XID_Start}]/u.test(next)) this.unexpected(wanted);
    this.index++;
    return next;
  }

  /** Takes the text that a sticky pattern matches here, which may span tokens, as `1.5` and `<<` do. */
  match(pattern: RegExp): string | undefined {
    const { tokens, text } = this.source;
    if (!this.next) return undefined;
    pattern.lastIndex = tokens[this.index].start;
    const found = pattern.exec(text)?.[0];
    if (found !== undefined) while (tokens[this.index]?.start < pattern.lastIndex) this.index++;
    return found;
  }

  /** Gives this line to an error that `make` throws about a schema. */
  blame<Result>(make: () => Result): Result {
    try {
      return make();
    } catch (error) {
      if (error instanceof TypeError || error instanceof RangeError) this.fail(error.message);
      throw error;
    }
  }
}
