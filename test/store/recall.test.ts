import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { buildSync } from 'esbuild'
import { expect, it } from 'vitest'
import { openRecallStore, recallFolders } from '../../src/store/recall.js'
import { tempDir } from '../support/files.js'

it.each([10, 3_000_000])('names %i bytes by their SHA-256 and keeps them private', async (size) => {
  const home = join(tempDir(), 'home')
  const store = openRecallStore(home)
  const original = Buffer.alloc(size, 0xfe)
  const hash = createHash('sha256').update(original).digest('hex')
  expect(await store.put(original)).toBe(hash.slice(0, 16))
  expect((await store.get(` ${hash.toUpperCase()}`)).equals(original)).toBe(true)
  if (process.platform === 'win32') return
  const modes = [home, join(recallFolders(home).originals, hash.slice(0, 16))].map(
    (path) => statSync(path).mode & 0o777,
  )
  expect(modes).toEqual([0o700, 0o600])
})

it.each([
  ['cut short', (file) => truncateSync(file, 3)],
  ['altered', (file) => writeFileSync(file, 'the 0riginal')],
])('never returns an original that was %s, and repairs it when it is stored again', async (_how, damage) => {
  const home = tempDir()
  const store = openRecallStore(home)
  const id = await store.put('the original')
  damage(join(recallFolders(home).originals, id))
  await expect(store.get(id)).rejects.toMatchObject({ code: 'DAMAGED' })
  await store.put('the original')
  expect(String(await store.get(id))).toBe('the original')
})

it('loses no id that it handed out when writers and cleaners are killed', async () => {
  const home = tempDir()
  const contents = `
    import { openRecallStore } from './src/store/recall.js'
    import { cleanStore } from './src/store/retention.js'
    const store = openRecallStore(process.argv[2])
    for (let round = 0; ; round++) {
      console.log(await store.put(String(round).repeat(100_000), { conversation: String(process.pid) }))
      if (round % 5 === 0) await cleanStore(process.argv[2], { maxAgeMs: 0, maxBytes: 0, graceMs: 3_600_000 })
    }`
  const writer = join(tempDir(), 'writer.mjs')
  buildSync({
    stdin: { contents, resolveDir: process.cwd() },
    bundle: true,
    platform: 'node',
    format: 'esm',
    outfile: writer,
  })

  const handedOut = await Promise.all(
    Array.from({ length: 6 }, async (_, index) => {
      const child = spawn(process.execPath, [writer, home])
      let output = ''
      child.stdout.on('data', (chunk) => {
        output += chunk
      })
      await once(child.stdout, 'data')
      await sleep(20 * index)
      child.kill('SIGKILL')
      await once(child, 'close')
      return output.match(/\w{16}/g)
    }),
  )
  const onDisk = readdirSync(recallFolders(home).originals).filter((name) => !name.endsWith('.tmp'))
  for (const id of new Set([...handedOut.flat(), ...onDisk]))
    expect((await openRecallStore(home).get(id)).length % 100_000).toBe(0)
})
