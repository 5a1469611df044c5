import './nav.css';

/** Each address is relative to a page that is one folder below the site's home. */
const GROUPS: readonly Readonly<Record<string, string>>[] = [
  {
    twinmath: '../',
    Guides: '../docs/installing.html',
    Reference: '../reference/',
    Parity: '../parity/',
    Benchmark: '../benchmark/',
    Changelog: '../CHANGELOG.html',
  },
  {
    Earth: '../demo/',
    Crowd: '../demo/crowd.html',
    Room: '../demo/room.html',
    City: '../demo/city.html',
    Tesseract: '../demo/tesseract.html',
  },
];

/** Puts a bar of links to the rest of the site at the top of the page. It brings its own style. */
export function addNav(): void {
  const nav = Object.assign(document.createElement('nav'), { className: 'site-nav', ariaLabel: 'Site' });
  for (const pages of GROUPS) {
    const group = nav.appendChild(document.createElement('div'));
    for (const [textContent, href] of Object.entries(pages)) {
      const link = group.appendChild(Object.assign(document.createElement('a'), { href, textContent }));
      if (location.pathname.replace(/index\.html$/, '') === link.pathname) link.ariaCurrent = 'page';
    }
  }
  document.body.prepend(nav);
}
