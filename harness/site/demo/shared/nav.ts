const PAGES: Readonly<Record<string, string>> = {
  Earth: '/harness/site/demo/',
  Crowd: '/harness/site/demo/crowd.html',
  Room: '/harness/site/demo/room.html',
  City: '/harness/site/demo/city.html',
  Tesseract: '/harness/site/demo/tesseract.html',
  Parity: '/harness/site/parity/',
  Reference: '/harness/site/demo/reference.html',
};

/** Adds links to the other pages of the site. */
export function addNav(): void {
  const nav = document.body.appendChild(document.createElement('nav'));
  for (const [name, href] of Object.entries(PAGES)) {
    const link = nav.appendChild(Object.assign(document.createElement('a'), { href, textContent: name }));
    if (location.pathname.replace(/index\.html$/, '') === href) link.ariaCurrent = 'page';
  }
}
