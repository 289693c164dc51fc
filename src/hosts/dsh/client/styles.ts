/** Every colour is one of the host's theme variables, with a system colour in case a later DSH renames it. */
export const STYLES = `
.winnow-dock, .winnow-reply, .winnow-typed {
  --winnow-text: var(--dsw-alias-label-primary, CanvasText);
  --winnow-muted: var(--dsw-alias-label-secondary, GrayText);
  --winnow-faint: var(--dsw-alias-label-tertiary, GrayText);
  --winnow-rule: var(--dsw-alias-border-l2, #8884);
  --winnow-accent: var(--dsw-alias-state-business-primary, LinkText);
  --winnow-warn: var(--dsw-alias-state-warn-label, chocolate);
}
.winnow-dock {
  position: relative; box-sizing: border-box; display: flex; justify-content: flex-end; margin: 0 auto; padding: 0 8px;
  width: calc(100% - 2 * var(--dsh-composer-side-clearance, 16px)); max-width: var(--dsh-composer-card-max-width, 780px);
  font-size: 12px; line-height: 20px; font-variant-numeric: tabular-nums; color: var(--winnow-muted);
  pointer-events: none;
}
/* The host's scroll button is stacked above the composer, which holds the panel, so it steps aside meanwhile. */
body:has(.winnow-panel) [class*="toBottom"] { visibility: hidden; }
.winnow-gain { color: var(--winnow-accent); font-weight: 500; }
.winnow-loss { color: var(--winnow-warn); font-weight: 500; }

.winnow-pill {
  display: inline-flex; align-items: center; gap: 6px; height: 26px; padding: 0 11px 0 9px; border-radius: 13px;
  border: 1px solid var(--winnow-rule); background: var(--dsw-specific-input-major, Canvas);
  font: inherit; color: inherit; white-space: nowrap; cursor: pointer; pointer-events: auto;
}
.winnow-pill:hover, .winnow-pill[aria-expanded="true"] { background: var(--dsw-alias-interactive-bg-hover-solid, Canvas); }
.winnow-pill:focus-visible { outline: 2px solid var(--winnow-accent); outline-offset: 1px; }
.winnow-pill svg { width: 14px; height: 14px; fill: none; stroke: var(--winnow-accent); stroke-width: 1.5; stroke-linecap: round; }

.winnow-panel {
  position: absolute; z-index: 100; right: 8px; bottom: calc(100% + 8px); box-sizing: border-box;
  display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; width: min(400px, 100% - 16px); padding: 16px;
  overflow-y: auto; overscroll-behavior: contain; outline: none; pointer-events: auto;
  border: 1px solid var(--dsw-alias-border-inverted, #8884); border-radius: 12px;
  background: var(--dsw-specific-input-major, Canvas); box-shadow: var(--dsw-shadow-lv3, 0 4px 24px #0003);
}
.winnow-panel :is(p, dl, dd) { margin: 0; }
.winnow-panel code { font-family: var(--ds-font-family-code, ui-monospace, monospace); font-size: 11.5px; line-height: 1; white-space: nowrap; }
.winnow-panel header { display: grid; grid-template-columns: auto auto; column-gap: 8px; align-items: baseline; font-size: 14px; }
.winnow-panel header > :nth-child(even) { text-align: right; }
.winnow-panel h2 { margin: 0; font-size: 14px; font-weight: 600; color: var(--winnow-text); }
.winnow-panel header > span { font-size: 12px; }
.winnow-panel strong { font-size: 24px; line-height: 30px; font-weight: 600; color: var(--winnow-text); }
.winnow-panel small { font-size: 12px; color: var(--winnow-faint); }
.winnow-panel dl { display: grid; grid-template-columns: 1fr auto; column-gap: 12px; padding-top: 10px; border-top: 1px solid var(--winnow-rule); }
.winnow-panel dd { text-align: right; color: var(--winnow-text); }
.winnow-panel footer { font-size: 11px; line-height: 16px; color: var(--winnow-faint); }
.winnow-panel footer code { font-size: 10.5px; }

.winnow-chart { width: 100%; height: 56px; overflow: visible; }
.winnow-chart * { vector-effect: non-scaling-stroke; }
.winnow-chart polygon { fill: var(--winnow-accent); opacity: 0.14; }
.winnow-chart polyline { fill: none; stroke: var(--winnow-accent); stroke-width: 1.75; stroke-linejoin: round; stroke-linecap: round; }
.winnow-chart line { stroke: var(--winnow-rule); }

.winnow-panel table { width: 100%; border-collapse: collapse; }
.winnow-panel :is(th, td) { box-sizing: border-box; padding: 0; font-weight: 400; text-align: right; white-space: nowrap; }
.winnow-panel thead th { color: var(--winnow-faint); }
.winnow-panel th:first-child { text-align: left; }
.winnow-panel tbody th { width: 54%; padding-right: 8px; white-space: normal; overflow-wrap: anywhere; color: var(--winnow-text); }
.winnow-panel tbody small { display: block; margin: -2px 0 3px; font-size: 11px; line-height: 14px; }
.winnow-panel tbody code { white-space: normal; }
.winnow-panel td:not(.winnow-bar) { width: 46px; padding-left: 6px; }
.winnow-panel td:last-child { color: var(--winnow-text); }
.winnow-tag { margin-right: 6px; color: var(--winnow-warn); }
.winnow-bar div { position: relative; height: 6px; }
.winnow-bar span { position: absolute; inset: 0 auto 0 0; border-radius: 3px; }
.winnow-whole { background: var(--winnow-accent); opacity: 0.2; }
.winnow-part { background: var(--winnow-accent); }
.winnow-cost { background: var(--dsw-alias-state-warn-primary, chocolate); }

.winnow-typed { display: flex; justify-content: flex-end; }
.winnow-typed code, .winnow-reply { padding: 8px 14px; border-radius: 12px; color: var(--winnow-text); }
.winnow-typed code { max-width: 82%; white-space: pre-wrap; overflow-wrap: anywhere; background: var(--dsw-specific-bubble, #8882); }
/* The host's own list of code fonts has no generic one, and columns need equal widths. */
.winnow-typed code, .winnow-reply pre { font: 12.5px/20px ui-monospace, Menlo, Consolas, monospace; }
.winnow-reply { max-height: 60vh; overflow: auto; border: 1px solid var(--winnow-rule); }
.winnow-reply[data-failed] { border-color: var(--winnow-warn); }
.winnow-reply pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
.winnow-reply pre + pre { margin-top: 20px; }
.winnow-reply .winnow-columns { white-space: pre; overflow-x: auto; }
`
