// How Winnow's data rides on the source of a logged message, in each of DSH's log formats.
//
// DSH's migration to format 3 knows a fixed list of source kinds, and refuses a whole log over one that it does not
// know. So below format 3 the data is JSON inside a `plugin` source. The migration to format 4 renames that kind to
// `plugin:NAME`. From format 3 on, a plugin may have kinds of its own.

const OWN_KINDS = ['winnow-pins', 'winnow-tools'] as const
export type OwnKind = (typeof OWN_KINDS)[number]

/** The first log format in which an own kind survives an upgrade. */
export const OWN_KINDS_FORMAT = 3

const DATA_SECTION = 'winnow-data'

export interface OwnSource {
  kind: OwnKind
  /** Set on a message for the model: the line that the user sees in its place. */
  form?: 'notice'
  summary?: string
}

export function isOwnSource(source: unknown): source is OwnSource {
  return OWN_KINDS.includes(Object(source).kind)
}

/** `source` in a form that every migration accepts. The web interface shows sections, so one holds the message's `text`. */
export function portableSource({ kind, form: _form, summary, ...data }: OwnSource, text: string): object {
  const shown = summary ? [{ name: summary, text }] : []
  const sections = [...shown, { name: DATA_SECTION, text: JSON.stringify(data) }]
  return { kind: 'plugin', plugin: kind, form: 'snapshot', sections }
}

/** The data of a source that Winnow wrote as `kind`, in whichever shape it has now. The caller checks the fields. */
export function dataIn(source: object, kind: OwnKind): Record<string, unknown> | undefined {
  const fields = source as Record<string, unknown>
  if (fields.kind === kind) return fields
  if (fields.kind !== `plugin:${kind}` && !(fields.kind === 'plugin' && fields.plugin === kind)) return undefined
  try {
    const sections = fields.sections as { name: string; text: string }[]
    return Object(JSON.parse(sections.findLast(({ name }) => name === DATA_SECTION)!.text))
  } catch {
    return undefined // A record that cannot be read must not hide the others.
  }
}
