import { parentPort, workerData } from 'node:worker_threads'
import { openRecallStore } from '../../store/recall.js'
import { runJob } from './job.js'

parentPort?.postMessage(await runJob(workerData.job, openRecallStore(workerData.home)))
