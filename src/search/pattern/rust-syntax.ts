// The one place that calls rregex, the Rust regex crate as WASM. Loading it takes 20 ms, so that waits for the first use.
import { createRequire } from 'node:module'
import type { Class, Hir, RRegex } from 'rregex'
import { SearchError } from '../errors.js'
import { Look } from './looks.js'
import { concat, type Range, type Tree } from './tree.js'

/** The parser's refusal of a pattern, in its own words. */
export class RustSyntaxError extends Error {}

/**
 * rregex never reuses the memory of a regex that was freed, which is 50 to 500 KB each. So an instance that has grown
 * this large is left to the garbage collector, and a new one is loaded.
 */
const MAX_PARSER_BYTES = 8 << 20

/** V8 starts a full collection once buffers have grown by this much. */
const COLLECTION_BYTES = 64 << 20

interface Parser {
  RRegex: typeof RRegex
  __wasm: { memory: WebAssembly.Memory }
}

let parser: Parser | undefined

function loadParser(): Parser {
  try {
    const load = createRequire(import.meta.url)
    const loaded: Parser = load('rregex')
    delete load.cache[load.resolve('rregex')]
    return loaded
  } catch (cause) {
    const message =
      `The regex parser needs WebAssembly and could not load (${cause}). Plain text can still be searched. ` +
      'Under a limit on virtual memory, set NODE_OPTIONS=--disable-wasm-trap-handler.'
    throw new SearchError('UNAVAILABLE', message, { cause })
  }
}

/**
 * A search thread makes little other lasting garbage, so eight old parsers would pile up before it collects. A buffer
 * that is never written costs no memory, and counts towards the next collection all the same.
 */
function hastenCollection(): void {
  try {
    new ArrayBuffer(COLLECTION_BYTES)
  } catch {
    // There is no address space for it. The old parser goes at the usual time.
  }
}

/** What becomes of a capturing group, given its number, its name and its body. They come in order. */
export type OnGroup = (index: number, name: string | undefined, body: () => Tree) => Tree

/** Parses `pattern`. By default a group is just its body. */
export function rustSyntax(pattern: string, onGroup: OnGroup = (_index, _name, body) => body()): Tree {
  if (parser && parser.__wasm.memory.buffer.byteLength > MAX_PARSER_BYTES) {
    parser = undefined
    hastenCollection()
  }
  parser ??= loadParser()
  let regex: RRegex
  try {
    regex = new parser.RRegex(pattern)
  } catch (cause) {
    throw new RustSyntaxError((cause as Error).message, { cause })
  }
  try {
    return convert(regex.syntax(), onGroup)
  } finally {
    regex.free()
  }
}

function convert({ kind }: Hir, onGroup: OnGroup): Tree {
  switch (kind['@variant']) {
    case 'Empty':
      return concat([])
    case 'Literal':
      return { kind: 'literal', bytes: kind['@values'][0]['@values'][0] }
    case 'Class':
      return convertClass(kind['@values'][0])
    case 'Look':
      return { kind: 'look', look: Look[kind['@values'][0]['@variant']] }
    case 'Repetition': {
      const { min, max, greedy, sub } = kind['@values'][0]
      return { kind: 'repeat', min, max: max ?? Infinity, greedy, body: convert(sub, onGroup) }
    }
    case 'Capture': {
      const { index, name, sub } = kind['@values'][0]
      return onGroup(index, name ? String(name) : undefined, () => convert(sub, onGroup))
    }
    case 'Concat':
      return concat(kind['@values'][0].map((part) => convert(part, onGroup)))
    case 'Alternation':
      return { kind: 'either', parts: kind['@values'][0].map((part) => convert(part, onGroup)) }
  }
}

function convertClass(set: Class): Tree {
  const value = (end: string | number) => (typeof end === 'string' ? end.codePointAt(0)! : end)
  const ranges = set['@values'][0].ranges.map(({ start, end }): Range => [value(start), value(end)])
  return { kind: 'class', unicode: set['@variant'] === 'Unicode', ranges }
}
