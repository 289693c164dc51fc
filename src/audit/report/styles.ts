export const STYLES = `
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --text: #1c1e22; --muted: #5f646d; --rule: #e4e2db; --code: #f0efe9; --accent: #0d7a68;
  --prompt: #4a67c9; --reads: #14957f; --searches: #62b36b; --shell: #dc9a22; --mcp: #d2603f; --edits: #b2559a;
  --tools: #8468cc; --reasoning: #3f9fc6; --messages: #a08b62; --other: #9aa0a8;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121417; --card: #1b1e23; --text: #e9eaec; --muted: #9da3ad; --rule: #2d3138; --code: #262a31; --accent: #4fd0b6;
    --prompt: #7590f0; --reads: #35bfa5; --searches: #86d08d; --shell: #efb54a; --mcp: #ec8465; --edits: #d47ebd;
    --tools: #a68df0; --reasoning: #63bde2; --messages: #bfab82; --other: #777e88;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
main { max-width: 1000px; margin: 0 auto; padding: 36px 16px; display: grid; grid-template-columns: minmax(0, 1fr); gap: 16px; }
h1, h2, h3, p, dl, dd, ol { margin: 0; }
h1 { font-size: 28px; line-height: 1.25; letter-spacing: -0.02em; }
h2 { font-size: 16px; margin-bottom: 12px; }
h3 { font-size: 14px; font-weight: 600; }
section, .figures div { background: var(--card); border: 1px solid var(--rule); border-radius: 12px; padding: 18px 20px; }
header p, footer, dt, small, thead th, .note { color: var(--muted); font-size: 13px; font-weight: 400; }
.note { margin-top: 10px; }
code { font: 12.5px ui-monospace, monospace; background: var(--code); border-radius: 5px; padding: 2px 6px; overflow-wrap: anywhere; box-decoration-break: clone; }
.figures, .pair, .advice { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(var(--least), 100%), 1fr)); }
.figures { --least: 150px; }
.pair { --least: 380px; }
.advice { --least: 230px; padding: 0; list-style: none; }
.advice li { display: grid; gap: 4px; align-content: start; justify-items: start; border-left: 3px solid var(--accent); padding-left: 14px; }
dd, .advice strong { font-size: 26px; font-weight: 650; line-height: 1.25; }
.advice strong { color: var(--accent); }
.stack { display: flex; gap: 2px; height: 26px; margin-bottom: 14px; border-radius: 6px; overflow: hidden; }
.stack span, .bar span, .dot { background: var(--colour, var(--accent)); }
.dot { display: inline-block; width: 10px; height: 10px; margin-right: 8px; border-radius: 3px; }
.bar { width: 34%; min-width: 40px; }
.bar span { display: block; height: 8px; min-width: 2px; border-radius: 4px; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 5px 0 5px 12px; text-align: right; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--rule); }
tr > :first-child { padding-left: 0; text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 110px; font-weight: 400; }
.days { display: flex; align-items: flex-end; gap: 2px; height: 120px; border-bottom: 1px solid var(--rule); }
.days span { flex: 1; max-width: 56px; border-radius: 3px 3px 0 0; background: var(--prompt); }
.axis { display: flex; justify-content: space-between; }
@media (max-width: 560px) { .bar { display: none; } section, .figures div { padding: 14px; } }
`
