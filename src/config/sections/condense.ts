import * as z from 'zod/mini'

const texts = z._default(z.array(z.string().check(z.minLength(1))), [])

const example = z.strictObject({
  output: z.string(),
  /** Text that must still be there once the filter has run, and text that must be gone. */
  keeps: texts,
  drops: texts,
})

const filter = z.strictObject({
  /** The first words of the commands that it is for. */
  command: z.string().check(z.minLength(1)),
  /** Regular expressions, tried on each line. `keep` wins. */
  keep: texts,
  drop: texts,
  examples: z._default(z.array(example), []),
})

/** Less room than this would not hold one failure and its markers. */
const tokens = (usual: number) => z._default(z.int().check(z.minimum(500)), usual)

export const condenseSettings = z.strictObject({
  /** An answer, such as a listing or a query's rows, arrives whole up to this many tokens. */
  answerTokens: tokens(8000),
  /** The tokens that noise, such as a build's log, is cut to. A huge log or many failures get up to twice as many. */
  noiseTokens: tokens(4000),
  /** The first words of commands, or the names of MCP tools, whose output is left alone. */
  exclude: texts,
  filters: z._default(z.record(z.string(), filter), {}),
  repeats: z._default(z.boolean(), true),
  /** With the `rtk` feature on, whether rtk does the compressing. */
  rtk: z._default(z.boolean(), true),
})

export type CondenseSettings = z.output<typeof condenseSettings>
export type FilterSettings = z.output<typeof filter>
