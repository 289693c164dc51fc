import { readFileSync } from 'node:fs'
import { distFile } from '../../base/package.js'
import type { Prefilter } from '../pattern/program.js'
import { Address, type Kernel, type NeedleSearch, TEXT_PADDING } from './kernel.js'
import { writeNeedles, writeShape } from './needles.js'

interface Exports
  extends Pick<Required<Kernel>, 'indexOf' | 'lineStart' | 'countLines' | 'listGrams' | 'run' | 'runLanes'> {
  memory: WebAssembly.Memory
  hasNul(from: number, to: number): number
  findOne(from: number, to: number): number
  findShape(from: number, to: number): number
  findAny(count: number, from: number, to: number): number
}

const PAGE_BYTES = 0x10000
let compiled: WebAssembly.Module | undefined

/** The SIMD kernel. Constructing it throws where WebAssembly, its SIMD instructions or its memory cannot be had. */
export class WasmKernel implements Kernel {
  text = Buffer.alloc(0)
  words = new Int32Array()
  readonly indexOf: Exports['indexOf']
  readonly lineStart: Exports['lineStart']
  readonly countLines: Exports['countLines']
  readonly listGrams: Exports['listGrams']
  readonly run: Exports['run']
  readonly runLanes: Exports['runLanes']
  private readonly exports: Exports

  constructor() {
    compiled ??= new WebAssembly.Module(readFileSync(distFile('scan.wasm')))
    this.exports = new WebAssembly.Instance(compiled).exports as unknown as Exports
    this.indexOf = this.exports.indexOf
    this.lineStart = this.exports.lineStart
    this.countLines = this.exports.countLines
    this.listGrams = this.exports.listGrams
    this.run = this.exports.run
    this.runLanes = this.exports.runLanes
    this.reserve(0)
  }

  reserve(length: number): void {
    if (length + TEXT_PADDING <= this.text.length) return
    const { memory } = this.exports
    memory.grow(Math.ceil((Address.text + length + TEXT_PADDING - memory.buffer.byteLength) / PAGE_BYTES))
    this.text = Buffer.from(memory.buffer, Address.text)
    this.words = new Int32Array(memory.buffer, 0, Address.text >> 2)
  }

  hasNul(from: number, to: number): boolean {
    return this.exports.hasNul(from, to) !== 0
  }

  prepareSearch(prefilter: Prefilter): NeedleSearch {
    const { memory, findOne, findAny, findShape } = this.exports
    if ('shape' in prefilter) {
      writeShape(new Uint8Array(memory.buffer), prefilter.shape)
      return findShape
    }
    const { needles } = prefilter
    writeNeedles(new Uint8Array(memory.buffer), needles)
    return needles.length === 1 ? findOne : (from, to) => findAny(needles.length, from, to)
  }
}
