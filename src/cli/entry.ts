#!/usr/bin/env node
// The `winnow` program. A client's call to a hook takes a short cut; everything else is in `main.ts`.
import { fstatSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { serveHookFrom } from '../hosts/hooks/quick-start.js'

const [name, client = '', ...rest] = process.argv.slice(2)
if (name === 'hook' && /^\w+$/.test(client) && rest.length === 0 && !fstatSync(0).isCharacterDevice()) {
  // On any fault, a hook is silent and exits with 0.
  await serveHookFrom(fileURLToPath(new URL('hook.cjs', import.meta.url)), client).catch(() => {})
} else await import('./main.js')
