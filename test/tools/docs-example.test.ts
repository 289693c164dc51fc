import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { ROOT } from '../../harness/paths.js'
import { runOk } from '../../harness/process.js'
import { tempDir } from '../support/files.js'

it('runs the example that mounts the tools in another harness', async () => {
  const [, example] = /`node tools\.mjs`:\s+```js\n(.*?)```/s.exec(
    readFileSync(join(ROOT, 'docs/workspaces.md'), 'utf8'),
  )
  const cwd = tempDir({ 'tools.mjs': example })
  mkdirSync(join(cwd, 'node_modules'))
  symlinkSync(ROOT, join(cwd, 'node_modules/agent-winnow'), 'junction')
  expect(await runOk(process.execPath, ['tools.mjs'], { cwd })).toMatch(/^grep, find, ls\ntools\.mjs:1: import /)
})
