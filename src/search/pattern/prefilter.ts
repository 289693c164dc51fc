import { byteFrequency, runFrequency } from './byte-frequency.js'
import { type Condition, EITHER_CASE, type Literals, type Text, WIDE_FORM } from './literals.js'
import { FOLDS_TO_ASCII } from './parse.js'
import { MAX_NEEDLE_BYTES, MAX_NEEDLES, type Needle, type Prefilter } from './program.js'
import { rarestShape } from './shape.js'
import type { Tree } from './tree.js'

/** With more hits than this per byte of text, running the DFA over everything is quicker than checking each hit. */
const MAX_HIT_RATE = 1 / 150
/** Searching for several needles, or for a shape, is slower than for one needle by about the cost of this hit rate. */
const SEVERAL_NEEDLES_COST = 1 / 2000

/** Picks the needles, or else the shape, that is cheapest to search for. */
export function choosePrefilter(tree: Tree, { condition, whole }: Literals, hasLooks: boolean): Prefilter | undefined {
  const texts = cheapest(condition)
  if (!texts) return shapeBelow(MAX_HIT_RATE, tree)
  const wide = wideForms(texts)
  const complete = texts.every((text) => text.length <= MAX_NEEDLE_BYTES) && wide.length === 0
  const exact = complete && !hasLooks && whole !== undefined && sameMembers(whole, texts)
  const byNeedles = { needles: [...texts, ...wide].map(toNeedle), exact }
  if (exact) return byNeedles
  return cost(texts) > MAX_HIT_RATE ? shapeBelow(MAX_HIT_RATE, tree) : (shapeBelow(cost(texts), tree) ?? byNeedles)
}

function shapeBelow(maxCost: number, tree: Tree): Prefilter | undefined {
  const rarest = maxCost > SEVERAL_NEEDLES_COST ? rarestShape(tree) : undefined
  return rarest && rarest.rate + SEVERAL_NEEDLES_COST < maxCost ? { shape: rarest.shape, exact: false } : undefined
}

function sameMembers(some: Text[], others: Text[]): boolean {
  return some.every((text) => others.includes(text)) && others.every((text) => some.includes(text))
}

function cheapest(condition: Condition): Text[] | undefined {
  if (typeof condition === 'string') return condition === '' ? undefined : [condition]
  const options = condition.parts.map(cheapest)
  const usable = options.filter((option) => option !== undefined)
  if (condition.kind === 'and') {
    return usable.map((texts) => ({ texts, cost: cost(texts) })).sort((a, b) => a.cost - b.cost)[0]?.texts
  }
  const texts = [...new Set(usable.flat())]
  const room = MAX_NEEDLES - Object.keys(FOLDS_TO_ASCII).length
  return usable.length === options.length && texts.length <= room ? texts : undefined
}

function cost(texts: Text[]): number {
  return texts.reduce((sum, text) => sum + hitRate(text), texts.length > 1 ? SEVERAL_NEEDLES_COST : 0)
}

function hitRate(text: Text): number {
  return runFrequency(toNeedle(text).bytes.map(byteFrequency))
}

/** A needle stands for ASCII letters only, so a line with one of their wide forms has to be a candidate as well. */
function wideForms(texts: Text[]): Text[] {
  return Object.entries(FOLDS_TO_ASCII).flatMap(([letter, form]) => {
    const marked = String.fromCharCode(letter.charCodeAt(0) | EITHER_CASE | WIDE_FORM)
    return texts.some((text) => text.includes(marked)) ? [Buffer.from(form).toString('latin1')] : []
  })
}

function toNeedle(text: Text): Needle {
  const units = [...text.slice(0, MAX_NEEDLE_BYTES)].map((unit) => unit.charCodeAt(0))
  return { bytes: units.map((unit) => unit & 0xff), masks: units.map((unit) => (unit & EITHER_CASE ? 0x20 : 0)) }
}
