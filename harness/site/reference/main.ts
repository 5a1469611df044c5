// The reference page. The address holds the search, so a link repeats it.

import { markup } from '../../../parity/report/markup.ts';
import { mirrors } from '../../../parity/mirrors.generated.ts';
import { addNav } from '../demo/shared/nav.ts';
import { card } from './card.ts';
import { entries } from './entries.generated.ts';
import { search } from './search.ts';

const input = document.querySelector('input')!;
const status = document.querySelector('#status')!;
const results = document.querySelector('#results')!;

const types = new Set(entries.filter(({ kind }) => kind === 'type').map(({ name }) => name));
const registrations = new Map(mirrors.map((mirror) => [mirror.name, mirror]));
const cards = new Map(entries.map((entry) => [entry, card(entry, registrations.get(entry.name), types)]));
const groups = [...new Set(entries.map(({ group }) => group))].map((group) => ({
  group,
  members: entries.filter((entry) => entry.group === group),
}));
const everything = markup`${groups.map(
  ({ group, members }) =>
    markup`<h2 id="group-${group}">${group}</h2>${members.map((entry) => cards.get(entry))}`,
)}`;

function show(query: string): void {
  const found = query.trim() ? search(entries, query) : undefined;
  results.innerHTML = (found ? markup`${found.map((entry) => cards.get(entry))}` : everything).source;
  document.body.classList.toggle('searching', found !== undefined);
  if (!found) status.textContent = `${entries.length} names`;
  else if (found.length === 0) status.textContent = `Nothing matches “${query}”`;
  else status.textContent = `${found.length} of ${entries.length} names`;
}

function searchFor(query: string): void {
  input.value = query;
  history.replaceState(null, '', query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
  show(query);
}

/** Goes to the address's fragment, leaving the search if that hides it. */
function reveal(): void {
  const { hash } = location;
  if (!hash) return;
  if (input.value && !document.getElementById(hash.slice(1))) {
    searchFor('');
    location.replace(hash);
  }
  document.getElementById(hash.slice(1))?.scrollIntoView();
}

addNav();
document.querySelector('#groups')!.innerHTML = markup`${groups.map(
  ({ group, members }) => markup`<a href="#group-${group}">${group}<small>${members.length}</small></a>`,
)}`.source;
input.addEventListener('input', () => {
  searchFor(input.value);
  scrollTo(0, 0);
});
addEventListener('hashchange', reveal);
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target === input) return;
  event.preventDefault();
  input.select();
  input.focus();
});
input.value = new URLSearchParams(location.search).get('q') ?? '';
show(input.value);
reveal();
