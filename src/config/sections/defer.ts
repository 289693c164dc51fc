import * as z from 'zod/mini'

const tokens = (byDefault: number) => z._default(z.int().check(z.nonnegative()), byDefault)
const patterns = z._default(z.array(z.string()), [])

export const deferSettings = z.strictObject({
  /** Tool names, with `*` and `?` as wildcards, to declare besides the everyday tools. It outranks `hide`. */
  keep: patterns,
  /** Everyday tools to defer as well. */
  hide: patterns,
  /** Nothing is deferred unless that takes at least this much off every request. */
  minSavedTokens: tokens(1000),
  /** The budget for listing deferred names. 0 lists none. */
  listingTokens: tokens(1500),
  /** The budget for schemas that are appended to a user's message unasked. 0 appends none. */
  guessTokens: tokens(1500),
  /** How many tools one search describes, unless it names more. */
  results: z._default(z.int().check(z.positive()), 5),
  embeddings: z.prefault(
    z.strictObject({
      /** An OpenAI-compatible base address, or its `/embeddings` endpoint. While it is empty, nothing is sent. */
      url: z._default(z.string(), ''),
      model: z._default(z.string(), ''),
      /** The environment variable that holds the key. */
      apiKeyEnv: z._default(z.string(), ''),
      /** How much of one text the model can read. The default suits the smallest models in use. */
      maxInputTokens: z._default(z.int().check(z.gte(32)), 256),
      /** How long a search waits before it answers from words alone. */
      timeoutMs: z._default(z.int().check(z.positive(), z.lte(600_000)), 3000),
    }),
    {},
  ),
})

export type DeferSettings = z.output<typeof deferSettings>
