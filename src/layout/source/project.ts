// Several files that are read together. A name means the file's own declaration, else the one that it
// imports in WESL's syntax, else that of another file, as when files are joined into one shader.

import { type Cursor, WgslError } from './cursor.ts';
import { attempt, type Declaration, WgslModule } from './module.ts';
import { checkOutline } from './outline.ts';

export interface Import {
  /** The name that the importing file uses. */
  readonly name: string;
  /** As it is written, such as `['super', 'lights', 'Light']`. */
  readonly path: readonly string[];
  readonly at: Cursor;
}

function readImport(cursor: Cursor, start: readonly string[], module: WgslModule): Import[] {
  const path = [...start];
  while (!cursor.accept('{')) {
    const at = cursor.copy();
    const last = cursor.name('a name to import');
    path.push(last);
    if (!cursor.match(/::/y)) return [{ name: cursor.accept('as') ? cursor.name('a name') : last, path, at }];
  }
  const imports: Import[] = [];
  do {
    if (cursor.next !== '}') imports.push(...module.nested(cursor, () => readImport(cursor, path, module)));
  } while (cursor.accept(','));
  cursor.expect('}');
  return imports;
}

export class ProjectFile extends WgslModule {
  readonly imports: Import[] = [];
  /** The file that each import leads to, once it has been found. */
  readonly targets = new Map<Import, ProjectFile>();
  /** Why the file as a whole, or one that it imports, could not be read. */
  readonly faults: WgslError[] = [];
  /** The files that it may be joined to. */
  neighbours: readonly ProjectFile[] = [];

  constructor(text: string, file?: string) {
    super(text, file);
    const fault = attempt(() => {
      for (const cursor of checkOutline(this.source)) {
        this.imports.push(...readImport(cursor, [], this));
        cursor.expect(';');
      }
    });
    if (fault instanceof WgslError) this.faults.push(fault);
  }

  override declares(name: string): boolean {
    return super.declares(name) || this.imports.some((imported) => imported.name === name);
  }

  protected override lookUp(cursor: Cursor): Declaration | undefined {
    const name = cursor.next;
    const own = this.own(name);
    const [imported, again] = this.imports.filter((candidate) => candidate.name === name);
    if (imported) {
      const { path, at } = imported;
      if (own || again)
        at.fail(`${name} is imported, and ${own ? 'also declared here' : 'then imported again'}`);
      return this.targets.get(imported)?.own(path.at(-1)!) ?? at.fail(`${path.join('::')} was not found`);
    }
    const [found, other] = own ? [own] : this.neighbours.flatMap((file) => file.own(name) ?? []);
    if (other) cursor.fail(`${name} is declared in both ${found.at.source.file} and ${other.at.source.file}`);
    return found;
  }
}
