import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { CatalogTool } from '../../src/catalog/index.js'

export const SET_NAMES = ['bfcl', 'livemcpbench', 'mcp-real']

export interface Query {
  query: string
  /** Any one of these names is a right answer. */
  relevant: string[]
  kind: string
}

export interface DataSet {
  name: string
  tools: CatalogTool[]
  queries: Query[]
}

export function loadSet(folder: string, name: string): DataSet {
  const read = (file: string): string => readFileSync(join(folder, name, file), 'utf8')
  const lines = read('queries.jsonl').trim().split('\n')
  return { name, tools: JSON.parse(read('tools.json')), queries: lines.map((line) => JSON.parse(line)) }
}

/** As many catalogs of `size` tools as the set has room for, each spread over it, with the queries they can answer. */
export function slices(set: DataSet, size: number): DataSet[] {
  const count = Math.floor(set.tools.length / size)
  const stride = set.tools.length / size
  return Array.from({ length: count }, (_, offset) => {
    const tools = Array.from({ length: size }, (_, at) => set.tools[Math.floor(at * stride) + offset]!)
    return { name: set.name, tools, queries: set.queries.filter((query) => isHit(tools, query)) }
  })
}

export function isHit(tools: readonly CatalogTool[], { relevant }: Query): boolean {
  return tools.some(({ name }) => relevant.includes(name))
}
