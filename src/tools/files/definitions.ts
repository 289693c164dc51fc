// Tells from one line whether it defines something, in the common languages. It only orders and labels hits, so a wrong
// guess loses nothing.

export interface Definition {
  name: string
  /** Where the name starts in the line. */
  at: number
}

/** A longer line is minified, or data. */
const MAX_LINE_LENGTH = 400
const NAME = String.raw`(?<name>[\p{L}_$][\p{L}\p{N}_$]*)`
const MODIFIERS = String.raw`(?:(?:export|default|declare|abstract|public|private|protected|internal|static|final|sealed|open|override|async|unsafe|inline|extern|virtual|partial|readonly|data|local|const|suspend|typedef|pub(?:\([^)]*\))?)\s+)*`
const KEYWORD = String.raw`(?:function\s*\*?|func(?:\s*\([^)]*\))?|def(?:p|module|macro)?|fn|fun|sub|class|interface|trait|struct|union|enum|record|object|protocol|module|namespace|type(?:alias)?|macro_rules!|message|service)`
const FUNCTION_VALUE = String.raw`(?:async\s+)?(?:function\b|lambda\b|(?:<[^>]*>)?\([^)]*(?:\)[^=]*=>|$)|\w+\s*=>)`
const NO_STATEMENT = String.raw`(?!(?:return|else|if|for|foreach|while|switch|catch|await|yield|throw|new|case|go|defer|assert|with|do|match|import|from|using|elif|not|raise|\w*(?:for_each|_foreach)\w*)\b)`

const SHAPES = [
  // `class A`, `pub fn a(`, `func (r R) A(`, but not `struct a *b` or `type A,` in a list of imports.
  String.raw`^\s*${MODIFIERS}${KEYWORD}\s+(?:self\.)?${NAME}(?=\s*(?:[({<[:=]|$)|[?!]|\s+(?:extends|implements|struct|interface|func|map|string|u?int\d*|do|where)\b)`,
  String.raw`^\s*#\s*define\s+${NAME}`,
  // A variable counts at the top level, unless it is an import, and anywhere if it holds a function.
  String.raw`^${MODIFIERS}(?:const|let|var|val|static)\s+${NAME}(?![\p{L}\p{N}_$])(?=\s*[:=])(?!.*\b(?:require|import)\()`,
  String.raw`^\s*${MODIFIERS}(?:(?:const|let|var)\s+|(?:[\w$]+\.)+)?${NAME}\s*=\s*${FUNCTION_VALUE}`,
  String.raw`^(?<name>[A-Z][A-Z\d_]+)\s*(?::[^=]+)?=(?!=)`,
  // `name(a): T {` in a class, but not a call that takes a function.
  String.raw`^\s*${NO_STATEMENT}${MODIFIERS}(?:[gs]et\s+)?${NAME}(?:<[^>]*>)?\((?![^)]*\bfunc(?:tion)?\b)[^()'"]*\)(?::[^=;]+)?\s*\{\s*$`,
  // `static int name(…` in C, Java or C#. A prototype ends in a semicolon.
  String.raw`^(?:\s+(?=(?:public|private|protected|internal|static|override|async|void)\b)|(?=\w))${NO_STATEMENT}(?:[\w:<>,.?[\]]+[\s*&]+){1,6}(?:\w+::)*${NAME}\((?:[^;]*(?:[{,(]|\)(?:\s*const)?))?\s*$`,
].map((source) => new RegExp(source, 'du'))

export function definitionIn(line: string): Definition | undefined {
  if (line.length > MAX_LINE_LENGTH) return undefined
  for (const shape of SHAPES) {
    const found = shape.exec(line)
    if (found) return { name: found.groups!.name!, at: found.indices!.groups!.name![0] }
  }
  return undefined
}
