import { compilePattern, Scanner } from '../../src/search/index.js'
import type { LimitCase } from '../limits.js'

const TEXT = Buffer.from('const total = items.reduce(add, 0)\n'.repeat(10_000))

function search(pattern: string, text: Buffer): () => number {
  compilePattern({ pattern: '\\w+ loads the parser' })
  const scanner = new Scanner()
  return () => {
    scanner.begin(compilePattern({ pattern }), {})
    return scanner.scanBytes(text, {})
  }
}

export default [
  {
    name: 'A pattern',
    unit: 'alternatives',
    usual: 300,
    prepare: (size) => search(Array.from({ length: size }, (_, n) => `name${n * 7919}\\d`).join('|'), TEXT),
  },
  {
    name: 'A nested pattern',
    unit: 'levels',
    usual: 8,
    prepare: (size) => search(`${'(a|'.repeat(size)}z${')'.repeat(size)}[0-9]`, TEXT),
  },
  {
    name: 'A line on which `a.*b.*[yz]` would backtrack',
    unit: 'bytes',
    usual: 5_000_000,
    prepare: (size) => search('a.*b.*[yz]', Buffer.from('ab'.repeat(size / 2))),
  },
] satisfies LimitCase[]
