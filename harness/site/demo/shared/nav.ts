const PAGES: Readonly<Record<string, string>> = {
  Earth: '../demo/',
  Crowd: '../demo/crowd.html',
  Room: '../demo/room.html',
  City: '../demo/city.html',
  Tesseract: '../demo/tesseract.html',
  Parity: '../parity/',
  Reference: '../demo/reference.html',
};

/** Adds links to the other pages of the site. */
export function addNav(): void {
  const nav = document.body.appendChild(document.createElement('nav'));
  for (const [name, href] of Object.entries(PAGES)) {
    const link = nav.appendChild(Object.assign(document.createElement('a'), { href, textContent: name }));
    if (location.pathname.replace(/index\.html$/, '') === link.pathname) link.ariaCurrent = 'page';
  }
}
