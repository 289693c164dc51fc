import type { Line } from '../line.js'
import { Fields } from './fields.js'

/** The hash of a position past the end of a line. */
export const END = -1

/** The fields of some lines, by row and position. */
export class Grid {
  private readonly fields: Fields
  private readonly offsets: Int32Array

  constructor(readonly lines: Line[]) {
    this.fields = new Fields(lines.reduce((sum, line) => sum + Fields.bound(line.text), 0))
    this.offsets = new Int32Array(lines.length + 1)
    lines.forEach((line, row) => {
      this.fields.append(line.text)
      this.offsets[row + 1] = this.fields.length
    })
  }

  width(row: number): number {
    return this.offsets[row + 1]! - this.offsets[row]!
  }

  hash(row: number, position: number): number {
    return position < this.width(row) ? this.fields.hash[this.offsets[row]! + position]! : END
  }

  value(row: number, position: number): number {
    return position >= 0 && position < this.width(row) ? this.fields.value[this.offsets[row]! + position]! : Number.NaN
  }

  letters(row: number, position: number): number {
    return position < this.width(row) ? this.fields.letters[this.offsets[row]! + position]! : 0
  }

  text(row: number, position: number): string {
    if (position >= this.width(row)) return ''
    const field = this.offsets[row]! + position
    return this.lines[row]!.text.slice(this.fields.start[field], this.fields.end[field])
  }
}
