// `rg --json` gives a path or a line as `{"text":"…"}`, or as `{"bytes":"BASE64"}` if it is not UTF-8. Pagers pass one
// on as a *piece*: `t` or `b`, then what stood between the quotes.
import type { BytePath } from '../select/byte-path.js'

/**
 * `piece(text, opening, closing)` cuts out the piece between two marks, which hold a bare quote and so cannot occur in a
 * JSON string. `bytesOf(piece)` decodes one.
 */
export const AWK_PIECES = String.raw`
function piece(text, opening, closing,   from, to) {
  from = index(text, opening) + length(opening)
  to = closing == "" ? length(text) - 3 : index(text, closing)
  if (substr(text, from, 1) == "t") return "t" substr(text, from + 7, to - from - 7)
  return "b" substr(text, from + 8, to - from - 8)
}
function digit(c) { return index("0123456789abcdef", c) - 1 }
function bytesOf(text,   out, at, c, bits, held) {
  if (substr(text, 1, 1) == "b") {
    for (at = 2; (c = substr(text, at, 1)) != "" && c != "="; at++) {
      bits = bits * 64 + index("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", c) - 1
      if ((held += 6) < 8) continue
      held -= 8
      c = held == 4 ? 16 : held == 2 ? 4 : 1
      if (bits >= c) out = out sprintf("%c", int(bits / c))
      bits %= c
    }
    return out
  }
  for (text = substr(text, 2); (at = index(text, "\\")) > 0; text = substr(text, at + (c == "u" ? 6 : 2))) {
    out = out substr(text, 1, at - 1)
    c = substr(text, at + 1, 1)
    bits = c == "u" ? digit(substr(text, at + 4, 1)) * 16 + digit(substr(text, at + 5, 1)) : index("1234567btn1fr", c)
    out = out (bits ? sprintf("%c", bits) : c == "u" ? "" : c)
  }
  return out text
}`

/** The bytes of a piece, which may have been cut anywhere. */
export function pieceBytes(piece: string): BytePath {
  const body = piece.slice(1)
  if (piece.startsWith('b')) return Buffer.from(body, 'base64').toString('latin1')
  if (!body.includes('\\')) return body
  return body.replace(/\\(u.{0,4}|.?)/g, (sequence) => {
    const isWhole = sequence.length === (sequence[1] === 'u' ? 6 : 2)
    return isWhole ? JSON.parse(`"${sequence}"`) : ''
  })
}
