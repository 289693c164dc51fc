import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

const resolve = (specifier: string): string => createRequire(import.meta.url).resolve(specifier)

/** The path of a built file, such as a worker or a WASM module. Right both from `src` and from any bundle chunk. */
export function distFile(name: string): string {
  return resolve(`#dist/${name}`)
}

export function packageFile(): string {
  return resolve('agent-winnow/package.json')
}

export function winnowVersion(): string {
  return JSON.parse(readFileSync(packageFile(), 'utf8')).version
}
