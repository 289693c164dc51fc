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

export interface Endpoint {
  url: string
  model: string
  apiKey?: string
}

/** Vectors have length 1. A failure rejects. */
export interface Embedder {
  documents(texts: readonly string[]): Promise<Float32Array[]>
  query(text: string): Promise<Float32Array>
}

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
  if (!response.ok) throw new Error(`it answered HTTP ${response.status}`)
  const data: unknown = JSON.parse(body)?.data
  if (!Array.isArray(data) || data.length !== input.length || !data.every(isRecord)) {
    throw new Error('its answer does not have one vector for each text')
  }
  return data
    .toSorted((a, b) => Number(a.index ?? 0) - Number(b.index ?? 0))
    .map((item) => toUnitVector(item.embedding))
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
  const queries = new Map<string, Float32Array>()
  const known = new Map<string, Float32Array>()
  const pathOf = (text: string): string =>
    join(folder, `${contentId(`${endpoint.url}\n${endpoint.model}\n${text}`)}.json`)

  async function fetchAndStore(batch: string[]): Promise<void> {
    for (const [at, vector] of (await request(endpoint, batch)).entries()) {
      known.set(batch[at]!, vector)
      const record = { v: FORMAT_VERSION, vector: Array.from(vector, (value) => Number(value.toPrecision(5))) }
      await writeAtomically(pathOf(batch[at]!), JSON.stringify(record)).catch(onStoreError)
    }
  }

  return {
    async documents(texts) {
      const missing: string[] = []
      for (const text of new Set(texts)) {
        const vector = known.get(text) ?? (await readStored(pathOf(text)))
        if (vector) known.set(text, vector)
        else missing.push(text)
      }
      while (missing.length > 0) await fetchAndStore(missing.splice(0, BATCH_SIZE))
      return texts.map((text) => known.get(text)!)
    },
    async query(text) {
      const vector = queries.get(text) ?? (await request(endpoint, [text]))[0]!
      if (queries.size >= MAX_QUERIES) queries.clear()
      queries.set(text, vector)
      return vector
    },
  }
}
