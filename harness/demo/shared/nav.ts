const PAGES: Readonly<Record<string, string>> = {
  Earth: '/harness/demo/',
  Tesseract: '/harness/demo/tesseract.html',
  Parity: '/harness/parity/',
  Reference: '/harness/demo/reference.html',
};

/** Adds links to the other pages of the site. */
export function addNav(): void {
  const nav = document.body.appendChild(document.createElement('nav'));
  for (const [name, href] of Object.entries(PAGES)) {
    const link = nav.appendChild(Object.assign(document.createElement('a'), { href, textContent: name }));
    if (location.pathname.replace(/index\.html$/, '') === href) link.ariaCurrent = 'page';
  }
}
