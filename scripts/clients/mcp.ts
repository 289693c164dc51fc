// The clients that get Winnow as an MCP server: each must start it and offer its tools to the model.
import { join } from 'node:path'
import { confirm, type Scene } from './scene.js'

function confirmTools({ model }: Scene): void {
  const body = model.requests.at(-1)?.body ?? ''
  const missing = ['grep', 'find', 'ls', 'recall'].filter((name) => !body.includes(`winnow_${name}"`))
  confirm("the model is offered Winnow's grep, find, ls and recall", missing.length === 0, `Missing: ${missing}`)
}

export async function checkOpenCode(scene: Scene): Promise<void> {
  const { model, modules, write, run, winnow } = scene
  const env = { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' }
  const program = join(modules, `opencode-linux-${process.arch}/bin/opencode`)
  const options = { baseURL: `${model.url}/v1`, apiKey: 'dummy' }
  const provider = { scripted: { npm: '@ai-sdk/openai-compatible', options, models: { m: {} } } }
  write('.config/opencode/opencode.jsonc', `// Mine\n${JSON.stringify({ model: 'scripted/m', provider }, null, 2)}`)
  console.log(`  ${(await run([program, '--version'], env)).trim()}`)
  await winnow('install', 'opencode')
  await run([program, 'run', 'go'], env)
  confirmTools(scene)
}

export async function checkGemini(scene: Scene): Promise<void> {
  const { model, modules, node, write, run, winnow } = scene
  const env = { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: model.url }
  const gemini = (...args: string[]): Promise<string> => run([node, join(modules, '.bin/gemini'), ...args], env)
  write('.gemini/settings.json', {
    security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
    privacy: { usageStatisticsEnabled: false },
  })
  console.log(`  ${(await gemini('--version')).trim()}`)
  await winnow('install', 'gemini')
  // With no terminal, Gemini CLI leaves out each tool that it would have to ask about, unless the user allows it.
  await gemini('-m', 'gemini-2.5-pro', '--allowed-tools', 'mcp_winnow_*', '-p', 'go')
  confirmTools(scene)
}
