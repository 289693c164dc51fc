import { readFileSync } from 'node:fs'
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

/** An `import` of one of Node's modules reads all its exports, and so loads what they would load on first use. */
export const LAZY_BUILTINS: Plugin = {
  name: 'lazy-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }))
    onLoad({ filter: /^/, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}')`,
    }))
  },
}
