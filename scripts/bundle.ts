// Builds everything in `dist` except the declarations. Libraries are bundled, so that a hook starts quickly and a host
// installs one dependency (`rregex`, which loads its own WASM file). Host packages stay external: the host provides them.
import { chmodSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type BuildOptions, build } from 'esbuild'
import { LAZY_BUILTINS, SDK_ZOD, SQLITE_WASM } from './bundle-plugins.js'
import { compileKernels } from './kernels.js'
import { licenceNotices } from './notices.js'
import { CACHE, ROOT } from './paths.js'

export const DIST = join(ROOT, 'dist')

/** Bundled CommonJS libraries call `require` for Node's own modules. */
const REQUIRE_SHIM = `import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);`

/** DSH web loads a plugin's browser half as a CommonJS factory. */
const BROWSER_HALF: BuildOptions = {
  entryPoints: { client: 'src/hosts/dsh/client/index.tsx' },
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  jsx: 'automatic',
  external: ['react', 'react/jsx-runtime'],
  banner: {
    js: 'window.__ModuleLoader__.load({id:"agent-winnow",factory:(require)=>{var module={exports:{}},exports=module.exports;',
  },
  footer: { js: 'return module.exports}});' },
}

const FOR_NODE: BuildOptions = { platform: 'node', target: 'node20.19', mainFields: ['module', 'main'] }

const ONE_SCRIPT: BuildOptions = {
  ...FOR_NODE,
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  define: { 'import.meta.url': '__filename' },
}

/** A hook pays for each file that it loads, so the program's entry is one, and all that an answer needs is another. */
const HOOK: BuildOptions[] = [
  {
    ...FOR_NODE,
    entryPoints: { winnow: 'src/cli/entry.ts' },
    format: 'esm',
    external: ['./main.js'],
    plugins: [LAZY_BUILTINS],
  },
  { ...ONE_SCRIPT, entryPoints: { hook: 'src/hosts/hooks/answer.ts' }, minify: true },
]

function sourcesEndingWith(suffix: string): string[] {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  return files.filter((file) => file.endsWith(suffix)).map((file) => join(ROOT, 'src', file))
}

const isSearchThread = (file: string): boolean => file.startsWith(join(ROOT, 'src', 'search'))

/** A first search waits for its threads, and each starts sooner from one script than from a graph of modules. */
function searchThreads(): BuildOptions {
  return { ...ONE_SCRIPT, entryPoints: sourcesEndingWith('.worker.ts').filter(isSearchThread), entryNames: '[name]' }
}

function nodeHalf(): BuildOptions {
  const workers = sourcesEndingWith('.worker.ts').flatMap((file) =>
    isSearchThread(file) ? [] : [[basename(file, '.ts'), file]],
  )
  const named = {
    index: 'src/index.ts',
    main: 'src/cli/main.ts',
    pi: 'src/hosts/pi/index.ts',
    'winnow-opencode': 'src/hosts/opencode/index.ts',
  }
  return {
    entryPoints: { ...named, ...Object.fromEntries(workers) },
    ...FOR_NODE,
    format: 'esm',
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['rregex', '@deepseek-ai/*', '@earendil-works/*'],
    banner: { js: REQUIRE_SHIM },
    plugins: [SQLITE_WASM, SDK_ZOD],
  }
}

export async function bundle(): Promise<void> {
  rmSync(join(DIST, 'chunks'), { recursive: true, force: true })
  mkdirSync(DIST, { recursive: true })
  const halves = [nodeHalf(), searchThreads(), ...HOOK, BROWSER_HALF]
  const results = await Promise.all(
    halves.map((half) => build({ ...half, absWorkingDir: ROOT, outdir: DIST, bundle: true, metafile: true })),
  )
  await compileKernels(sourcesEndingWith('.as.ts'), DIST, CACHE)
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs))
  writeFileSync(join(DIST, 'THIRD_PARTY_NOTICES.txt'), licenceNotices(ROOT, inputs))
  chmodSync(join(DIST, 'winnow.js'), 0o755)
}
