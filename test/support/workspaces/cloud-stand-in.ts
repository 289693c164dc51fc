// The few routes of Daytona, Vercel Sandbox and E2B that their SDKs call. It really runs the commands, on this machine.
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { run, runOk } from '../../harness/process.js'
import { which } from './sandbox.js'

const json = (value) => ({ type: 'application/json', body: JSON.stringify(value) })
const formOf = ({ body, headers }) =>
  new Response(body, { headers: { 'content-type': headers['content-type'] } }).formData()
const save = async (path, file) => writeFile(path, Buffer.from(await file.arrayBuffer()))

function daytona(execute, origin) {
  return {
    'GET /sandbox/box': () =>
      json({ id: 'box', name: 'box', state: 'started', toolboxProxyUrl: `${origin()}/toolbox` }),
    async 'POST /toolbox/box/process/execute'({ body }) {
      const { exitCode, stdout, stderr } = await execute(which('zsh') ?? 'sh', ['-c', JSON.parse(body).command])
      return json({ exitCode, result: stderr + stdout })
    },
    async 'POST /toolbox/box/files/bulk-upload'(request) {
      const form = await formOf(request)
      await save(form.get('files[0].path'), form.get('files[0].file'))
      return json({})
    },
  }
}

function vercel(execute) {
  const times = { requestedAt: 0, createdAt: 0, updatedAt: 0 }
  const session = { id: 'one', memory: 1, vcpus: 1, region: 'here', timeout: 1, status: 'running', cwd: '/', ...times }
  const sandbox = { name: 'box', persistent: false, currentSessionId: 'one', status: 'running', ...times }
  return {
    'GET /v2/sandboxes/box': () => json({ sandbox, session, routes: [] }),
    async 'POST /v2/sandboxes/sessions/one/cmd'({ body }) {
      const { command: name, args } = JSON.parse(body)
      const { exitCode, stdout, stderr } = await execute(name, args)
      const command = { id: 'c', name, args, cwd: '/', sessionId: 'one', exitCode: null, startedAt: 0 }
      const logs = Object.entries({ stdout, stderr }).map(([stream, data]) => ({ stream, data }))
      const events = [{ command }, ...logs, { command: { ...command, exitCode } }]
      return { type: 'application/x-ndjson', body: events.map((event) => `${JSON.stringify(event)}\n`).join('') }
    },
    async 'POST /v2/sandboxes/sessions/one/fs/write'({ body, headers }) {
      await runOk('tar', ['-xzf', '-', '-C', headers['x-cwd']], { input: body })
      return json({})
    },
  }
}

function e2b(execute) {
  function frame(value, flags = 0) {
    const payload = Buffer.from(JSON.stringify(value))
    const head = Buffer.from([flags, 0, 0, 0, 0])
    head.writeUInt32BE(payload.length, 1)
    return Buffer.concat([head, payload])
  }
  return {
    'POST /v2/sandboxes/box/connect': () => json({ sandboxID: 'box', templateID: 'base', envdVersion: '0.5.0' }),
    async 'POST /process.Process/Start'({ body }) {
      const { args } = JSON.parse(body.subarray(5)).process
      // In place of a login shell's profile, which would bring this machine's PATH.
      const { exitCode, stdoutBytes, stderr } = await execute(which('bash'), ['-c', `printf Welcome; ${args.at(-1)}`])
      const events: object[] = [{ start: { pid: 1 } }, { data: { stderr: Buffer.from(stderr).toString('base64') } }]
      for (let at = 0; at < stdoutBytes.length; at += 4099) {
        events.push({ data: { stdout: stdoutBytes.toString('base64', at, at + 4099) } })
      }
      events.push({ end: { exitCode, exited: true } })
      return {
        type: 'application/connect+json',
        body: Buffer.concat([...events.map((event) => frame({ event })), frame({}, 2)]),
      }
    },
    async 'POST /files'(request) {
      const path = request.url.searchParams.get('path')
      const isForm = request.headers['content-type'].startsWith('multipart/')
      await save(path, isForm ? (await formOf(request)).get('file') : new Blob([request.body]))
      return json([{ name: 'file', path, type: 'file' }])
    },
  }
}

export async function startCloudStandIn(env) {
  const execute = (program, args) => run(program, args, { env, cwd: env.HOME })
  const origin = () => `http://127.0.0.1:${server.address().port}`
  const routes = { ...daytona(execute, origin), ...vercel(execute), ...e2b(execute) }
  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, origin())
    const route = routes[`${request.method} ${url.pathname}`]
    if (!route) return response.writeHead(404).end(`The stand-in has no route ${request.method} ${url.pathname}`)
    const { type, body } = await route({ url, headers: request.headers, body: await buffer(request) })
    response.writeHead(200, { 'content-type': type }).end(body)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { origin: origin(), stop: () => server.close().closeAllConnections() }
}
