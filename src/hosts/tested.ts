/** The versions that `test/fixtures/pi` and `test/fixtures/clients` pin. Those of DSH are in its `compat.ts`. */
export const TESTED = {
  pi: ['1.10.0'],
  claude: ['2.1.358'],
  codex: ['0.177.3'],
  opencode: ['1.19.5'],
  copilot: ['1.0.102'],
  gemini: ['0.72.0'],
}
