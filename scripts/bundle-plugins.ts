import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Plugin } from 'esbuild'

/**
 * Gives the MCP SDK a zod of its own. A chunk holds whole files, with all that anyone uses of them, so sharing zod's
 * core with the SDK would double what a hook loads to read the settings.
 */
export const SDK_ZOD: Plugin = {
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

/** The SQLite library reads its WASM file from its own folder, which in the bundle is that of the chunks. */
export const SQLITE_WASM: Plugin = {
  name: 'sqlite-wasm',
  setup({ onLoad, initialOptions }) {
    onLoad({ filter: /node-sqlite3-wasm\.js$/ }, ({ path }) => {
      cpSync(path.replace(/js$/, 'wasm'), join(initialOptions.outdir!, 'chunks', 'node-sqlite3-wasm.wasm'))
      const folder = `require('node:path').dirname((0, require).resolve('./node-sqlite3-wasm.wasm'))`
      return { contents: readFileSync(path, 'utf8').replace('__dirname', folder) }
    })
  },
}

/**
 * An `import` of one of Node's modules reads all its exports, and so loads what they would load on first use. Here each
 * export is read by a pure call, which the bundler drops if nothing uses it.
 */
export const LAZY_BUILTINS: Plugin = {
  name: 'lazy-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }))
    onLoad({ filter: /^/, namespace: 'builtin' }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path)!)
      const exports = names.map((name) => `export const ${name} = /* @__PURE__ */ exported('${name}')`)
      return {
        contents: [`const exported = (name) => process.getBuiltinModule('${path}')[name]`, ...exports].join('\n'),
      }
    })
  },
}
