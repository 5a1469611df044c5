export const STYLE = `
:root {
  color-scheme: light dark;
  --page: light-dark(#fff, #14171c);
  --panel: light-dark(#f5f7f9, #1c2128);
  --line: light-dark(#dfe3e8, #2f363f);
  --text: light-dark(#1b2026, #e4e8ed);
  --quiet: light-dark(#5b6672, #98a3af);
  --accent: light-dark(#2563c9, #6ea8fe);
  --good: light-dark(#177a43, #56cf8a);
  --warn: light-dark(#b97800, #e5b454);
  --bad: light-dark(#c62828, #ff8078);
  --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.45 system-ui, sans-serif; }
main { max-width: 1240px; margin: auto; padding: 32px 20px 64px; }
h1 { margin: 0; font-size: 28px; letter-spacing: -0.02em; }
.lead { max-width: 80ch; margin: 6px 0 22px; color: var(--quiet); }
.pass { --state: var(--good); }
.fail { --state: var(--bad); }
.open { --state: var(--quiet); }
.summary {
  display: flex; flex-wrap: wrap; gap: 12px 48px; align-items: center; margin-bottom: 20px; padding: 16px 20px;
  border-left: 4px solid var(--state); border-radius: 6px; background: var(--panel);
}
.summary h2 { margin: 0; color: var(--state); font-size: 22px; }
.summary p { margin: 0; }
dl { display: flex; flex-wrap: wrap; gap: 8px 36px; margin: 0; }
dt, small { display: block; color: var(--quiet); font-size: 12.5px; }
dd { margin: 0; overflow-wrap: anywhere; }
ol { margin: 0; padding: 0; list-style: none; }
.row {
  display: grid; grid-template-columns: 300px 200px 212px minmax(0, 1fr); gap: 8px 24px; align-items: center;
  padding: 10px 0; border-bottom: 1px solid var(--line);
}
.columns { position: sticky; top: 0; z-index: 1; background: var(--page); color: var(--quiet); font-size: 12.5px; font-weight: 600; }
h3 { margin: 0; font: 600 13.5px/1.45 var(--mono); overflow-wrap: anywhere; }
h3::before { display: inline-block; width: 20px; color: var(--state); content: '✓'; }
.fail h3::before { content: '✕'; }
h3 + small { margin-left: 20px; }
.worst { font-variant-numeric: tabular-nums; }
.worst b { font-weight: 600; }
.fail .worst { color: var(--bad); }
.gauge { display: grid; grid-template-columns: 46px 1fr; align-items: center; }
meter { width: 100%; height: 6px; border-radius: 3px; background: var(--line); appearance: none; }
meter::-webkit-meter-bar { height: 6px; border: 0; background: none; }
meter::-webkit-meter-optimum-value { border-radius: 3px; background: var(--accent); }
meter::-moz-meter-bar { border-radius: 3px; background: var(--accent); }
.plot { display: block; width: 212px; }
.plot path { stroke: var(--line); }
.plot .bound { stroke: var(--quiet); stroke-dasharray: 3 2; }
.plot text { fill: var(--quiet); font-size: 10px; text-anchor: middle; }
.exact { fill: var(--good); }
.within { fill: var(--accent); }
.excused { fill: var(--warn); }
.rejected { fill: var(--bad); }
.tolerance { overflow-wrap: anywhere; }
.tolerance code { display: block; font: 12.5px/1.45 var(--mono); }
.tolerance p { margin: 2px 0 0; color: var(--quiet); font-size: 13.5px; }
pre {
  grid-column: 1 / -1; min-width: 0; margin: 4px 0; padding: 12px 16px; overflow-x: auto; border-radius: 6px;
  background: var(--panel); font: 12.5px/1.5 var(--mono);
}
.not-run h2 { margin: 20px 0 8px; font-size: 15px; }
.not-run ul {
  margin: 0; padding: 0; columns: 280px; color: var(--quiet); font: 13px/1.7 var(--mono); list-style: none;
  overflow-wrap: anywhere;
}
@media (max-width: 1020px) {
  .row { grid-template-columns: minmax(0, 1fr) auto; column-gap: 16px; }
  .row > :first-child, .tolerance { grid-column: 1 / -1; }
  .plot { width: 170px; }
  .columns { display: none; }
}
@media (max-width: 600px) {
  main { padding: 16px 16px 48px; }
  h1 { font-size: 23px; }
  .lead { margin-bottom: 12px; font-size: 14px; }
  .summary { padding: 12px 16px; }
}
`;
