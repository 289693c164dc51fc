import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'

// No test may read or write the developer's own Winnow home.
for (const key of Object.keys(process.env)) if (key.startsWith('WINNOW_')) delete process.env[key]
const home = mkdtempSync(join(tmpdir(), 'winnow-home-'))
process.env.WINNOW_HOME = home
afterAll(() => rmSync(home, { recursive: true, force: true }))
