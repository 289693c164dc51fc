import { expect, it } from 'vitest'
import { openWorkspace } from '../../../src/index.js'
import { memoryFolders } from '../../../src/search/virtual/memory-folders.js'
import { virtualPackages } from '../../support/workspaces/virtual.js'

const { InMemoryFs } = await virtualPackages()
const only = (fs, ...methods) => Object.fromEntries(methods.map((name) => [name, fs[name].bind(fs)]))
const LEAST = ['readdir', 'stat', 'readFileBuffer']
const paths = async (workspace, query = {}) =>
  (await workspace.grep({ pattern: 'needle', ...query })).matches.map(({ path }) => path)

it('needs only three methods, and then tells a symlink cycle from folders that share a name', async () => {
  const fs = new InMemoryFs({ '/w/a/a/a/a/x': 'needle', '/w/b/x': 'needle', '/w/c/x': 'needle' })
  for (const [link, target] of Object.entries({ 'b/up': '..', 'b/here': '.', 'b/self': 'self', 'c/broken': 'nope' })) {
    await fs.symlink(target, `/w/${link}`)
  }
  const workspace = await openWorkspace({ root: '/w', fs: only(fs, ...LEAST) })
  expect(await paths(workspace)).toEqual(['a/a/a/a/x', 'b/x', 'c/x'])
  expect(await workspace.find({ pattern: '*', path: 'b' })).toEqual({
    paths: ['b/here', 'b/self', 'b/up', 'b/x'],
    total: 4,
    skipped: [],
  })
})

it('lists an InMemoryFs in one pass, but never behind the back of a subclass or a patch', async () => {
  const files = { '/w/a': 'needle', '/w/private/b': 'needle' }
  expect(memoryFolders(new InMemoryFs(files)).get('/w/private/')).toEqual([{ name: 'b', kind: 'file' }])
  class Filtered extends InMemoryFs {
    async readdirWithFileTypes(path) {
      return (await super.readdirWithFileTypes(path)).filter(({ name }) => name !== 'private')
    }
  }
  const { readdirWithFileTypes } = Filtered.prototype
  for (const fs of [new Filtered(files), Object.assign(new InMemoryFs(files), { readdirWithFileTypes })]) {
    expect(await paths(await openWorkspace({ root: '/w', fs }))).toEqual(['a'])
  }
})

it('refuses a symlink as path if it cannot tell where that leads', async () => {
  const fs = new InMemoryFs({ '/w/x': '', '/secret': 'needle' })
  await fs.symlink('/secret', '/w/link')
  const workspace = await openWorkspace({ root: '/w', fs: only(fs, ...LEAST, 'lstat') })
  expect(await paths(workspace)).toEqual([])
  await expect(paths(workspace, { path: 'link' })).rejects.toMatchObject({ code: 'OUTSIDE_ROOT' })
})

it('sees every write, and lists what could not be read', async () => {
  const fs = new InMemoryFs({ '/a': 'needle', '/locked': 'needle', '/shut/x': 'needle' })
  const failing = (name) => (path) => (/locked|shut$/.test(path) ? Promise.reject(new Error('EIO')) : fs[name](path))
  const workspace = await openWorkspace({
    root: '/',
    fs: { ...only(fs, ...LEAST), readdir: failing('readdir'), readFileBuffer: failing('readFileBuffer') },
  })
  await fs.writeFile('/b', 'needle')
  const { total, skipped } = await workspace.grep({ pattern: 'needle' })
  expect([total, skipped]).toEqual([2, ['locked', 'shut'].map((path) => ({ path, reason: 'EIO' }))])
})

it('lets timers run, so that an abort stops a search in memory', async () => {
  let reads = 0
  const names = Array.from({ length: 50_000 }, (_, i) => `f${i}`)
  const controller = new AbortController()
  const fs = {
    readdir: async () => names,
    stat: async (path) => ({ isFile: path !== '/', isDirectory: path === '/' }),
    async readFileBuffer() {
      if (reads++ === 0) setTimeout(() => controller.abort())
      return Buffer.alloc(10_000, 'hay\n')
    },
  }
  const workspace = await openWorkspace({ root: '/', fs })
  await expect(workspace.grep({ pattern: 'needle', signal: controller.signal })).rejects.toMatchObject({
    code: 'ABORTED',
  })
  await new Promise((resolve) => setTimeout(resolve, 50))
  expect(reads).toBeLessThan(names.length)
})

it('refuses a missing root, and an object that is no filesystem', async () => {
  await expect(openWorkspace({ root: '/nope', fs: new InMemoryFs() })).rejects.toMatchObject({ code: 'PATH_NOT_FOUND' })
  await expect(openWorkspace({ root: '/', fs: { readdir() {} } })).rejects.toThrow('it lacks stat, readFileBuffer')
})
