/** Characters of a line that are read for its meaning. It bounds the work that any pattern does on one line. */
export const READ_LIMIT = 1000

/** Words that suggest trouble. They only ever cause a line to be kept: no verdict is drawn from them. */
const ERROR_WORDS = [
  'err(?:ors?|ored|eur|ore|o)?|fail(?:s|ed|ing|ures?)?|fatal|panic(?:ked)?|exceptions?|traceback|crit(?:ical)?|severe',
  'abort(?:ed|ing)?|assert(?:ion)?|denied|refused|rejected|timed out|killed|crash(?:ed)?|corrupt(?:ed)?|deadlock',
  "cannot|can't|could(?: not|n't)|unable to|not found|not ok|no such|undefined (?:reference|symbol)|out of memory",
  'seg(?:fault|mentation)|sig(?:segv|abrt|kill|bus)|invalid|unexpected(?:ly)?|unhandled|uncaught|mismatch|conflict',
  'core dumped|overflow(?:ed)?|exceed(?:s|ed)|terminated|exit(?:ed)?(?: with)?(?: exit)?(?: code| status)?:? [1-9]\\d*',
  'went wrong|no space left|no output has been received|data race|violations?|offen[cs]es?|(?:does not|not) (?:meet|met|satisfied)',
  'undefined symbols|unresolved|execution halted|illegal instruction|non-zero (?:exit|code)|no matching',
  'fehler|fehlgeschlagen|échec|échoué|fallo|falló|falha|błąd',
].join('|')
const WARNING_WORDS = 'warn(?:ings?|ung)?|deprecated|missing|timeout|avertissement|advertencia'

/** A word inside a path, a flag or an identifier (`src/error.c`, `-Wno-error`, `on_fail`) says nothing. */
const standalone = (words: string): string => `(?<![\\w/\\\\-])(?:${words})(?![\\w/\\\\-]|\\.\\w)`

const SERVER_ERROR = String.raw`(?:HTTP/[\d.]{1,3}"? |status"?[=:] ?)5\d\d\b`

const ERROR = new RegExp(
  `${standalone(ERROR_WORDS)}|${SERVER_ERROR}|[a-z](?:error|exception)(?::|$)|^\\W{0,4}[[(][\\w.\\\\]+(?:error|exception)[\\])]|^(?:! |E\\d*: )|[✗✘✕✖×❌]|错误|錯誤|失败|失敗|异常|无法|エラー|오류|실패|ошибк|сбой`,
  'i',
)
const WARNING = new RegExp(`${standalone(WARNING_WORDS)}|[a-z]warning:|⚠|警告|경고|предупрежд`, 'i')
const NONE =
  /\b(?:0|no|without) (?:tests? )?(?:err|fail|warn)\w*|\b(?:err|fail|warn)\w*"?(?: ?[:=] {0,8}| )(?:0(?![\w.])|null|nil|false|none|""|\[\])/gi

export type Severity = 'error' | 'warning' | 'none'

function severityOfWords(text: string): Severity {
  if (ERROR.test(text)) return 'error'
  return WARNING.test(text) ? 'warning' : 'none'
}

/** How alarming a line sounds, in several languages. `0 failed` and `"error": null` do not. */
export function severityOf(line: string): Severity {
  const text = line.length > READ_LIMIT ? `${line.slice(0, READ_LIMIT)} ${line.slice(-READ_LIMIT)}` : line
  const severity = severityOfWords(text)
  if (severity === 'none') return severity
  const rest = text.replace(NONE, '')
  return rest.length === text.length ? severity : severityOfWords(rest)
}

const CRASH =
  /segmentation (?:fault|violation)|core dumped|\bsig(?:segv|abrt|kill|bus|ill)\b|\bpanic(?::|ked at)|out of memory|OutOfMemory|\boom[- ]?kill|stack overflow|\bkilled(?:$|:| by| process| {2})|\btimed out\b|no space left|no output has been received|exceeded the maximum|deadlock|data race|sanitizer:|\bfatal(?: \w+)? error|\bbus error|illegal instruction/i
const VERDICT = new RegExp(
  [
    /\b(?:FAIL(?:ED|URES?)?|FATAL|CRITICAL|ERR!)(?!\w)|[✗✘✕✖×❌●]|\*\*\* |^\s*(?:not ok|E |Traceback|\d+\) |_+ \S)|\[ERROR\]|^ERROR\b/,
    /(?:\b[Ee]rror|ERROR|\b[Ff]atal|[Ff]ailure|[Ff]ailed)(?:\[\w+\]| [A-Z]+\d+)?:|\[error\]|\d:\d+ +error |npm error/,
    /\w(?:Error|Exception)(?::|$)|[Aa]ssert(?:ion|ing)|undefined reference|command not found|^Failures:/,
    /^\W{0,4}(?:[Ee]rror |Error|Failure|Failed|E\d*:|e: |! )|What went wrong|^\*\* \(|^\[!\] |\*failed\*|\[ +ERROR +\]/,
    /(?:\.{3}|\|) ERROR\b|^CMake Error|^Test Case .* failed|^Undefined symbols|^Execution halted|aborted!$|^An error occurred/,
    /^\s*(?:\S+: ){0,2}(?:Could not|Couldn't|Cannot|Can't|Unable to) (?:find|locate|resolve|load|compile)\b/,
    /^\S+: (?:line \d+: )?\S+: (?:No such file or directory|Permission denied)$|^\W{0,4}\w+(?:Error|Exception)\]/,
    /\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|errors?|offenses?)\b|\bexit(?:ed with| code| status):? [1-9]/,
  ]
    .map(({ source }) => source)
    .join('|'),
)

/** A `verdict` is in a form that tools use for real failures. A `mention` only has an alarming word in it. */
export type Gravity = 'crash' | 'verdict' | 'mention'

/** How likely a line that reports trouble is to be the cause of a failure. */
export function gravityOf(line: string): Gravity {
  const text = line.slice(0, READ_LIMIT)
  if (CRASH.test(text)) return 'crash'
  return VERDICT.test(text) ? 'verdict' : 'mention'
}

export function isVerdict(line: string): boolean {
  return severityOf(line) === 'error' && gravityOf(line) !== 'mention'
}

const COMPARISON = /^E |^\s*[-+?](?![-+]{2})|^\W*(?:expected|actual|received|got|want(?:ed)?|left|right|found|but)\b/i

/** Whether a line under a failure says what was expected or what came, in words or as a diff. */
export function isComparison(line: string): boolean {
  return COMPARISON.test(line.slice(0, 200))
}

/** The start of a line without its numbers, paths and quoted names, which is the same for repeats of one message. */
export function wordingOf(line: string): string {
  return line.slice(0, 200).replace(/'[^']*'|"[^" ]*"|`[^`]*`|[^\s\d/]*[\d/]\S*|\s+/g, '')
}

/** Where the first `limit` error words of a text of any length start. */
export function errorOffsets(text: string, limit: number): number[] {
  const offsets: number[] = []
  for (const { index, 0: word } of text.matchAll(new RegExp(ERROR, 'gi'))) {
    const around = text.slice(Math.max(0, index - 12), index + word.length + 12)
    if (severityOf(around) === 'error' && offsets.push(index) === limit) break
  }
  return offsets
}
