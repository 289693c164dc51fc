import { argumentProblem, type CatalogTool, createToolIndex, planDeferral } from '../../src/catalog/index.js'
import { settingsSchema } from '../../src/config/schema.js'
import type { LimitCase } from '../limits.js'

const wordFor = (n: number): string => (n * 2654435761).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[+digit]!)
const wordsFor = (count: number, from: number): string[] => Array.from({ length: count }, (_, at) => wordFor(from + at))

function catalog(size: number): CatalogTool[] {
  return Array.from({ length: size }, (_, n) => ({
    name: `mcp__server${Math.floor(n / 20)}__get_${wordFor(n)}`,
    description: `Get a record. ${wordsFor(30, n * 3).join(' ')}`,
    inputSchema: { type: 'object', properties: { id: { type: 'string', description: 'The id of the record' } } },
  }))
}

export default [
  {
    name: 'A catalog that is deferred, indexed and searched',
    unit: 'tools',
    usual: 1000,
    prepare(size) {
      const tools = catalog(size)
      return () => [planDeferral(tools, settingsSchema.parse({}).defer), createToolIndex(tools).search('get a record')]
    },
  },
  {
    name: 'A tool search query of unknown words',
    unit: 'words',
    usual: 180,
    prepare(size) {
      const index = createToolIndex(catalog(1000))
      return () => index.search(wordsFor(size, 10_000).join(' '))
    },
  },
  {
    name: "A deferred tool's arguments, all wrong",
    unit: 'items',
    usual: 2000,
    async prepare(size) {
      const rows = { type: 'array', items: { type: 'string' } }
      const tool = { name: 'insert', inputSchema: { type: 'object', properties: { rows } } }
      await argumentProblem(tool, {})
      return () => argumentProblem(tool, { rows: Array(size).fill(1) })
    },
  },
] satisfies LimitCase[]
