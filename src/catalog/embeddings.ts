// A client for an OpenAI-compatible embeddings endpoint. Tools' vectors are kept on disk, so a catalog is sent once.
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { writeAtomically } from '../base/atomic-write.js'
import { contentId } from '../base/content-id.js'
import { isRecord } from './types.js'

const FORMAT_VERSION = 1
/** Some providers take no more in one request. */
const BATCH_SIZE = 10
const REQUEST_TIMEOUT_MS = 60_000
/** Queries whose vectors stay in memory. They are never written to disk. */
const MAX_QUERIES = 256
/** The statuses with which servers refuse a text that is too long or not allowed. llama.cpp uses 500. */
const REFUSALS = [400, 413, 422, 500]
/** The shares of the limit at which a refused text is tried again, in case the model's limit is lower than the setting. */
const SHORTER = [1 / 2, 1 / 4]
/** No endpoint that works refuses this. */
const HARMLESS_TEXT = 'tool'

/**
 * What is counted as one token. Embedding models have small vocabularies, so they make more tokens of a text than a
 * chat model's estimate says: one for each mark and each Chinese character, and several for a rare word or a number.
 */
const PIECE = /[A-Z]?[a-z]{1,4}|[A-Z\d]{1,2}|\S/gu
/** The marks that a model puts around its input. */
const FRAME_TOKENS = 2

/** The start of `text` that an embedding model with this limit can read. */
function cutToTokens(text: string, limit: number): string {
  let room = limit - FRAME_TOKENS
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    // A Korean syllable is split into its letters.
    room -= /\p{Script=Hangul}/u.test(piece) ? 3 : 1
    if (room < 0) return text.slice(0, index).trimEnd()
  }
  return text
}

export interface Endpoint {
  url: string
  model: string
  apiKey?: string
  maxInputTokens: number
}

/** Of length 1, or absent for a text that the endpoint refuses. */
export type Vector = Float32Array | undefined

/** A failure of the endpoint as a whole rejects. */
export interface Embedder {
  documents(texts: readonly string[]): Promise<Vector[]>
  query(text: string): Promise<Vector>
}

class Refusal extends Error {}

function toUnitVector(values: unknown): Float32Array {
  const valid = Array.isArray(values) && values.every(Number.isFinite)
  const length = valid ? Math.sqrt(values.reduce((sum, value) => sum + value * value, 0)) : 0
  if (!valid || length === 0) throw new Error('its answer holds something that is not a vector')
  return Float32Array.from(values, (value: number) => value / length)
}

function addressOf(url: string): URL {
  const address = URL.canParse(url) ? new URL(url) : undefined
  if (!address || !/^https?:$/.test(address.protocol) || address.password) {
    throw new Error('defer.embeddings.url must be an http or https address without a password')
  }
  address.pathname = address.pathname.replace(/(\/embeddings)?\/*$/, '/embeddings')
  return address
}

async function request({ url, model, apiKey }: Endpoint, input: readonly string[]): Promise<Float32Array[]> {
  const response = await fetch(addressOf(url), {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
    body: JSON.stringify({ ...(model && { model }), input }),
    redirect: 'error',
    signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
  })
  const body = await response.text()
  if (!response.ok)
    throw new (REFUSALS.includes(response.status) ? Refusal : Error)(`it answered HTTP ${response.status}`)
  const data: unknown = JSON.parse(body)?.data
  if (!Array.isArray(data) || data.length !== input.length || !data.every(isRecord)) {
    throw new Error('its answer does not have one vector for each text')
  }
  return data
    .toSorted((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
    .map((item) => toUnitVector(item.embedding))
}

function ignoreRefusal(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error
}

async function embedAlone(endpoint: Endpoint, text: string): Promise<Vector> {
  for (const form of new Set([1, ...SHORTER].map((share) => cutToTokens(text, endpoint.maxInputTokens * share)))) {
    const vectors = await request(endpoint, [form]).catch(ignoreRefusal)
    if (vectors) return vectors[0]
  }
  return undefined
}

/** A server refuses a whole batch over one text, so after a refusal each is sent alone. */
async function embed(endpoint: Endpoint, texts: readonly string[]): Promise<Vector[]> {
  const cut = texts.map((text) => cutToTokens(text, endpoint.maxInputTokens))
  const together = await request(endpoint, cut).catch(ignoreRefusal)
  if (together) return together
  await request(endpoint, [HARMLESS_TEXT]) // This rejects if the fault is not in the texts.
  const vectors: Vector[] = []
  for (const text of texts) vectors.push(await embedAlone(endpoint, text))
  return vectors
}

async function readStored(path: string): Promise<Float32Array | undefined> {
  try {
    const record = JSON.parse(await readFile(path, 'utf8'))
    return record.v === FORMAT_VERSION ? toUnitVector(record.vector) : undefined
  } catch {
    return undefined // Absent or damaged: the text is embedded again.
  }
}

export function openEmbedder(endpoint: Endpoint, folder: string, onStoreError: (error: unknown) => void): Embedder {
  const queries = new Map<string, Vector>()
  const known = new Map<string, Vector>()
  const pathOf = (text: string): string =>
    join(
      folder,
      `${contentId(`${endpoint.url}\n${endpoint.model}\n${cutToTokens(text, endpoint.maxInputTokens)}`)}.json`,
    )

  async function fetchAndStore(batch: string[]): Promise<void> {
    for (const [at, vector] of (await embed(endpoint, batch)).entries()) {
      known.set(batch[at]!, vector)
      if (!vector) continue
      const record = { v: FORMAT_VERSION, vector: Array.from(vector, (value) => Number(value.toPrecision(5))) }
      await writeAtomically(pathOf(batch[at]!), JSON.stringify(record)).catch(onStoreError)
    }
  }

  return {
    async documents(texts) {
      const missing: string[] = []
      for (const text of new Set(texts)) {
        if (known.has(text)) continue
        const vector = await readStored(pathOf(text))
        if (vector) known.set(text, vector)
        else missing.push(text)
      }
      while (missing.length > 0) await fetchAndStore(missing.splice(0, BATCH_SIZE))
      return texts.map((text) => known.get(text))
    },
    async query(text) {
      const vector = queries.has(text) ? queries.get(text) : (await embed(endpoint, [text]))[0]
      if (queries.size >= MAX_QUERIES) queries.clear()
      queries.set(text, vector)
      return vector
    },
  }
}
