// Builds everything in `dist` except the declarations. Libraries are bundled, so that a hook starts quickly and a host
// installs one dependency (`rregex`, which loads its own WASM file). Host packages stay external: the host provides them.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type BuildOptions, build, type Plugin } from 'esbuild'
import { compileKernels } from './kernels.js'
import { licenceNotices } from './notices.js'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))
export const DIST = join(ROOT, 'dist')

/** Bundled CommonJS libraries call `require` for Node's own modules. */
const REQUIRE_SHIM = `import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);`

/** DSH web loads a plugin's browser half as a CommonJS factory. */
const BROWSER_HALF: BuildOptions = {
  entryPoints: { client: 'src/hosts/dsh/client/index.tsx' },
  format: 'cjs',
  jsx: 'automatic',
  external: ['react', 'react/jsx-runtime'],
  banner: {
    js: 'window.__ModuleLoader__.load({id:"agent-winnow",factory:(require)=>{var module={exports:{}},exports=module.exports;',
  },
  footer: { js: 'return module.exports}});' },
}

/**
 * Gives the MCP SDK a zod of its own. A chunk holds whole files, with all that anyone uses of them, so sharing zod's
 * core with the SDK would double what a hook loads to read the settings.
 */
const SDK_ZOD: Plugin = {
  name: 'sdk-zod',
  setup({ onResolve, onLoad, resolve }) {
    const suffix = '?sdk'
    onResolve({ filter: /^(zod|\.)/ }, async ({ path, importer, pluginData, resolveDir, kind }) => {
      const fromSdk = path.startsWith('zod') && importer.includes('@modelcontextprotocol')
      if (fromSdk || pluginData === suffix) return { ...(await resolve(path, { resolveDir, kind })), suffix }
      return undefined
    })
    onLoad({ filter: /[\\/]zod[\\/]/ }, (file) =>
      file.suffix === suffix ? { contents: readFileSync(file.path), pluginData: suffix } : undefined,
    )
  },
}

function sourcesEndingWith(suffix: string): string[] {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  return files.filter((file) => file.endsWith(suffix)).map((file) => join(ROOT, 'src', file))
}

function nodeHalf(): BuildOptions {
  const workers = sourcesEndingWith('.worker.ts').map((file) => [basename(file, '.ts'), file])
  const named = { index: 'src/index.ts', winnow: 'src/cli/main.ts', pi: 'src/hosts/pi/index.ts' }
  return {
    entryPoints: Object.fromEntries([
      ...Object.entries(named).filter(([, f]) => existsSync(join(ROOT, f))),
      ...workers,
    ]),
    platform: 'node',
    target: 'node20.19',
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    mainFields: ['module', 'main'],
    external: ['rregex', '@deepseek-ai/*', '@earendil-works/*'],
    banner: { js: REQUIRE_SHIM },
    plugins: [SDK_ZOD],
  }
}

export async function bundle(): Promise<void> {
  rmSync(join(DIST, 'chunks'), { recursive: true, force: true })
  mkdirSync(DIST, { recursive: true })
  const halves = [nodeHalf(), ...(existsSync(join(ROOT, 'src/hosts/dsh/client/index.tsx')) ? [BROWSER_HALF] : [])]
  const results = await Promise.all(
    halves.map((half) => build({ ...half, absWorkingDir: ROOT, outdir: DIST, bundle: true, metafile: true })),
  )
  await compileKernels(sourcesEndingWith('.as.ts'), DIST, join(ROOT, '.cache'))
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs))
  writeFileSync(join(DIST, 'THIRD_PARTY_NOTICES.txt'), licenceNotices(ROOT, inputs))
  chmodSync(join(DIST, 'winnow.js'), 0o755)
}
