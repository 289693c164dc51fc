#!/usr/bin/env node
// The `winnow` program. A client's call to a hook takes a short cut; everything else is in `main.ts`.
import { fstatSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { serveHook } from '../hosts/hooks/serve.js'

const [name, ...args] = process.argv.slice(2)
const isHookCall =
  name === 'hook' && /^\w+(?: --failed \d+)?$/.test(args.join(' ')) && !fstatSync(0).isCharacterDevice()
await (isHookCall ? serveHook(args, fileURLToPath(new URL('hook.cjs', import.meta.url))) : import('./main.js'))
