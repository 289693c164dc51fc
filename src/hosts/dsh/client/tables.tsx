import type { ReactNode } from 'react'
import type { PricedSavings } from '../web/protocol.js'
import { amount, type Words } from './words.js'

export interface SectionProps {
  savings: PricedSavings
  words: Words
}

function Table({ headings, children }: { headings: string[]; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return null
  return (
    <table>
      <thead>
        <tr>
          {headings.map((heading, column) => (
            <th key={heading} scope="col" colSpan={column === 0 ? 2 : 1}>
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  )
}

/** `whole` is drawn pale, and `part` solid on top of it. Both are shares of the cell's width. */
function Bar({ whole = 0, part, loss }: { whole?: number; part: number; loss: boolean }): ReactNode {
  const sized = (share: number) => ({ width: share > 0 ? `max(3px, ${share * 100}%)` : 0 })
  return (
    <td className="winnow-bar">
      <div>
        <span className="winnow-whole" style={sized(whole)} />
        <span className={loss ? 'winnow-part winnow-cost' : 'winnow-part'} style={sized(part)} />
      </div>
    </td>
  )
}

export function FeatureTable({ savings, words }: SectionProps): ReactNode {
  const rows = Object.entries(savings.features)
    .filter(([, row]) => row.beforeTokens + row.afterTokens > 0)
    .sort(([, a], [, b]) => b.savedTokens - a.savedTokens)
  const labelOf = (name: string): string[] => (Object.hasOwn(words.features, name) ? words.features[name]! : [name])
  const largest = Math.max(1, ...rows.map(([, row]) => Math.abs(row.savedTokens)))
  return (
    <Table headings={[words.feature, words.calls, words.net]}>
      {rows.map(([name, { calls, savedTokens }]) => (
        <tr key={name}>
          <th scope="row">
            {labelOf(name)[0]}
            <small>{labelOf(name)[1]}</small>
          </th>
          <Bar part={Math.abs(savedTokens) / largest} loss={savedTokens < 0} />
          <td>{calls || '–'}</td>
          <td>{amount(savedTokens)}</td>
        </tr>
      ))}
    </Table>
  )
}

export function RecentTable({ savings: { recent }, words }: SectionProps): ReactNode {
  const largest = Math.max(1, ...recent.flatMap(({ before, after }) => [before, after]))
  return (
    <Table headings={[words.recent, words.before, words.after]}>
      {recent.map(({ kind, feature, program, before, after }, position) => (
        <tr key={position}>
          <th scope="row">
            {kind === 'recall' && <span className="winnow-tag">{words.recall}</span>}
            <code>{program || feature}</code>
          </th>
          <Bar whole={before / largest} part={after / largest} loss={after > before} />
          <td>{before > 0 ? amount(before) : '–'}</td>
          <td>{amount(after)}</td>
        </tr>
      ))}
    </Table>
  )
}
